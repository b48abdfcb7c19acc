#include "client/sandbox/meter.hpp"

#include <fmt/format.h>
#include <sched.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "client/sandbox/files.hpp"

namespace ttt::client {
namespace {

std::string proc_file(pid_t thread, const char* name) {
  return contents_of(fmt::format("/proc/{0}/task/{0}/{1}", thread, name).c_str());
}

/// The numbers that name the entries of a folder such as /proc/PID/task.
std::vector<int> numbered_entries(pid_t thread, const char* folder) {
  std::vector<int> numbers;
  for (const auto& entry : entries_of(fmt::format("/proc/{}/{}", thread, folder))) {
    numbers.push_back(std::stoi(entry.filename()));
  }
  return numbers;
}

/// Reads the next of the numbers in a text, or 0 if there is none.
std::int64_t next_number(const char*& text) {
  return std::strtoll(text, const_cast<char**>(&text), 10);
}

/// What is used here of a stat file.
struct ProcessStat {
  explicit ProcessStat(const std::string& text) {
    const auto name_end = text.rfind(") ");  // The name before it may hold anything.
    if (name_end == std::string::npos) return;
    state = text[name_end + 2];
    const char* rest = text.c_str() + name_end + 3;
    std::array<std::int64_t, 21> field{};  // Numbered as in proc(5).
    for (std::size_t number = 4; number < field.size(); ++number) field[number] = next_number(rest);
    group = static_cast<pid_t>(field[5]);
    cpu_time = std::chrono::milliseconds(10) * (field[14] + field[15] + field[16] + field[17]);
    thread_count = field[20];
  }

  char state = 0;
  pid_t group = 0;  ///< 0 if it has ended.
  Usage::Time cpu_time{};
  std::int64_t thread_count = 0;
};

Usage::Thread times_of(pid_t thread) {
  const std::string text = proc_file(thread, "schedstat");
  const char* rest = text.c_str();
  return {Usage::Time(next_number(rest)), Usage::Time(next_number(rest))};
}

/// From a line such as "RssAnon:   12 kB".
std::uint64_t bytes_in(const std::string& text, const std::string& key) {
  const auto at = text.find('\n' + key + ':');
  return at == std::string::npos ? 0 : std::stoull(text.substr(at + key.size() + 2, 32)) * 1024;
}

}  // namespace

std::vector<pid_t> children_of(pid_t process) {
  const std::string text = proc_file(process, "children");
  std::vector<pid_t> children;
  for (const char* rest = text.c_str(); const auto child = next_number(rest);) {
    children.push_back(static_cast<pid_t>(child));
  }
  return children;
}

Usage::Usage(std::vector<pid_t> roots) {
  while (!roots.empty()) {
    const pid_t process = roots.back();
    roots.pop_back();
    const ProcessStat stat(contents_of(fmt::format("/proc/{}/stat", process).c_str()));
    const auto own_threads =
        stat.thread_count == 1 ? std::vector{process} : numbered_entries(process, "task");
    if (stat.group == 0 || own_threads.empty()) continue;
    groups.insert(stat.group);
    cpu_time += stat.cpu_time;
    // The first thread may have ended, and then tells nothing of the memory.
    processes.push_back(stat.state == 'Z' ? std::ranges::max(own_threads) : process);
    for (const pid_t thread : own_threads) {
      const char state =
          thread == process ? stat.state : ProcessStat(proc_file(thread, "stat")).state;
      (threads[thread] = times_of(thread)).is_runnable = state == 'R';
      for (const pid_t child : children_of(thread)) roots.push_back(child);
    }
  }
}

std::uint64_t Usage::memory_in_files() const {
  std::uint64_t in_files = 0;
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
  return in_files;
}

Usage::Memory Usage::memory(std::uint64_t limit, std::uint64_t in_files) const {
  Memory seen;
  const auto is_over = [&](const char* file, const char* own, const char* shared,
                           const char* swap) {
    std::uint64_t in_own = 0;
    std::uint64_t in_shared = 0;
    return std::ranges::any_of(processes, [&](pid_t process) {
      const std::string text = proc_file(process, file);
      in_own += bytes_in(text, own) + bytes_in(text, swap);
      in_shared += bytes_in(text, shared);
      seen.peak += bytes_in(text, "VmHWM");  // Only the first file has it.
      return in_own + std::max(in_shared, in_files) > limit;
    });
  };
  // The first is quick, but counts a page for each process that has it. The second shares it out.
  seen.is_over =
      is_over("status", "RssAnon", "RssShmem", "VmSwap") &&
      (processes.size() == 1 || is_over("smaps_rollup", "Pss_Anon", "Pss_Shmem", "SwapPss"));
  return seen;
}

Stopwatch::Stopwatch(Usage usage)
    : last_(std::move(usage)), own_thread_waited_(times_of(::gettid()).waited) {
  cpu_set_t cores{};
  if (::sched_getaffinity(0, sizeof cores, &cores) == 0) cores_ = CPU_COUNT(&cores);
  started_ = updated_ = std::chrono::steady_clock::now();
}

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
  Time longest{};
  Time all{};
  for (const auto& [id, time] : ran_) {
    longest = std::max(longest, time);
    all += time;
  }
  return std::max<Time>(longest, all / cores_);
}

}  // namespace ttt::client
