#include "client/lobby/console.hpp"

#include <fmt/format.h>

#include <fstream>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "client/play/narration.hpp"
#include "client/system/saved_file.hpp"
#include "common/game/typing.hpp"
#include "common/system/os.hpp"

namespace ttt::client {
namespace {

std::filesystem::path name_file() { return state_folder() / "name"; }

/// It exists once this user has been told how a move in Ultimate picks the next board.
std::filesystem::path ultimate_marker() { return state_folder() / "ultimate-explained"; }

bool is_new_to_ultimate() try {
  return !std::filesystem::exists(ultimate_marker());
} catch (const std::runtime_error&) {
  return true;
}

void note_ultimate_was_explained() try {
  replace_file(ultimate_marker(), "");
} catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): it is explained again.
}

}  // namespace

/// A choice that fails leads back to the menu, which says why.
bool Console::choose(const MenuSource& source, Visit& visit) {
  while (true) {
    visit.news = std::exchange(news, "");
    const std::function<void()> action = interface().choose(source, visit);
    if (!action) return false;
    try {
      visit.failure.clear();
      action();
      if (loop.is_interrupted()) throw Interrupted();
      return true;
    } catch (const Interrupted&) {
      throw;
    } catch (const std::runtime_error& error) {
      visit.failure = printable(error.what());
    }
  }
}

std::optional<std::string> Console::ask_name(const std::string& title, const std::string& text,
                                             const std::string& suggestion) {
  return interface().ask({title, text, suggestion, name_fault});
}

void Console::take_name(const std::string& chosen) try {
  name = chosen;
  replace_file(name_file(), name + '\n');
} catch (const std::system_error&) {
  add_note(fmt::format("Cannot write {}, so this name lasts only until you quit.",
                       name_file().string()));
}

SessionEnd Console::play(Table& table, Invitation invitation, NameClaims* claims) {
  Session session(table, style, std::move(invitation),
                  {.is_person = input.is_terminal(), .is_new_to_ultimate = is_new_to_ultimate()},
                  claims);
  interface().play(session);
  if (const protocol::Welcome& welcome = session.view().welcome; is_guest(welcome.name)) {
    auto& games = guest_games[welcome.server_id];
    for (protocol::GameRecord game : session.games()) {
      game.id = std::ssize(games) + 1;
      games.insert(games.begin(), std::move(game));
    }
  }
  if (session.chosen_name()) take_name(*session.chosen_name());
  if (session.has_explained_boards()) note_ultimate_was_explained();
  if (session.ended() && session.ended()->failure) {
    throw std::runtime_error(*session.ended()->failure);
  }
  // A menu on the full screen covers the match's last lines, so it repeats them.
  if (uses_screen) news = summary_of(session.view());
  return {.view = session.view(),
          .seat = session.seat(),
          .is_unfinished = !session.ended() && !session.is_leaving() && session.view().has_match()};
}

void Console::add_note(const std::string& note) {
  leave_screen();
  plain::print(loop, {{.is_error = true, .text = note + '\n'}});
  if (uses_screen) tell(note);
}

std::optional<std::string> remembered_name() {
  std::ifstream file(name_file());
  std::string line;
  std::getline(file, line);
  const std::string name(trim_spaces(trim(line)));
  return name_fault(name) ? std::nullopt : std::optional(name);
}

std::string player_name(const std::optional<std::string>& typed) {
  if (typed) return *typed;
  const std::string user = printable(environment("USER").value_or("Guest"));
  return std::string(first_characters(user, protocol::max_name_characters));
}

}  // namespace ttt::client
