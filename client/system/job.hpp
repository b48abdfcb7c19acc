#pragma once

#include <future>
#include <thread>
#include <utility>

#include "client/system/loop.hpp"

namespace ttt::client {

/// Work on a thread of its own, which wakes the loop when it ends. Destroying the job asks the work
/// to stop, and waits until it has.
template <typename Result>
class Job {
 public:
  template <typename Work>
  Job(Loop& loop, Work work) {
    std::packaged_task<Result(const std::stop_token&)> task(std::move(work));
    result_ = task.get_future();
    thread_ = std::jthread([&loop, run = std::move(task)](const std::stop_token& stop) mutable {
      run(stop);
      loop.wake();
    });
  }

  bool is_ready() const {
    return result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  }

  /// Gives what the work returned, or throws what it threw. It may be called once.
  Result get() { return result_.get(); }

  std::jthread& thread() { return thread_; }

 private:
  std::future<Result> result_;
  std::jthread thread_;
};

}  // namespace ttt::client
