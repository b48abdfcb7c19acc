#include "server/net/turn_runner.hpp"

#include <asio/post.hpp>

#include <algorithm>
#include <utility>

namespace ttt::server {
namespace {

/// While there is any deadline, a turn comes this often, so that a standstill is noticed.
constexpr Time::duration pulse = std::chrono::milliseconds(100);
constexpr Time::duration tolerated_delay = std::chrono::milliseconds(100);

}  // namespace

TurnRunner::TurnRunner(asio::io_context& io, Switchboard& switchboard)
    : io_(io),
      switchboard_(switchboard),
      searchers_(io,
                 [this](ComputerMove move) {
                   switchboard_.submit(std::move(move));
                   request_turn();
                 }),
      timer_(io) {
  request_turn();
}

void TurnRunner::request_turn() {
  if (!std::exchange(turn_is_posted_, true)) asio::post(io_, [this] { take_turn(); });
}

void TurnRunner::take_turn() {
  turn_is_posted_ = false;
  const RealClock::time_point real_now = RealClock::now();
  now_ += std::min(real_now - std::exchange(last_turn_, real_now), longest_step_);
  switchboard_.take_turn(now_);
  start_searches();
  plan_next_turn();
}

void TurnRunner::start_searches() {
  while (searchers_.has_one_idle()) {
    const std::optional<ComputerTurn> turn = switchboard_.take_computer_turn();
    if (!turn) return;
    searchers_.think(*turn);
  }
}

void TurnRunner::plan_next_turn() {
  const std::optional<Time> next = switchboard_.next_turn();
  if (switchboard_.waits_for_store()) {
    longest_step_ = {};
    set_timer(last_turn_ + pulse);
  } else if (!next) {
    longest_step_ = Time::duration::max();
  } else if (*next <= now_) {
    longest_step_ = tolerated_delay;
    request_turn();
  } else {
    const Time::duration wait = std::min(*next - now_, pulse);
    longest_step_ = wait + tolerated_delay;
    set_timer(last_turn_ + wait);
  }
}

/// The timer is only ever brought forward. That saves a system call a turn, and an early turn does
/// no harm.
void TurnRunner::set_timer(RealClock::time_point time) {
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
