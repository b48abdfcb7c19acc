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
  Task(Loop& loop, asio::awaitable<void> body) : loop_(loop) {
    const auto on_done = [this](const std::exception_ptr& failure) {
      done_ = true;
      failure_ = failure;
    };
    asio::co_spawn(loop.io(), std::move(body),
                   asio::bind_cancellation_slot(cancellation_.slot(), on_done));
  }

  ~Task() {  // NOLINT(bugprone-exception-escape): only if memory runs out.
    if (!done_) cancel();
    join();
  }
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;

  /// Makes the coroutine's current or next `co_await` throw.
  void cancel() { cancellation_.emit(asio::cancellation_type::terminal); }

  /// Throws what the coroutine threw, if it ended so.
  bool is_done() const {
    if (failure_) std::rethrow_exception(failure_);
    return done_;
  }

  /// Runs the loop until the coroutine ends, even after a signal.
  void join() {
    if (done_) return;
    while (!done_) loop_.wait();
    loop_.wake();  // The caller has yet to look at what else happened meanwhile.
  }

 private:
  Loop& loop_;
  asio::cancellation_signal cancellation_;
  bool done_ = false;
  std::exception_ptr failure_;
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
