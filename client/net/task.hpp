#pragma once

#include <asio/awaitable.hpp>
#include <asio/cancellation_signal.hpp>

#include <exception>
#include <memory>
#include <utility>

#include "client/net/pending.hpp"
#include "client/system/loop.hpp"

namespace ttt::client {

/// A coroutine that runs on the loop. Destroying the task cancels the coroutine and waits for it to
/// unwind, so the coroutine may use anything that outlives the task.
class Task {
 public:
  Task(Loop& loop, asio::awaitable<void> body);
  ~Task();
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;

  /// Makes the coroutine's current or next `co_await` throw.
  void cancel() { cancellation_.emit(asio::cancellation_type::terminal); }

  bool is_done() const { return done_; }

  /// Runs the loop until the coroutine ends, even after a signal.
  void join();

 private:
  friend void finish(Task& task);

  Loop& loop_;
  asio::cancellation_signal cancellation_;
  bool done_ = false;
  std::exception_ptr failure_;
};

asio::awaitable<void> sleep_for(Clock::duration time);

template <typename Result>
asio::awaitable<void> store_result(asio::awaitable<Result> work, std::shared_ptr<Result> result) {
  *result = co_await std::move(work);
}

template <typename Result>
Pending<Result> start(Loop& loop, asio::awaitable<Result> work) {
  auto result = std::make_shared<Result>();
  return {result, std::make_shared<Task>(loop, store_result(std::move(work), result))};
}

}  // namespace ttt::client
