// `ttt bot`: the computer, or a bot program, in a seat on a server.
#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <random>
#include <stdexcept>

#include "client/arena/roster.hpp"
#include "client/commands/commands.hpp"
#include "client/lobby/places.hpp"
#include "client/net/bot_name.hpp"
#include "client/net/entrant.hpp"
#include "client/play/party_narration.hpp"
#include "common/game/typing.hpp"
#include "common/net/lan.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

struct SeatedBotOptions {
  Bot bot;
  Thinking thinking;
  std::optional<int> games;
  int pause_ms = 200;
  int pace_ms = 0;
};

/// Answers a session's questions as a person would, but with a strategy.
class SeatedBot {
 public:
  SeatedBot(Loop& loop, const SeatedBotOptions& options, Table& table)
      : loop_(loop),
        options_(options),
        session_(table, Style::letters),
        seeds_(options.thinking.seed) {}

  /// Gives the match as it ended.
  View run() {
    while (!session_.ended()) {
      if (loop_.is_interrupted()) session_.leave();  // A bot does not come back for its seat.
      if (const auto messages = session_.poll()) {
        report(*messages);
      } else if (session_.view().question() == Question::none || session_.is_leaving()) {
        loop_.wait();
      } else {
        answer();
      }
    }
    if (const auto& failure = session_.ended()->failure) throw std::runtime_error(*failure);
    return session_.view();
  }

 private:
  using Milliseconds = std::chrono::milliseconds;

  void report(const Messages& messages) {
    const auto& state = session_.view().state;
    const auto before = state ? std::exchange(reported_, state) : std::nullopt;
    if (before && !before->is_same_turn(*state)) tries_ = 0;
    const bool is_a_move = before && before->ply < state->ply;

    std::vector<plain::Text> lines;
    for (const Message& message : messages) {
      if (is_a_move && !message.is_trouble()) continue;
      lines.push_back({.is_error = message.is_trouble(), .text = message.text + '\n'});
    }
    const bool was_reported = before && before->result && before->game == state->game;
    if (state && state->result && !was_reported) {
      lines.push_back(
          {.text = fmt::format("Game {}: {}\n", state->game, result_text(*state->result))});
      strategy_.reset();
    }
    plain::print(loop_, lines);
  }

  void answer() {
    constexpr int max_tries = 5;
    if (++tries_ > max_tries) throw std::runtime_error("The server refuses all that the bot says.");
    const protocol::State& state = *session_.view().state;
    if (session_.view().question() == Question::move) {
      move(state);
      return;
    }
    // At a pace, the winning line stays up for three moves' time, even after the last game.
    const bool again = state.game < options_.games.value_or(100);
    const Milliseconds pause(std::max(again ? options_.pause_ms : 0, 3 * options_.pace_ms));
    loop_.sleep_until(Clock::now() + pause);
    if (!loop_.is_interrupted()) session_.enter(again ? "yes" : "no");
  }

  void move(const protocol::State& state) {
    if (!state.position) {
      throw std::runtime_error(
          fmt::format("That room plays {}, which needs a newer ttt.", state.settings.variant));
    }
    const auto due = Clock::now() + within_clock(state, options_.pace_ms);
    const auto& asked = options_.thinking.move_ms;
    const Milliseconds move_time = asked ? Milliseconds(*asked) : within_clock(state, 1000);
    if (!strategy_) {
      strategy_ = options_.bot.start({seeds_()}, {&state.position->variant(), move_time});
    }
    try {
      Cell cell;
      loop_.run(
          [&](const std::stop_token& stop) { cell = strategy_->choose(*state.position, stop); });
      loop_.sleep_until(due);
      if (!loop_.is_interrupted()) session_.choose(cell);
    } catch (const Forfeit& forfeit) {
      session_.enter("resign");
      plain::print(loop_,
                   {{.is_error = true,
                     .text = "Resigning: " + forfeit.explanation("the program", *state.position)}});
    }
  }

  /// That time, or half of the room's clock if that is less.
  static Milliseconds within_clock(const protocol::State& state, int time_ms) {
    const Milliseconds time(time_ms);
    if (!state.settings.clock) return time;
    return std::min(time, Milliseconds(std::chrono::seconds(*state.settings.clock)) / 2);
  }

  Loop& loop_;
  const SeatedBotOptions& options_;
  Session session_;
  std::mt19937_64 seeds_;
  std::unique_ptr<engine::Strategy> strategy_;  ///< A new one for each game.
  std::optional<protocol::State> reported_;
  int tries_ = 0;  ///< At the current question.
};

