#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <filesystem>
#include <future>
#include <map>
#include <mutex>
#include <optional>
#include <type_traits>
#include <vector>

namespace ttt::client {

/// The cores that this process may use, after its affinity and its container's quota.
unsigned usable_cores();

/// The whole cores that a control group may use, if it has a limit.
std::optional<unsigned> core_quota(const std::filesystem::path& mount, std::filesystem::path group);

/// Calls `work(i)` for each i below `count`, on `jobs` threads, and `observe(i, result)` one at a
/// time, in order of i. The work gives an optional; an empty one says that it was asked to stop.
template <typename Work, typename Observe>
void in_parallel(std::size_t count, unsigned jobs, const Work& work, const Observe& observe) {
  using Result = std::invoke_result_t<Work, std::size_t>::value_type;
  std::atomic<std::size_t> next_to_do = 0;
  std::mutex mutex;
  std::size_t next_to_show = 0;
  std::map<std::size_t, Result> finished_early;
  const auto take_turns = [&] {
    for (std::size_t item = next_to_do++; item < count; item = next_to_do++) {
      auto result = work(item);
      if (!result) return;
      const std::scoped_lock lock(mutex);
      finished_early.emplace(item, std::move(*result));
      for (; finished_early.contains(next_to_show); ++next_to_show) {
        observe(next_to_show, finished_early.extract(next_to_show).mapped());
      }
    }
  };

  std::vector<std::future<void>> workers(std::min<std::size_t>(jobs, count));
  for (auto& worker : workers) worker = std::async(std::launch::async, take_turns);
  for (auto& worker : workers) worker.get();
  for (const auto& [item, result] : finished_early) observe(item, result);
}

}  // namespace ttt::client
