#include "client/arena/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <future>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace ttt::client {

std::optional<unsigned> core_quota(const std::filesystem::path& mount,
                                   std::filesystem::path group) {
  std::optional<unsigned> least;
  // A limit on any group above this one holds too.
  for (group = group.relative_path();; group = group.parent_path()) {
    std::int64_t quota = 0;
    std::int64_t period = 0;
    if (!(std::ifstream(mount / group / "cpu.max") >> quota >> period)) {
      std::ifstream(mount / "cpu" / group / "cpu.cfs_quota_us") >> quota;  // Version 1.
      std::ifstream(mount / "cpu" / group / "cpu.cfs_period_us") >> period;
    }
    if (quota > 0 && period > 0) {
      const auto cores = static_cast<unsigned>(std::max<std::int64_t>(1, quota / period));
      least = std::min(cores, least.value_or(cores));
    }
    if (group.empty()) return least;
  }
}

unsigned usable_cores() {
  cpu_set_t allowed{};
  unsigned cores = ::sched_getaffinity(0, sizeof allowed, &allowed) == 0
                       ? static_cast<unsigned>(CPU_COUNT(&allowed))
                       : std::max(1U, std::thread::hardware_concurrency());
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {  // "0::/user.slice/..."
    const auto quota = core_quota("/sys/fs/cgroup", line.substr(line.find(":/") + 1));
    cores = std::min(cores, quota.value_or(cores));
  }
  return cores;
}

void in_parallel(std::size_t count, unsigned jobs, const std::stop_token& stop,
                 const std::function<FollowUp(std::size_t)>& work) {
  std::atomic<std::size_t> next_to_begin = 0;
  std::mutex mutex;
  std::size_t next_to_follow = 0;
  std::map<std::size_t, FollowUp> finished;
  const auto take_turns = [&] {
    while (!stop.stop_requested()) {
      const std::size_t piece = next_to_begin++;
      if (piece >= count) return;
      FollowUp follow_up = work(piece);
      const std::scoped_lock lock(mutex);
      finished.emplace(piece, std::move(follow_up));
      for (; const auto next = finished.extract(next_to_follow); ++next_to_follow) {
        if (next.mapped()) next.mapped()();
      }
    }
  };
  std::vector<std::future<void>> workers(std::min<std::size_t>(jobs, count));
  for (auto& worker : workers) worker = std::async(std::launch::async, take_turns);
  for (auto& worker : workers) worker.get();
}

}  // namespace ttt::client
