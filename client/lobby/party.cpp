// A party as its players see it: a menu between the games, and the result afterwards.
#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "client/arena/output_file.hpp"
#include "client/lobby/party_host.hpp"
#include "client/lobby/places.hpp"
#include "client/play/narration.hpp"
#include "client/play/party_narration.hpp"
#include "common/net/lan.hpp"

namespace ttt::client {
namespace {

using protocol::PartyState;
using protocol::PartyStatus;

/// While the party is on, the columns after the games give way to what each player is doing.
Section party_section(const PartyState& party, const protocol::PartyPlayer* me = nullptr) {
  constexpr std::size_t first_columns = 4;
  const bool is_over = party.status == PartyStatus::over;
  std::vector<Row> rows = party_rows(party);
  rows.front().front().clear();
  for (Row& row : rows) {
    if (!is_over) row.resize(first_columns);
  }
  Section section{.columns = rows.front(),
                  .alignment = "rl" + std::string(rows.front().size() - 2, 'r'),
                  .if_empty = is_over ? "Nobody came." : "Nobody has come yet."};
  for (std::size_t i = 0; i < party.players.size(); ++i) {
    const protocol::PartyPlayer& player = party.players[i];
    Row& cells = rows[i + 1];
    if (me && me->name == player.name) cells[1] += " (you)";
    if (!is_over) cells.emplace_back(doing_text(player));
    section.items.push_back({.id = "player " + player.name, .cells = cells});
  }
  return section;
}

class PartyVisit {
 public:
  PartyVisit(Console& console, Connection& connection, std::string party, PartyHost* host = nullptr)
      : console_(console),
        connection_(connection),
        party_(std::move(party)),
        host_(host),
        entrant_(connection, party_, std::chrono::seconds(console.uses_screen ? 2 : 0)) {
    if (host_) host_->play_as(entrant_);
  }

