#include "client/lobby/party_host.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "client/arena/output_file.hpp"
#include "client/lobby/places.hpp"
#include "client/net/server_key.hpp"
#include "client/play/narration.hpp"
#include "client/play/party_narration.hpp"

namespace ttt::client {
namespace {

using protocol::Action;
using protocol::PartyState;
using protocol::PartyStatus;

/// After it, a line each: the server's id, the party and its key.
constexpr std::string_view host_heading = "ttt party host 1";

/// Such as 2025-03-01-21-30-otter42.csv. The party's name is the server's word, so it is no path.
std::filesystem::path result_file_of(const std::string& party) {
  std::string name = local_time(utc_now()) + ' ' + party;
  std::ranges::replace_if(name, std::not_fn(is_letter_or_digit), '-');
  return state_folder() / "results" / (name + ".csv");
}

}  // namespace

PartyHost::PartyHost(Console& console, Connection& connection, const protocol::OpenParty& rules,
                     Options options)
    : console_(console), connection_(connection), options_(std::move(options)) {
  if (options_.own_server) claims_ = claims_on(console.loop, *options_.own_server);
  if (const auto earlier = earlier_party()) {
    opened_ = *earlier;
    console_.tell("This is your earlier party, with its own rules. End it to open another.");
  } else {
    opened_ = ask<protocol::PartyOpened>(connection_, rules);
    save_key();
  }
  if (!connection_.welcome().serves_page) {
    options_.invitation.page.reset();
    options_.invitation.page_by_name.reset();
  }
  for (const std::string& warning : options_.invitation.warnings) console_.tell(warning);
}

// What is kept on disk.

std::optional<protocol::PartyOpened> PartyHost::earlier_party() {
  const auto open = ask<protocol::RoomList>(connection_, protocol::ListRooms{}).parties;
  for (const SavedText& saved : read_saved(party_folder(), host_heading)) {
    if (saved.lines.size() == 3 && is_same_server(saved.lines[0], connection_.identity()) &&
        std::ranges::count(open, saved.lines[1], &protocol::PartySummary::party) > 0) {
      return protocol::PartyOpened{saved.lines[1], saved.lines[2]};
    }
    remove_if_forgotten(saved);
  }
  return std::nullopt;
}

void PartyHost::save_key() try {
  SavedFile(party_folder())
      .write(host_heading, {connection_.identity(), opened_.party, opened_.key});
} catch (const std::system_error& error) {
  console_.tell(fmt::format(
      "Cannot write in {} ({}), so keep the host's link: without it you could not come back.",
      party_folder().string(), error.code().message()));
}

void PartyHost::save_result() try {
  const std::string result = as_csv(party_sheet(state_));
  if (state_.players.empty() || std::exchange(result_, result) == result) return;
  if (result_file_.empty()) result_file_ = result_file_of(state_.party);
  replace_file(result_file_, result);
  result_note_ = "The result is kept in " + result_file_.string();
} catch (const std::system_error& error) {
  result_note_ = fmt::format(
      "Cannot write the result in {} ({}). While the server runs, this keeps it: {} standings {} "
      "--party {} --csv FILE",
      result_file_.parent_path().string(), error.code().message(), client_command(),
      connection_.server().shortest(), state_.party);
}

void PartyHost::note(const PartyState& party) {
  state_ = party;
  if (party.party != opened_.party) {  // It is the next one, which has the same key.
    opened_.party = party.party;
    result_file_.clear();
    result_.clear();
    save_key();
  }
  if (party.status == PartyStatus::over) save_result();
}

// The menu.

void PartyHost::check_server() const {
  if (options_.own_server && options_.own_server->failure()) {
    throw std::runtime_error(*options_.own_server->failure());
  }
}

void PartyHost::add_to(Menu& menu) {
  const bool is_over = state_.status == PartyStatus::over;
  const bool has_players = !state_.players.empty();
  if (!is_over) invite(menu);
  if (is_over && has_players) menu.ways_in = {result_note_};

  const auto offer = [&](bool is_of_use, char key, const char* label, std::function<void()> act) {
    if (is_of_use) menu.buttons.push_back({label, {label}, key, std::move(act)});
  };
  if (state_.status == PartyStatus::gathering) {
    menu.buttons.insert(menu.buttons.begin(), {"Start", {"Start"}, 's', [this] { start(); }});
  }
  offer(is_over && !state_.next, 'a', "Again", [this] { open_next(); });
  offer(!is_over || has_players, 'm', "Players", [this] { show_players(); });
  offer(!is_over && has_players, 'x', "Remove", [this] {
    show({.title = "Remove a name",
          .sections = {names([this](const std::string& name) { remove(name); })}});
  });
  offer(!is_over, 'e', "End", [this] { end(); });
  offer(!is_over && options_.invitation.page, 'k', "Link", [this] { show_key(); });
  if (!claims_ || !claims_->current()) return;
  offer_claim(console_, *claims_, menu);
  const auto has_that_name = [&](const protocol::PartyPlayer& player) {
    return name_key(player.name) == name_key(claims_->current()->wanted);
  };
  if (!is_over && std::ranges::any_of(state_.players, has_that_name)) {
    menu.notice += " To give them that player's points, choose Players.";
  }
}

void PartyHost::invite(Menu& menu) const {
  if (const auto& page = options_.invitation.page) {
    menu.code = page->party_link(party());
    menu.ways_in = {"In a browser:  " + menu.code, "Big screen:    " + menu.code + "/screen"};
  }
  if (const auto& page = options_.invitation.page_by_name) {
    menu.ways_in.push_back("By name:       " + page->party_link(party()));
  }
  for (const std::string& command : options_.invitation.commands) {
    menu.ways_in.push_back(fmt::format("In a terminal: {} --party {}", command, party()));
    if (console_.uses_screen) break;
  }
}

bool PartyHost::may_leave() {
  if (!options_.own_server || !console_.input.is_terminal() || console_.input.has_ended()) {
    return true;
  }
  bool agrees = false;
  confirm(state_.status == PartyStatus::over
              ? "Stop your server? The result is kept, but your guests can no longer open it, nor "
                "follow you to another party."
              : "Stop your server? The party waits until you host it again.",
          [&] { agrees = true; });
  return agrees || console_.input.has_ended();
}

/// Shows a menu until something is chosen, or the host has a game to play.
void PartyHost::show(const Menu& question) {
  console_.choose_once([&] {
    if (const auto& party = entrant_->latest().answer) note(*party);
    Menu shown = question;
    if (entrant_->game()) shown.skip_to = [] {};
    return shown;
  });
}

void PartyHost::confirm(const std::string& question, const std::function<void()>& action) {
  const Section answers{.items = {{"no", {"No"}, 'n', [] {}}, {"yes", {"Yes"}, 'y', action}}};
  show({.title = "Party " + party(), .note = question, .sections = {answers}});
}

protocol::Steer PartyHost::steering(Action action, const std::string& name) const {
  return {.party = party(), .key = opened_.key, .action = action, .name = name};
}

void PartyHost::steer(const protocol::Steer& request) { ask<PartyState>(connection_, request); }

// The party as a whole.

/// A script has no answer ready for a question that it does not expect.
void PartyHost::start() {
  const std::int64_t here = players_here(state_);
  if (here >= 2 || !console_.input.is_terminal()) {
    choose_format();
    return;
  }
  confirm(fmt::format("{} is here yet, so no game can begin. Start the party's time anyway?",
                      here == 0 ? "Nobody" : "Only one player"),
          [this] { choose_format(); });
}

void PartyHost::choose_format() {
  const auto start_in = [this](std::optional<protocol::Format> format) {
    return [this, format] {
      protocol::Steer request = steering(Action::start);
      request.format = format;
      steer(request);
    };
  };
  if (options_.format || !console_.input.is_terminal()) {
    start_in(options_.format)();
    return;
  }
  std::vector<Item> formats{
      {"rounds",
       {"Rounds", "Everyone plays as many games; each round waits for all."},
       'r',
       start_in(protocol::Format::rounds)},
      {"arena",
       {"Arena", "A new game as soon as you finish; quick players play more."},
       'a',
       start_in(protocol::Format::arena)}};
  const std::int64_t here = players_here(state_);
  if (std::cmp_greater(here, protocol::max_round_robin_players)) std::ranges::reverse(formats);
  show({.title = "Start party " + party(),
        .note = fmt::format("How should players be paired? The first suits {}.",
                            count_of(here, "player")),
        .sections = {{.items = formats}},
        .on_enter = formats.front().id});
}

void PartyHost::end() {
  const bool stops_games = state_.status == PartyStatus::ending;
  confirm(stops_games ? "Stop the last games? They will not count."
                      : "End the party now? Games in play are finished, and count.",
          [&] {
            // If time has run out meanwhile, this `end` would be the one that stops those games.
            const bool is_ending = state_.status == PartyStatus::ending;
            if (stops_games || !is_ending) steer(steering(Action::end));
          });
}

/// The host follows as the guests do, once the old party names the new one.
void PartyHost::open_next() { ask<protocol::PartyOpened>(connection_, steering(Action::again)); }

void PartyHost::show_key() {
  const std::string link = options_.invitation.page->party_link(party()) + "/screen#" + opened_.key;
  confirm("Whoever sees the host's link can end the party. Is this terminal hidden from the room?",
          [&] {
            show({.title = "The host's link",
                  .note = "This opens the big screen with the host's buttons, on a phone too.",
                  .ways_in = {link},
                  .code = link});
          });
}

// One player.

Section PartyHost::names(const Choice& choose) const {
  Section section{.if_empty = "Nobody is in the party."};
  for (const protocol::PartyPlayer& player : state_.players) {
    section.items.push_back(
        {.id = "player " + player.name,
         .cells = {player.name, count_of(player.points, "point"), player.away ? "away" : ""},
         .action = [choose, name = player.name] { choose(name); }});
  }
  return section;
}

void PartyHost::show_players() {
  state_ = ask<PartyState>(connection_, protocol::Follow{party(), opened_.key});
  const bool is_over = state_.status == PartyStatus::over;
  Menu menu{.title = "Players",
            .note = is_over ? "Choose a name to mend it."
                            : "Choose a player to hand over their place, rename or remove them.",
            .sections = {names([this, is_over](const std::string& name) {
              is_over ? rename(name) : show_player(name);
            })}};
  Section removed{.heading = "Removed: choose one to restore them, with their points"};
  for (const std::string& name : state_.removed.value_or(std::vector<std::string>())) {
    const auto restore = [this, name] {
      steer(steering(Action::restore, name));
      console_.tell(name + " is back, and can play again.");
    };
    removed.items.push_back({.id = "removed " + name, .cells = {name}, .action = restore});
  }
  if (!removed.items.empty() && !is_over) menu.sections.push_back(removed);
  show(menu);
}

void PartyHost::show_player(const std::string& name) {
  const Section choices{
      .items = {{"hand over",
                 {"Hand over", "Give this place and its points to another device"},
                 'h',
                 [&] { hand_over(name); }},
                {"rename", {"Rename", "Mend the name"}, 'r', [&] { rename(name); }},
                {"remove", {"Remove", "Take them off the list"}, 'x', [&] { remove(name); }}}};
  show({.title = name, .sections = {choices}});
}

void PartyHost::hand_over(const std::string& name) {
  const std::string code = ask<protocol::Code>(connection_, steering(Action::hand_over, name)).code;
  Menu menu{.title = fmt::format("{}'s place", name),
            .note = fmt::format("Whoever uses this code plays on as {}, with their points, and the "
                                "old device is out. It works once, within {} minutes.",
                                name, protocol::time_to_redeem.count()),
            .notice = "The code: " + code};  // Above the QR code it would leave too few rows.
  if (const auto& page = options_.invitation.page) {
    menu.code = net::with_code(page->party_link(party()), code);
    menu.ways_in.push_back("In a browser:  " + menu.code);
  }
  menu.ways_in.push_back(fmt::format("In a terminal: {} --party {} --code {}",
                                     options_.invitation.commands.front(), party(), code));
  show(menu);
}

void PartyHost::rename(const std::string& name) {
  const auto to =
      console_.ask_name("Rename " + name, fmt::format("What should {} be called?", name));
  if (!to) return;
  protocol::Steer request = steering(Action::rename, name);
  request.to = *to;
  steer(request);
}

void PartyHost::remove(const std::string& name) {
  confirm(fmt::format("Remove {}? Their points go, and they lose a game in play. You can restore "
                      "them under Players.",
                      name),
          [&] { steer(steering(Action::remove, name)); });
}

}  // namespace ttt::client
