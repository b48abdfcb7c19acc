#include <fmt/format.h>

#include <fstream>
#include <stdexcept>

#include "client/lobby/forms.hpp"
#include "client/lobby/places.hpp"
#include "client/lobby/wording.hpp"
#include "common/game/typing.hpp"
#include "common/system/os.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client::lobby {
namespace {

std::filesystem::path name_file() { return state_folder() / "name"; }

void change_name(Visitor& visitor) {
  const auto name =
      ask_name(visitor, "Your name", fmt::format("What should others call you? {}", names_are_open),
               visitor.name);
  if (!name) return;
  visitor.name = *name;
  make_private_folder(state_folder());
  if (!(std::ofstream(name_file()) << *name << '\n' << std::flush)) {
    throw std::runtime_error(fmt::format("Cannot write {}, so this name lasts only until you quit.",
                                         name_file().string()));
  }
}

void carry_on(Visitor& visitor, const std::vector<Matches::Unfinished>& unfinished) {
  if (unfinished.size() == 1) {
    visitor.play(unfinished.front().resume);
    return;
  }
  Section section{.heading = "Unfinished matches"};
  for (const Matches::Unfinished& match : unfinished) {
    section.items.push_back({.id = std::to_string(section.items.size()),
                             .cells = {match.description},
                             .action = [&] { visitor.play(match.resume); }});
  }
  visitor.choose_once(
      [&](Time /*now*/) { return Menu{.title = "Continue", .sections = {section}}; });
}

void see_standings(Visitor& visitor) {
  const auto see_own = [&] {
    visitor.matches.with_own_server(
        [&](const net::Address& own) { visit_standings(visitor, {own, "hosted here"}); });
  };
  std::vector<Item> others;
  if (visitor.matches.has_hosted()) {
    others.push_back({"own", {"The games that you have hosted"}, 'h', see_own});
  }
  if (const auto server = pick_server(visitor, !others.empty(), others)) {
    visit_standings(visitor, *server);
  }
}

/// Nothing here uses the network until it is chosen.
Menu home_menu(Visitor& visitor) {
  const auto line = [](char key, const std::string& label, const std::string& about,
                       std::function<void()> action) {
    return Item{.id = label, .cells = {label, about}, .key = key, .action = std::move(action)};
  };
  const auto starts = [&visitor](const std::string& title, Form form, auto match) {
    return [=, &visitor] {
      set_up_match(visitor, title, form, [&](const protocol::Join& join) {
        return (visitor.matches.*match)(visitor.name, join);
      });
    };
  };
  const auto on_a_server = [&visitor](auto visit) {
    return [=, &visitor] {
      if (const auto server = pick_server(visitor)) visit(visitor, *server);
    };
  };

  const auto unfinished = visitor.matches.unfinished();
  Item resume = line('c', "Continue", "Nothing is unfinished", {});
  if (!unfinished.empty()) {
    resume.cells.back() = unfinished.size() == 1
                              ? unfinished.front().description
                              : count_of(std::ssize(unfinished), "unfinished match");
    resume.action = [&visitor, unfinished] { carry_on(visitor, unfinished); };
  }
  const Section section{
      .items = {
          line('h', "Host a game", "A friend joins by phone or terminal",
               starts("Host a game", Form::table, &Matches::host)),
          line('j', "Join a game", "See who is waiting on this network", on_a_server(visit_lobby)),
          line('p', "Play the computer", "Pick its level, and your side",
               starts("Play the computer", Form::computer, &Matches::play_here)),
          line('t', "Two at this keyboard", "Take turns with someone beside you",
               starts("Two at this keyboard", Form::two_here, &Matches::play_here)),
          resume, line('w', "Watch", "Follow a game in play", on_a_server(visit_gallery)),
          line('s', "Standings", "Ratings, rivalries and games to replay",
               [&visitor] { see_standings(visitor); }),
          line('n', "Your name", visitor.name, [&visitor] { change_name(visitor); })}};
  return {.title = "Home", .sections = {section}, .is_home = true};
}

}  // namespace

void visit_home(Visitor& visitor) {
  visitor.stay([&](Time /*now*/) { return home_menu(visitor); });
}

std::optional<std::string> remembered_name() {
  std::ifstream file(name_file());
  std::string line;
  std::getline(file, line);
  const std::string name(trim_spaces(trim(line)));
  return name.empty() || text_fault(name, protocol::max_name_characters) ? std::nullopt
                                                                         : std::optional(name);
}

}  // namespace ttt::client::lobby
