// Coroutines on the client's loop.
#pragma once

#include <asio/awaitable.hpp>
#include <asio/bind_cancellation_slot.hpp>
#include <asio/cancellation_signal.hpp>
#include <asio/co_spawn.hpp>
#include <asio/io_context.hpp>
#include <asio/steady_timer.hpp>
#include <asio/use_awaitable.hpp>

#include <exception>
#include <memory>
#include <utility>

#include "client/system/loop.hpp"

namespace ttt::client {

/// A coroutine that runs on the loop. Destroying the task cancels the coroutine and waits for it to
/// unwind, so the coroutine may use anything that outlives the task.
class Task {
 public:
  /// What the coroutine throws comes out of `Loop::wait`.
  Task(Loop& loop, asio::awaitable<void> body) : loop_(loop) {
    const auto on_done = [this](const std::exception_ptr& failure) {
      is_done_ = true;
      if (failure && !is_cancelled_) std::rethrow_exception(failure);
    };
    asio::co_spawn(loop.io(), std::move(body),
                   asio::bind_cancellation_slot(cancellation_.slot(), on_done));
  }

  ~Task() {  // NOLINT(bugprone-exception-escape): only if memory runs out.
    if (is_done_) return;
    is_cancelled_ = true;
    cancellation_.emit(asio::cancellation_type::terminal);  // Its `co_await` throws.
    while (!is_done_) loop_.wait();
    loop_.wake();  // The caller has yet to look at what else happened meanwhile.
  }
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;

 private:
  Loop& loop_;
  asio::cancellation_signal cancellation_;
  bool is_cancelled_ = false;
  bool is_done_ = false;
};

inline asio::awaitable<void> sleep_for(Clock::duration time) {
  asio::steady_timer timer(co_await asio::this_coro::executor, time);
  co_await timer.async_wait(asio::use_awaitable);
}

/// Cancels what a socket or pipe is waiting for at that time, unless the timer is dropped first.
template <typename Stream>
[[nodiscard]] asio::steady_timer cancel_at(const std::shared_ptr<Stream>& stream, Time time) {
  asio::steady_timer timer(stream->get_executor(), time);
  timer.async_wait([weak = std::weak_ptr(stream)](asio::error_code dropped) {
    if (const auto alive = weak.lock(); alive && !dropped) alive->cancel();
  });
  return timer;
}

}  // namespace ttt::client
