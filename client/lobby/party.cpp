// A party as a guest and its host see it: a menu between the games, and the way to open one.
#include <fmt/format.h>

#include <algorithm>

#include "client/lobby/hosted_server.hpp"
#include "client/lobby/matches.hpp"
#include "client/lobby/places.hpp"
#include "client/net/entrant.hpp"
#include "client/play/narration.hpp"
#include "common/net/lan.hpp"

namespace ttt::client {
namespace {

using protocol::PartyState;
using protocol::PartyStatus;

/// What only a party's host has.
struct PartyHost {
  std::string key;
  Invitation invitation;
  HostedServer* own_server = nullptr;
};

class PartyVisit {
 public:
  PartyVisit(Console& console, Connection& connection, std::string party,
             std::optional<PartyHost> host = {})
      : console_(console),
        connection_(connection),
        party_(std::move(party)),
        host_(std::move(host)),
        entrant_(connection, party_, std::chrono::seconds(console.uses_screen ? 2 : 0)) {}

  void stay() {
    if (!host_) entrant_.enter();
    until_interrupted([this] {
      while (!is_done_ && (console_.choose_once([this] { return menu(); }) || !may_leave())) {
      }
    });
    if (failure_) throw std::runtime_error(*failure_);
    say_goodbye();
  }

 private:
  /// A script that is a guest has lines for its games alone, and nothing to choose between them.
  bool is_guided() const { return host_ || console_.input.is_terminal(); }
  bool is_over() const { return last_ && last_->status == PartyStatus::over; }

  Menu menu() {
    if (host_ && host_->own_server && host_->own_server->failure()) {
      throw std::runtime_error(*host_->own_server->failure());
    }
    const bool was_over = is_over();
    const auto& latest = entrant_.latest();
    if (latest.answer) last_ = latest.answer;
    if (last_) party_ = last_->party;  // As it is spelt, however it was typed.
    Menu menu{.title = "Party " + party_, .runs_by_itself = true};
    show_progress(menu, latest);
    menu.skip_to = next_step(is_over() && !was_over);
    if (!last_) return menu;

    const auto left = latest.answer ? entrant_.time_left() : Entrant::Milliseconds(last_->left_ms);
    const auto seconds = std::chrono::ceil<std::chrono::seconds>(left).count();
    menu.title += fmt::format(" · {}, {}", last_->variant, clock_text(last_->clock));
    if (last_->status <= PartyStatus::running) {
      menu.title += fmt::format(" · {}:{:02} left", seconds / 60, seconds % 60);
      menu.refresh_by(Clock::now() + left - std::chrono::seconds(seconds - 1));
    }
    if (latest.answer) situation_ = entrant_.situation();
    menu.note = last_result_ + situation_;
    menu.sections = {standings()};
    if (host_ && !is_over()) invite(menu);
    if (host_ && is_over()) {
      menu.ways_in = {fmt::format("To keep the result: {} standings {} --party {} --csv FILE",
                                  client_command(), connection_.server().shortest(), party_)};
    }
    if (is_guided()) menu.buttons = buttons();
    return menu;
  }

  /// What happens next without being chosen, if anything does.
  std::function<void()> next_step(bool has_just_ended) {
    if (entrant_.game()) return [this] { play(); };
    if (auto refusal = entrant_.take_refusal()) return [this, refusal] { turn_back(*refusal); };
    const bool has_left = entrant_.is_resting() && !entrant_.latest().is_loading();
    if (!is_guided() && (is_over() || has_left)) return [this] { is_done_ = true; };
    if (has_just_ended && !console_.uses_screen) return [] {};  // So that the list is printed.
    return {};
  }

  Section standings() const {
    Section section{.columns = {"", "name", "points", "games", ""},
                    .alignment = "rlrr",
                    .if_empty = "Nobody has come yet."};
    const protocol::PartyPlayer* me = entrant_.me();
    for (const protocol::PartyPlayer& player : last_->players) {
      section.items.push_back(
          {.id = "player " + player.name,
           .cells = {place_text(player),
                     player.name + (me && me->name == player.name ? " (you)" : ""),
                     std::to_string(player.points), std::to_string(player.games),
                     std::string(is_over() ? "" : name_of(player.doing))}});
    }
    return section;
  }

