#include "client/net/task.hpp"

#include <asio/bind_cancellation_slot.hpp>
#include <asio/co_spawn.hpp>
#include <asio/io_context.hpp>
#include <asio/steady_timer.hpp>
#include <asio/use_awaitable.hpp>

namespace ttt::client {

Task::Task(Loop& loop, asio::awaitable<void> body) : loop_(loop) {
  const auto on_done = [this](const std::exception_ptr& failure) {
    done_ = true;
    failure_ = failure;
  };
  asio::co_spawn(loop.io(), std::move(body),
                 asio::bind_cancellation_slot(cancellation_.slot(), on_done));
}

Task::~Task() {
  if (!done_) cancel();
  join();
}

void Task::join() {
  if (done_) return;
  while (!done_) loop_.wait();
  loop_.wake();  // The caller has yet to look at what else happened meanwhile.
}

bool is_done(const Task& task) { return task.is_done(); }

void finish(Task& task) {
  while (!task.done_) {
    if (task.loop_.is_interrupted()) throw Interrupted();
    task.loop_.wait();
  }
  if (task.failure_) std::rethrow_exception(task.failure_);
}

asio::awaitable<void> sleep_for(Clock::duration time) {
  asio::steady_timer timer(co_await asio::this_coro::executor, time);
  co_await timer.async_wait(asio::use_awaitable);
}

}  // namespace ttt::client
