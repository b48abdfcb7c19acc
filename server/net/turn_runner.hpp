#pragma once

#include <asio/io_context.hpp>
#include <asio/steady_timer.hpp>

#include <optional>

#include "server/net/searchers.hpp"
#include "server/net/switchboard.hpp"

namespace ttt::server {

/// Runs the switchboard's turns on the event loop: when there is news, when a deadline comes, and
/// when the computer has chosen a move.
///
/// It also keeps the server's time, which starts at `Time()` and leaves out any spell in which the
/// server stood still, so that none counts against a player. Such a spell shows as a turn that
/// comes later than was planned.
class TurnRunner {
 public:
  TurnRunner(asio::io_context& io, Switchboard& switchboard);

  /// The turn comes after all the handlers that are ready now, so their news shares one commit.
  void request_turn();

 private:
  using RealClock = std::chrono::steady_clock;

  void take_turn();
  void start_searches();
  void plan_next_turn();
  void set_timer(RealClock::time_point time);

  asio::io_context& io_;
  Switchboard& switchboard_;
  Searchers searchers_;
  bool turn_is_posted_ = false;
  asio::steady_timer timer_;
  std::optional<RealClock::time_point> timer_set_for_;

  Time now_;
  RealClock::time_point last_turn_ = RealClock::now();
  Time::duration longest_step_{};  ///< The most that the time may advance at the next turn.
};

}  // namespace ttt::server
