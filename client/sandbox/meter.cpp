#include "client/sandbox/meter.hpp"

#include <fmt/format.h>
#include <sched.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <iterator>
#include <sstream>
#include <utility>

#include "client/sandbox/files.hpp"

namespace ttt::client {
namespace {

std::string proc_file(pid_t thread, const char* name) {
  return contents_of(fmt::format("/proc/{0}/task/{0}/{1}", thread, name));
}

/// The numbers that name the entries of a folder such as /proc/PID/task.
std::vector<int> numbered_entries(pid_t thread, const char* folder) {
  std::vector<int> numbers;
  for (const auto& entry : entries_of(fmt::format("/proc/{}/{}", thread, folder))) {
    numbers.push_back(std::stoi(entry.filename()));
  }
  return numbers;
}

/// The fields of a stat file from the third on, after a name that may hold anything.
std::istringstream stat_fields(const std::string& stat) {
  return std::istringstream(stat.substr(stat.rfind(')') + 1));
}

Usage::Thread times_of(pid_t thread) {
  std::int64_t ran = 0;
  std::int64_t waited = 0;
  std::istringstream(proc_file(thread, "schedstat")) >> ran >> waited;
  return {Usage::Time(ran), Usage::Time(waited)};
}

/// From a line such as "RssAnon:   12 kB".
std::uint64_t bytes_in(const std::string& text, const std::string& key) {
  const auto at = text.find('\n' + key + ':');
  return at == std::string::npos ? 0 : std::stoull(text.substr(at + key.size() + 2, 32)) * 1024;
}

}  // namespace

std::vector<pid_t> children_of(pid_t process) {
  std::istringstream numbers(proc_file(process, "children"));
  return {std::istream_iterator<pid_t>(numbers), {}};
}

Usage::Usage(std::vector<pid_t> roots) {
  while (!roots.empty()) {
    const pid_t process = roots.back();
    roots.pop_back();
    const std::vector<pid_t> own_threads = numbered_entries(process, "task");
    auto fields = stat_fields(contents_of(fmt::format("/proc/{}/stat", process)));
    const std::vector<std::string> stat(std::istream_iterator<std::string>(fields), {});
    if (own_threads.empty() || stat.size() < 15) continue;  // It has just ended.
    groups.insert(std::stoi(stat[2]));
    for (std::size_t field = 11; field < 15; ++field) {  // From utime to cstime.
      cpu_time += std::chrono::milliseconds(10) * std::stoll(stat[field]);
    }
    // The first thread may have ended, and then tells nothing of the memory.
    processes.push_back(stat[0] == "Z" ? std::ranges::max(own_threads) : process);
    for (const pid_t thread : own_threads) {
      std::string state = stat[0];
      if (thread != process) stat_fields(proc_file(thread, "stat")) >> state;
      threads[thread] = times_of(thread);
      threads[thread].is_runnable = state == "R";
      std::ranges::copy(children_of(thread), std::back_inserter(roots));
    }
  }
}

bool Usage::has_more_memory_than(std::uint64_t bytes) const {
  std::uint64_t in_files = 0;  // Those of memfd_create, which need not be mapped.
  std::set<ino_t> seen;
  for (const pid_t process : processes) {
    for (const int descriptor : numbered_entries(process, "fd")) {
      const std::string link = fmt::format("/proc/{}/fd/{}", process, descriptor);
      struct stat file{};
      if (::stat(link.c_str(), &file) == 0 && file.st_nlink == 0 &&
          seen.insert(file.st_ino).second) {
        in_files += static_cast<std::uint64_t>(file.st_blocks) * 512;
      }
    }
  }
  const auto is_over = [&](const char* file, const char* own, const char* shared,
                           const char* swap) {
    std::uint64_t in_own = 0;
    std::uint64_t in_shared = 0;
    return std::ranges::any_of(processes, [&](pid_t process) {
      const std::string text = proc_file(process, file);
      in_own += bytes_in(text, own) + bytes_in(text, swap);
      in_shared += bytes_in(text, shared);
      return in_own + std::max(in_shared, in_files) > bytes;
    });
  };
  // The first is quick, but counts a page for each process that has it. The second shares it out.
  return is_over("status", "RssAnon", "RssShmem", "VmSwap") &&
         (processes.size() == 1 || is_over("smaps_rollup", "Pss_Anon", "Pss_Shmem", "SwapPss"));
}

Stopwatch::Stopwatch(const Usage& usage)
    : last_(usage), own_thread_waited_(times_of(::gettid()).waited) {}

void Stopwatch::update(const Usage& usage) {
  const auto before = std::exchange(updated_, std::chrono::steady_clock::now());
  const Time own_thread_waited = times_of(::gettid()).waited;
  noticed_late_ = own_thread_waited - std::exchange(own_thread_waited_, own_thread_waited);
  is_runnable_ = false;
  bool is_forking = false;
  for (const auto& [id, thread] : usage.threads) {
    is_runnable_ = is_runnable_ || thread.is_runnable;
    is_forking = is_forking || (thread.is_runnable && !last_.threads.contains(id));
    ran_[id] += thread.ran - last_.threads[id].ran;
    waited_ += thread.waited - last_.threads[id].waited;
  }
  // A script's commands take their waits with them. While it starts them, it runs or it waits.
  if (is_forking) waited_unseen_ += (updated_ - before) - (usage.cpu_time - last_.cpu_time);
  last_ = usage;
}

Stopwatch::Time Stopwatch::own_time() const {
  // Threads that wait at once, or behind each other, would have too much taken off.
  return std::max(wall_time() - waited_ - std::max(waited_unseen_, Time()) - noticed_late_,
                  running_time());
}

/// What its threads' work would take with the machine to themselves.
Stopwatch::Time Stopwatch::running_time() const {
  cpu_set_t cores{};
  ::sched_getaffinity(0, sizeof cores, &cores);
  Time longest{};
  Time all{};
  for (const auto& [id, time] : ran_) {
    longest = std::max(longest, time);
    all += time;
  }
  return std::max<Time>(longest, all / std::max(1, CPU_COUNT(&cores)));
}

}  // namespace ttt::client
