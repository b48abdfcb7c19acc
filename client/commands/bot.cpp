#include <fmt/core.h>

#include <iostream>
#include <random>
#include <stdexcept>

#include "client/arena/bot_program.hpp"
#include "client/commands/commands.hpp"
#include "client/net/remote_table.hpp"
#include "client/play/session.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

/// Answers a session's questions as a person would, but with a strategy.
class Bot {
 public:
  Bot(const Options& options, Table& table, std::stop_token stop)
      : options_(options),
        session_(table, Style::letters),
        stop_(std::move(stop)),
        seeds_(options.seed) {}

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
    const Entrant& entrant = options_.bots.front();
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
        options_.move_ms.value_or(state.settings.clock == 1 ? 500 : 1000));
  }

  void answer() {
    const bool again = session_.view().state->game < options_.games.value_or(100);
    if (again) {
      wait_for({stopped_.descriptor()},
               Clock::now() + std::chrono::milliseconds(options_.pause_ms));
    }
    if (!stop_.stop_requested()) session_.enter(again ? "yes" : "no");
  }

  const Options& options_;
  Session session_;
  std::stop_token stop_;
  Bell stopped_;
  std::mt19937_64 seeds_;
  std::unique_ptr<engine::Strategy> strategy_;  ///< A new one for each game.
  std::int64_t last_ply_ = 0;
  std::int64_t last_game_ended_ = 0;
};

}  // namespace

void bot(const Options& options) {
  const auto table = open_remote_table(
      {.server = *options.server,
       .owner = {.name = options.name.value_or("Bot/" + options.bots.front().name)},
       .join = options.join});
  run_until_interrupted([&](const std::stop_token& stop) { Bot(options, *table, stop).run(); });
}

}  // namespace ttt::client