  void invite(Menu& menu) const {
    if (const auto& page = host_->invitation.page) {
      menu.code = page->party_link(party_);
      menu.ways_in = {"In a browser:  " + menu.code, "Big screen:    " + menu.code + "/screen"};
    }
    if (const auto& page = host_->invitation.page_by_name) {
      menu.ways_in.push_back("By name:       " + page->party_link(party_));
    }
    for (const std::string& command : host_->invitation.commands) {
      menu.ways_in.push_back(fmt::format("In a terminal: {} --party {}", command, party_));
      if (console_.uses_screen) break;
    }
  }

  std::vector<Item> buttons() {
    std::vector<Item> buttons;
    const auto offer = [&](bool is_of_use, char key, const char* label, std::function<void()> act) {
      if (is_of_use) buttons.push_back({label, {label}, key, std::move(act)});
    };
    const bool pairs = last_->status <= PartyStatus::running;
    const bool steers = host_ && !is_over();
    offer(steers && last_->status == PartyStatus::gathering, 's', "Start",
          [this] { steer(protocol::Action::start); });
    offer(pairs && entrant_.is_resting(), 'p', "Play", [this] { entrant_.enter(); });
    offer(pairs && !entrant_.is_resting(), 'r', "Rest", [this] { entrant_.rest(); });
    offer(last_game_.has_value(), 'v', "Review", [this] { review(); });
    offer(steers && !last_->players.empty(), 'x', "Remove", [this] { remove(); });
    offer(steers, 'e', "End", [this] { end(); });
    offer(steers && host_->invitation.page, 'k', "Host's link", [this] { show_key(); });
    return buttons;
  }

  // A player's part.

  void play() {
    using namespace std::chrono_literals;
    const bool is_person = console_.input.is_terminal();
    if (is_person) console_.print("\a");
    last_result_.clear();
    situation_.clear();
    View view;
    try {
      view = console_.play(*entrant_.game()).view;
    } catch (const std::runtime_error& error) {
      entrant_.carry_on(view, 0s);
      if (is_guided()) throw;
      failure_ = error.what();
      return;
    }
    const bool is_in_play = view.state && view.state->status == Status::playing;
    if (console_.loop.is_interrupted()) {
      if (is_in_play) console_.add_note("Your game goes on, and its clock does not wait.");
      return;
    }
    console_.news.clear();
    entrant_.carry_on(view, is_person ? 4s : 0s);
    if (!view.state || is_in_play) return;
    if (view.state->result) last_game_ = game_in(*view.state);
    last_result_ = party_result(view) + ' ';
  }

  void turn_back(const Refusal& refusal) {
    if (!is_guided()) {
      failure_ = refusal.text;
      is_done_ = true;
    } else if (refusal.code != code::name_taken) {
      throw std::runtime_error(refusal.text);
    } else if (const auto name = console_.ask_name("Your name", refusal.text)) {
      connection_.rename(*name);
      entrant_.enter();
    }
  }

  void review() {
    entrant_.rest();
    console_.interface().replay(std::span(&*last_game_, 1), 0, {.style = console_.style});
  }

  // The host's part.

  /// Shows a menu until something is chosen, or the host has a game to play.
  void show(const Menu& question) {
    console_.choose_once([&] {
      Menu shown = question;
      if (entrant_.game()) shown.skip_to = [] {};
      return shown;
    });
  }

  void confirm(const std::string& question, const std::function<void()>& action) {
    const Section answers{.items = {{"no", {"No"}, 'n', [] {}}, {"yes", {"Yes"}, 'y', action}}};
    show({.title = "Party " + party_, .note = question, .sections = {answers}});
  }

  void steer(protocol::Action action, const std::string& name = "") {
    ask<PartyState>(connection_, protocol::Steer{party_, host_->key, action, name});
  }

  void end() {
    const bool stops_games = last_->status == PartyStatus::ending;
    confirm(stops_games ? "Stop the last games? They will not count."
                        : "End the party now? Games in play are finished, and count.",
            [&] {
              // If time has run out meanwhile, this `end` would be the one that stops those games.
              const auto& now = entrant_.latest().answer;
              const bool is_ending = now && now->status == PartyStatus::ending;
              if (stops_games || !is_ending) steer(protocol::Action::end);
            });
  }

  void remove() {
    Section names;
    for (const protocol::PartyPlayer& player : last_->players) {
      const auto action = [this, name = player.name] {
        confirm(fmt::format("Remove {}? They lose a game in play, and cannot come back.", name),
                [&] { steer(protocol::Action::remove, name); });
      };
      names.items.push_back(
          {.id = "player " + player.name, .cells = {player.name}, .action = action});
    }
    show({.title = "Remove a name", .sections = {names}});
  }

