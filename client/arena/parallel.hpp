#pragma once

#include <condition_variable>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <stop_token>

namespace ttt::client {

/// The cores that this process may use, after its affinity and its container's quota.
unsigned usable_cores();

/// The whole cores that a control group may use, if it has a limit.
std::optional<unsigned> core_quota(const std::filesystem::path& mount, std::filesystem::path group);

/// Lets pieces of work that are numbered from 0 in by their numbers, so many at a time.
class Turnstile {
 public:
  explicit Turnstile(std::size_t at_a_time) : admitted_(at_a_time) {}

  void enter(std::size_t number) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return number < admitted_; });
  }

  void leave() {
    const std::scoped_lock lock(mutex_);
    ++admitted_;
    changed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::size_t admitted_;
};

/// What is left to do with a piece of work's result, such as printing it. It may be empty.
using FollowUp = std::function<void()>;

/// Calls `work(i)` for each i below `count`, on `jobs` threads, and begins no more after a stop.
/// The follow-ups are called one at a time, in order of i.
void in_parallel(std::size_t count, unsigned jobs, const std::stop_token& stop,
                 const std::function<FollowUp(std::size_t)>& work);

}  // namespace ttt::client
