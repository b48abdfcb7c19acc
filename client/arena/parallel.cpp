#include "client/arena/parallel.hpp"

#include <sched.h>

#include <fstream>
#include <string>
#include <thread>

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

}  // namespace ttt::client
