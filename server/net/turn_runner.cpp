#include "server/net/turn_runner.hpp"

#include <asio/post.hpp>

namespace ttt::server {

TurnRunner::TurnRunner(asio::io_context& io, Switchboard& switchboard)
    : io_(io), switchboard_(switchboard), timer_(io) {
  request_turn();
}

void TurnRunner::request_turn() {
  if (!std::exchange(turn_is_posted_, true)) asio::post(io_, [this] { take_turn(); });
}

void TurnRunner::take_turn() {
  turn_is_posted_ = false;
  const Time now = std::chrono::steady_clock::now();
  switchboard_.take_turn(now);
  const std::optional<Time> next = switchboard_.next_turn();
  if (!next) return;
  *next <= now ? request_turn() : set_timer(*next);
}

/// The timer is only ever brought forward. That saves a system call a turn, and an early turn does
/// no harm.
void TurnRunner::set_timer(Time time) {
  if (timer_set_for_ && *timer_set_for_ <= time) return;
  timer_set_for_ = time;
  timer_.expires_at(time);
  timer_.async_wait([this](asio::error_code cancelled) {
    if (cancelled) return;
    timer_set_for_.reset();
    request_turn();
  });
}

}  // namespace ttt::server
