#pragma once

#include <asio/io_context.hpp>
#include <asio/steady_timer.hpp>

#include <optional>

#include "server/net/switchboard.hpp"

namespace ttt::server {

/// Runs the switchboard's turns on the event loop: when there is news, and when a deadline comes.
class TurnRunner {
 public:
  TurnRunner(asio::io_context& io, Switchboard& switchboard);

  /// The turn comes after all the handlers that are ready now, so their news shares one commit.
  void request_turn();

 private:
  void take_turn();
  void set_timer(Time time);

  asio::io_context& io_;
  Switchboard& switchboard_;
  bool turn_is_posted_ = false;
  asio::steady_timer timer_;
  std::optional<Time> timer_set_for_;
};

}  // namespace ttt::server