  void show_key() {
    const std::string link = host_->invitation.page->party_link(party_) + "/screen#" + host_->key;
    confirm(
        "Whoever sees the host's link can end the party. Is this terminal hidden from the room?",
        [&] {
          show({.title = "The host's link",
                .note = "This opens the big screen with the host's buttons, on a phone too.",
                .ways_in = {link},
                .code = link});
        });
  }

  bool may_leave() {
    if (!host_ || !host_->own_server || is_over() || !console_.input.is_terminal()) return true;
    confirm("Stop your server? The party waits until you host it again.",
            [this] { is_done_ = true; });
    return is_done_ || console_.input.has_ended();
  }

  void say_goodbye() {
    if (!last_) return;
    if (is_over() && (console_.uses_screen || !is_guided())) {
      console_.leave_screen();
      console_.print(party_standings(*last_));
    } else if (!is_over() && host_) {
      console_.add_note(fmt::format("Party {} is kept: host a party again to carry on.", party_));
    } else if (!is_over() && entrant_.me()) {
      console_.add_note(
          fmt::format("Your points in party {} are kept: join it again to carry on.", party_));
    }
  }

  Console& console_;
  Connection& connection_;
  std::string party_;
  std::optional<PartyHost> host_;
  Entrant entrant_;
  std::optional<PartyState> last_;  ///< Kept while a newer one is on its way.
  std::optional<protocol::GameRecord> last_game_;
  std::string last_result_;
  std::string situation_;
  std::optional<std::string> failure_;
  bool is_done_ = false;
};

/// The party that this user left unfinished on that server, or else a new one. A file has a line
/// each for the server's id, the party and its key.
protocol::PartyOpened own_party(Console& console, Connection& connection,
                                const protocol::OpenParty& rules) {
  constexpr std::string_view heading = "ttt party host 1";
  const auto open = ask<protocol::RoomList>(connection, protocol::ListRooms{}).parties;
  const std::string server_id = connection.welcome().server_id;
  for (const SavedText& saved : read_saved(party_folder(), heading)) {
    if (saved.lines.size() == 3 && saved.lines[0] == server_id &&
        std::ranges::count(open, saved.lines[1], &protocol::PartySummary::party) > 0) {
      console.news = "This is your earlier party, with its own rules. End it to open another.";
      return {saved.lines[1], saved.lines[2]};
    }
    remove_if_forgotten(saved);
  }
  auto opened = ask<protocol::PartyOpened>(connection, rules);
  try {
    SavedFile(party_folder()).write(heading, {server_id, opened.party, opened.key});
  } catch (const std::system_error& error) {
    console.news = fmt::format(
        "Cannot write in {} ({}), so keep the host's link: without it you could not come back.",
        party_folder().string(), error.code().message());
  }
  return opened;
}

void run_party(Console& console, const net::Address& server, const protocol::OpenParty& rules,
               PartyHost host) {
  Connection connection(console.loop, server, console.name);
  const protocol::PartyOpened opened = own_party(console, connection, rules);
  host.key = opened.key;
  for (const std::string& warning : host.invitation.warnings) {
    console.news += (console.news.empty() ? "" : " ") + warning;
  }
  PartyVisit(console, connection, opened.party, std::move(host)).stay();
}

}  // namespace

void visit_party(Console& console, const net::Address& server, const std::string& party) {
  Connection connection(console.loop, server, console.name);
  PartyVisit(console, connection, party).stay();
}

void host_party(Console& console, const protocol::OpenParty& rules, const HostSettings& settings) {
  HostedServer server(console.loop, server_options_for(settings));
  const protocol::hosted::Started& started = server.started();
  run_party(console, {.host = started.own_address, .port = started.port}, rules,
            {.invitation = invitation_to(started, {}), .own_server = &server});
}

void host_party_at(Console& console, const protocol::OpenParty& rules, const net::Address& server) {
  const net::Address shown = net::address_for_others(server);
  protocol::hosted::Started started{.port = shown.port, .addresses = {shown.host}};
  if (shown.is_loopback()) {
    started.warnings = {"Phones cannot open this link: the server is on no network."};
  }
  run_party(console, server, rules, {.invitation = invitation_to(started, {})});
}

}  // namespace ttt::client