/// Plays until the party is over, or the bot has had its games. False in the second case.
bool play_in_party(Console& console, SeatedBotOptions& options, Entrant& entrant, BotName* name) {
  std::string told;
  while (!console.loop.is_interrupted() && options.games != 0) {
    const auto& party = entrant.latest();
    if (const auto refusal = entrant.take_refusal()) {
      const bool is_renamed = refusal->code == code::name_taken && name && name->take_next();
      if (!is_renamed) throw std::runtime_error(refusal->text);
      entrant.enter();
    } else if (entrant.game()) {
      const View last = SeatedBot(console.loop, options, *entrant.game()).run();
      entrant.carry_on(last, std::chrono::milliseconds(options.pause_ms));
      ++options.thinking.seed;
      if (options.games) --*options.games;
    } else if (entrant.is_over()) {
      console.print(party_standings(*party.answer));
      return true;
    } else if (party.answer && entrant.is_resting()) {
      throw std::runtime_error("The bot lost a game by being absent, so it has left the party.");
    } else if (const std::string news = party.failure.empty() ? entrant.situation() : party.failure;
               !news.empty() && news != told) {
      console.print((told = news) + '\n');
    } else {
      console.loop.wait();
    }
  }
  return false;
}

/// False if the server or the program stops first.
bool follow_to_next_party(Console& console, const Connection& connection, Entrant& entrant) {
  console.print("Waiting for the host's next party...\n");
  while (!entrant.latest().answer->next) {
    if (connection.is_closed() || console.loop.is_interrupted()) return false;
    console.loop.wait();
  }
  const std::string next = *entrant.latest().answer->next;
  console.print(fmt::format("The next party is {}.\n", next));
  entrant.go_on_to(next);
  return true;
}

}  // namespace

void command::bot(CommandLine& line) {
  std::optional<net::Link> link;
  SeatedBotOptions options;
  std::optional<std::string> exec;
  std::optional<std::string> name;
  protocol::Join join;
  std::optional<std::string> party;
  Bot& bot = options.bot;
  declare_server(line, link);
  declare_level(line, "--level", "The computer", bot.level);
  line.text("--exec", "COMMAND", "A bot program instead",
            [&](const std::string& command) { exec = trim(command); });
  declare_name(line, name, "The bot's name");
  declare_room(line, join);
  declare_name(line, party, "Play in this party, until it is over", "--party");
  bool stays = false;
  line.flag("--stay", "When the party is over, wait for the host's next one", stays);
  line.number("--games", "N", "Stop after this many games (default: 100; in a party, no limit)",
              options.games, 1, INT32_MAX);
  line.number("--pause-ms", "MS", "Pause between games (default: 200)", options.pause_ms, 0,
              3'600'000);
  line.number("--pace-ms", "MS", "Take at least this long over each move, for an audience",
              options.pace_ms, 0, 600'000);
  options.thinking.declare(line, 1000);
  Provisions provisions;
  declare_sandbox(line, provisions);
  declare_trace(line);
  line.read();
  if (bot.level.has_value() == exec.has_value()) {
    throw std::invalid_argument("Give either --level LEVEL or --exec COMMAND.");
  }
  bot.name = bot.level ? name_of(*bot.level) : "program";
  bot.typed = exec.value_or("");
  if (link && link->is_for_watching() && !join.room && !party) {
    throw std::invalid_argument(
        "That link is for watching. To seat a bot there, leave out ?watch.");
  }
  follow_link(link, join, party);
  if (stays && !party) throw std::invalid_argument("--stay goes with --party.");
  Roster roster{.bots = {bot}};
  roster.prepare(provisions, {}, 1, {});
  bot = roster.bots.front();

  Console console;
  for (const std::string& note : roster.notes) console.add_note(note);
  const auto server = given_or_found(console, link);
  if (!server) return;
  Connection connection(console.loop, server->address, name.value_or("Bot/" + bot.name));
  const auto code = link ? link->code : std::nullopt;
  if (code && !party) ask<protocol::Welcome>(connection, protocol::Redeem{*code});
  const auto own_name = name || code ? nullptr : std::make_unique<BotName>(connection);
  if (party) {
    if (const auto& welcome = await_welcome(connection); welcome.wanted) {
      console.add_note(why_numbered_with_options(welcome));
    }
    Entrant entrant(connection, *party);
    code ? entrant.take_place(*code) : entrant.enter();
    while (play_in_party(console, options, entrant, own_name.get()) && stays &&
           follow_to_next_party(console, connection, entrant)) {
    }
    return;
  }
  const auto table = open_remote_table(connection, {.seat = {.join = join}, .asks_rivalry = false});
  if (join.room && await_welcome(connection).serves_page) {
    console.print(fmt::format("To watch: {}\n",
                              net::address_for_others(server->address).watch_link(*join.room)));
  }
  const View last = SeatedBot(console.loop, options, *table).run();
  if (last.state && last.state->players.o) console.print(scoreboard(last.state->score));
}

}  // namespace ttt::client
