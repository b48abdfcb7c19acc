#include <fmt/format.h>

#include <iostream>
#include <random>
#include <stdexcept>

#include "client/arena/bot_program.hpp"
#include "client/arena/entrant.hpp"
#include "client/commands/commands.hpp"
#include "client/commands/common_options.hpp"
#include "client/net/remote_table.hpp"
#include "client/play/session.hpp"
#include "common/game/typing.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

struct BotOptions {
  Entrant entrant;
  int games = 100;
  int pause_ms = 200;
  Thinking thinking;
};

/// Answers a session's questions as a person would, but with a strategy.
class Bot {
 public:
  Bot(const BotOptions& options, Table& table, std::stop_token stop)
      : options_(options),
        session_(table, Style::letters),
        stop_(std::move(stop)),
        seeds_(options.thinking.seed) {}

  void run() {
    const std::stop_callback ring_on_stop(stop_, [this] { stopped_.ring(); });
    while (!session_.ended()) {
      if (stop_.stop_requested()) session_.quit();  // A bot does not come back for its seat.
      if (const auto messages = session_.poll()) {
        report(*messages);
      } else if (session_.is_leaving()) {
        wait_for({session_.descriptor()});
      } else if (session_.view().question() == Question::move) {
        move();
      } else if (session_.view().question() == Question::again) {
        answer();
      } else {
        wait_for({session_.descriptor(), stopped_.descriptor()});
      }
    }
    if (const auto& failure = session_.ended()->failure) throw std::runtime_error(*failure);
    if (const auto& state = session_.view().state; state && state->players.o) {
      std::cout << scoreboard(state->score);
    }
  }

 private:
  void report(const Messages& messages) {
    const auto& state = session_.view().state;
    const bool is_a_move = state && std::exchange(last_ply_, state->ply) < state->ply;
    for (const Message& message : messages) {
      if (message.is_trouble()) {
        std::cerr << message.text << '\n';
      } else if (!is_a_move) {
        std::cout << message.text << '\n';
      }
    }
    if (state && state->result && std::exchange(last_game_ended_, state->game) != state->game) {
      std::cout << fmt::format("Game {}: {}\n", state->game, result_text(*state->result));
      strategy_.reset();
    }
    std::cout.flush();
  }

  void move() {
    const protocol::State& state = *session_.view().state;
    if (!state.variant()) {
      throw std::runtime_error(
          fmt::format("That room plays {}, which needs a newer ttt.", state.settings.variant));
    }
    const Entrant& entrant = options_.entrant;
    if (!strategy_) strategy_ = entrant.start(seeds_(), move_time(state));
    try {
      const Cell cell = strategy_->choose(*state.position, stop_);
      if (!stop_.stop_requested()) session_.choose(cell);
    } catch (const Forfeit& forfeit) {
      std::cerr << "Resigning: " << forfeit.report("the program", *state.position);
      session_.enter("resign");
    }
  }

  /// Unless told otherwise, it thinks for a second, or for half of a short clock.
  std::chrono::milliseconds move_time(const protocol::State& state) const {
    return std::chrono::milliseconds(
        options_.thinking.move_ms.value_or(state.settings.clock == 1 ? 500 : 1000));
  }

  void answer() {
    const bool again = session_.view().state->game < options_.games;
    if (again) {
      wait_for({stopped_.descriptor()},
               Clock::now() + std::chrono::milliseconds(options_.pause_ms));
    }
    if (!stop_.stop_requested()) session_.enter(again ? "yes" : "no");
  }

  const BotOptions& options_;
  Session session_;
  std::stop_token stop_;
  Bell stopped_;
  std::mt19937_64 seeds_;
  std::unique_ptr<engine::Strategy> strategy_;  ///< A new one for each game.
  std::int64_t last_ply_ = 0;
  std::int64_t last_game_ended_ = 0;
};

class BotCommand final : public Command {
 public:
  void declare(Usage& usage) override {
    usage.describe("bot", "Seat the computer, or a bot program, on a server",
                   {"ttt bot 192.168.1.5 --level best",
                    "ttt bot 192.168.1.5 --room show --exec 'python3 bot.py'"});
    declare_server(usage, server_, "The server, with :PORT unless it is 7753").required();
    declare_level(usage, "--level", "The computer", level_);
    usage.text("--exec", "COMMAND", "A bot program instead; it runs with your rights",
               [this](const std::string& command) { exec_ = trim(command); });
    declare_name(usage, name_, "The bot's name");
    declare_room(usage, join_);
    usage.number("--games", "N", "Agree to rematches up to this many games (default: 100)",
                 options_.games, 1, INT32_MAX);
    usage.number("--pause-ms", "MS", "Pause between games (default: 200)", options_.pause_ms, 0,
                 3'600'000);
    options_.thinking.declare(usage, 1000);
  }

  void check() override {
    if (level_.has_value() == exec_.has_value()) {
      throw std::invalid_argument("Give either --level LEVEL or --exec COMMAND.");
    }
    options_.entrant = level_ ? Entrant{.name = std::string(name_of(*level_)), .brain = *level_}
                              : Entrant{.name = "program", .brain = *exec_};
  }

  void run() override {
    const auto table =
        open_remote_table({.server = *server_,
                           .owner = {.name = name_.value_or("Bot/" + options_.entrant.name)},
                           .join = join_});
    run_until_interrupted([&](const std::stop_token& stop) { Bot(options_, *table, stop).run(); });
  }

 private:
  std::optional<net::Address> server_;
  std::optional<engine::Level> level_;
  std::optional<std::string> exec_;
  std::optional<std::string> name_;
  protocol::Join join_;
  BotOptions options_;
};

}  // namespace

std::unique_ptr<Command> bot_command() { return std::make_unique<BotCommand>(); }

}  // namespace ttt::client