  /// A guest enters at once: in the place that the code hands over, if there is one.
  void stay(const std::optional<std::string>& code = {}) {
    if (!host_) code ? entrant_.take_place(*code) : entrant_.enter();
    until_interrupted([this] {
      while (!is_done_ &&
             (console_.choose_once([this] { return menu(); }) || (host_ && !host_->may_leave()))) {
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
    if (host_) host_->check_server();
    const bool was_over = is_over();
    const auto& latest = entrant_.latest();
    if (latest.answer) note(*latest.answer);
    Menu menu{.title = "Party " + party_, .runs_by_itself = true};
    show_progress(menu, latest);
    menu.skip_to = next_step(is_over() && !was_over);
    if (!last_) return menu;

    const auto left = latest.answer ? entrant_.time_left() : Entrant::Milliseconds(last_->left_ms);
    menu.title += fmt::format(" · {}, {}", last_->variant, clock_text(last_->clock));
    if (last_->round > 0) menu.title += fmt::format(" · round {}", *last_->round);
    if (last_->status <= PartyStatus::running) {
      menu.title += fmt::format(" · {} left", minutes_and_seconds(left));
      menu.refresh_by(Clock::now() + time_to_next_second(left));
    }
    if (is_guided()) menu.notice = notice_;
    menu.note = situation_;
    menu.small_print = scoring_text(*last_);
    menu.sections = {party_section(*last_, entrant_.me())};
    if (is_guided()) menu.buttons = buttons();
    if (host_) host_->add_to(menu);
    return menu;
  }

  void note(const PartyState& party) {
    last_ = party;
    party_ = party.party;  // As it is spelt, however it was typed.
    follows_next_ = follows_next_ || !party.next;
    situation_ = entrant_.situation();
    const protocol::PartyPlayer* me = entrant_.me();
    const bool has_own_name = me && me->name == connection_.welcome().name;
    notice_ = has_own_name && !is_over() ? name_notice(connection_.welcome()) : "";
    if (host_) host_->note(party);
  }

  /// What happens next without being chosen, if anything does.
  std::function<void()> next_step(bool has_just_ended) {
    if (entrant_.game()) return [this] { play(); };
    if (auto refusal = entrant_.take_refusal()) return [this, refusal] { turn_back(*refusal); };
    const bool has_left = entrant_.is_resting() && !entrant_.latest().is_loading();
    if (!is_guided() && (is_over() || has_left)) return [this] { is_done_ = true; };
    if (!is_guided() && connection_.welcome().wanted && !std::exchange(has_warned_, true)) {
      return [this] { console_.add_note(why_numbered_with_options(connection_.welcome())); };
    }
    if (last_ && last_->next && follows_next_) return [this] { go_to_next(); };
    if (has_just_ended && !console_.uses_screen) return [] {};  // So that the list is printed.
    return {};
  }

  std::vector<Item> buttons() {
    std::vector<Item> buttons;
    const auto offer = [&](bool is_of_use, char key, const char* label, std::function<void()> act) {
      if (is_of_use) buttons.push_back({label, {label}, key, std::move(act)});
    };
    const bool pairs = last_->status <= PartyStatus::running;
    const bool may_rename = last_->status == PartyStatus::gathering || (pairs && !entrant_.me());
    offer(pairs && entrant_.is_resting(), 'p', "Play", [this] { entrant_.enter(); });
    offer(pairs && !entrant_.is_resting(), 'r', "Rest", [this] { entrant_.rest(); });
    offer(last_game_.has_value(), 'v', "Review", [this] { review(); });
    offer(last_->next.has_value(), 'a', "Next party", [this] { go_to_next(); });
    offer(!host_ && may_rename, 'n', "Another name", [this] { rename(); });
    offer(!host_ && !is_over(), 't', "That is me", [this] { ask_for_place(); });
    return buttons;
  }

  void play() {
    using namespace std::chrono_literals;
    const bool is_person = console_.input.is_terminal();
    if (is_person) console_.print("\a");
    situation_.clear();
    View view;
    try {
      view = console_.play(*entrant_.game(), {}, host_ ? host_->claims() : nullptr).view;
    } catch (const std::runtime_error& error) {
      entrant_.carry_on(view, 0s);
      if (is_guided()) throw;
      failure_ = error.what();
      return;
    }
    if (console_.loop.is_interrupted()) {
      const bool is_in_play = view.state && view.state->status == Status::playing;
      if (is_in_play) console_.add_note("Your game goes on, and its clock does not wait.");
      return;
    }
    console_.news.clear();
    entrant_.carry_on(view, is_person ? 4s : 0s);
    if (view.state && view.state->result) last_game_ = game_in(*view.state);
  }

  void review() {
    entrant_.rest();
    console_.interface().replay(std::span(&*last_game_, 1), 0, {.style = console_.style});
  }

  void go_to_next() {
    party_ = *std::exchange(last_, std::nullopt)->next;
    follows_next_ = true;
    entrant_.go_on_to(party_);
    if (!host_) console_.tell("The host has opened another party, and this is it.");
  }

  // Who the player is.

  void turn_back(const Refusal& refusal) {
    if (!is_guided()) {
      failure_ = refusal.text;
      is_done_ = true;
      return;
    }
    if (refusal.code != code::name_taken) throw std::runtime_error(refusal.text);
    const Section ways{.items = {{"name", {"Choose another name"}, 'n', [this] { rename(); }},
                                 {"me", {"That is me"}, 't', [this] { ask_for_place(); }}}};
    console_.choose_once(
        [&] { return Menu{.title = "Your name", .note = refusal.text, .sections = {ways}}; });
  }

  void rename() {
    if (choose_another_name(console_, connection_) && !entrant_.me()) entrant_.enter();
  }

  /// Nothing tells a code for a name from one for a place, so it is tried as each.
  void ask_for_place() {
    const bool was_ready = !entrant_.is_resting();
    entrant_.rest();  // No game's clock may run behind the question.
    const auto code = ask_code(
        console_, "Ask the host to hand your place over, and type the code that they are shown.");
    try {
      if (code) {
        redeem_name(console_, connection_, *code);
        console_.tell(fmt::format("You are now {}.", console_.name));
      }
      if (was_ready || code) entrant_.enter();
    } catch (const Interrupted&) {
      throw;
    } catch (const std::runtime_error&) {
      entrant_.take_place(*code);
    }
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
    if (host_ && !host_->result_note().empty()) console_.add_note(host_->result_note());
  }

  Console& console_;
  Connection& connection_;
  std::string party_;
  PartyHost* host_;
  Entrant entrant_;
  std::optional<PartyState> last_;  ///< Kept while a newer one is on its way, as are these two.
  std::string situation_;
  std::string notice_;
  std::optional<protocol::GameRecord> last_game_;
  std::optional<std::string> failure_;
  bool follows_next_ = false;  ///< Whoever comes late to an old party may be there for its result.
  bool has_warned_ = false;    ///< A script, that its name is numbered.
  bool is_done_ = false;
};

void run_party(Console& console, const net::Address& server, const protocol::OpenParty& rules,
               PartyHost::Options options) {
  Connection connection(console.loop, server, console.name);
  PartyHost host(console, connection, rules, std::move(options));
  PartyVisit(console, connection, host.party(), &host).stay();
}

void show_result(Console& console, const PartyState& party) {
  const auto save = [&] {
    const auto path = console.interface().ask(
        {.title = "Save the result",
         .text = "In which file?",
         .suggestion = std::filesystem::path(party.party + ".csv").filename(),
         .fault_of = [](const std::string& typed) -> std::optional<std::string> {
           if (typed.empty()) return "Type a file's name.";
           std::error_code unknown;
           if (!std::filesystem::exists(typed, unknown)) return std::nullopt;
           return "That file exists. Type another name.";
         }});
    if (!path) return;
    OutputFile(*path).write(as_csv(party_sheet(party)));
    console.tell(fmt::format("Saved in {}.", *path));
  };
  console.stay([&] {
    return Menu{.title = fmt::format("Party {} · {}", party.party, party.variant),
                .note = party_progress(party),
                .small_print = scoring_text(party),
                .sections = {party_section(party)},
                .buttons = {{"save", {"Save as CSV"}, 's', save}},
                .runs_by_itself = console.uses_screen};  // So that the arrows scroll it.
  });
}

}  // namespace

void visit_party(Console& console, const net::Address& server, const std::string& party,
                 const std::optional<std::string>& code) {
  Connection connection(console.loop, server, console.name);
  PartyVisit(console, connection, party).stay(code);
}

void visit_finished_parties(Console& console, const Server& server) {
  Connection connection(console.loop, server.address);
  Poll<protocol::FinishedParties> poll(connection, std::chrono::seconds(10));
  console.stay([&] {
    Menu menu{.title = "Finished parties · " + server.title};
    const auto& list = poll.latest(protocol::ListFinishedParties{});
    show_progress(menu, list);
    Section section{.columns = finished_party_columns,
                    .alignment = "lllr",
                    .if_empty = list.if_empty("No party has finished here lately.")};
    const auto parties = list.answer.value_or(protocol::FinishedParties()).parties;
    for (const protocol::PartySummary& party : parties) {
      const auto show = [&, name = party.party] {
        show_result(console, ask<PartyState>(connection, protocol::Follow{name}));
      };
      section.items.push_back(
          {.id = party.party, .cells = finished_party_row(party), .action = show});
    }
    menu.sections = {section};
    return menu;
  });
}

void host_party(Console& console, const protocol::OpenParty& rules, const HostSettings& settings,
                std::optional<protocol::Format> format) {
  HostedServer server(console.loop, server_options_for(settings));
  const protocol::hosted::Started& started = server.started();
  run_party(console, {.host = started.own_address, .port = started.port}, rules,
            {.invitation = invitation_to(started, {}), .own_server = &server, .format = format});
}

void host_party_at(Console& console, const protocol::OpenParty& rules, const net::Address& server,
                   std::optional<protocol::Format> format) {
  const net::Address shown = net::address_for_others(server);
  protocol::hosted::Started started{.port = shown.port, .addresses = {shown.host}};
  if (shown.is_loopback()) {
    started.warnings = {"Phones cannot open this link: the server is on no network."};
  }
  run_party(console, server, rules, {.invitation = invitation_to(started, {}), .format = format});
}

}  // namespace ttt::client
