// What a tree of processes uses, as /proc tells it.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <map>
#include <set>
#include <vector>

namespace ttt::client {

std::vector<pid_t> children_of(pid_t process);

/// One look at some processes and all their descendants.
struct Usage {
  using Time = std::chrono::nanoseconds;

  struct Thread {
    Time ran{};
    Time waited{};  ///< For a core. A wait is counted only once it has ended.
    bool is_runnable = false;
  };

  struct Memory {
    bool is_over = false;    ///< In all, now. What several of them share counts once.
    std::uint64_t peak = 0;  ///< The sum of the most that each has had resident.
  };

  Usage() = default;
  explicit Usage(std::vector<pid_t> roots);

  /// What they hold in files with no name, as from memfd_create, which need not be mapped.
  std::uint64_t memory_in_files() const;

  Memory memory(std::uint64_t limit, std::uint64_t in_files) const;

  std::map<pid_t, Thread> threads;
  std::vector<pid_t> processes;  ///< For each, one of its threads.
  std::set<pid_t> groups;
  Time cpu_time{};  ///< With that of their children that have ended, but in steps of 10 ms.
};

/// A program's own time: the time by the wall clock, less its waits for a core behind other
/// programs. It must be used on one thread, which is taken to be waiting for the program.
class Stopwatch {
 public:
  using Time = Usage::Time;

  Stopwatch() = default;
  explicit Stopwatch(Usage usage);
  void update(const Usage& usage);

  Time own_time() const;
  Time wall_time() const { return updated_ - started_; }

  /// The least that `own_time` can prove to be, once the waits that are going on have been counted.
  Time least_own_time() const { return is_runnable_ ? running_time() : own_time(); }

 private:
  Time running_time() const;

  Usage last_;
  Time own_thread_waited_{};
  std::chrono::steady_clock::time_point started_;
  std::chrono::steady_clock::time_point updated_;
  std::map<pid_t, Time> ran_;
  Time waited_{};
  Time waited_unseen_{};  ///< By processes that came and went between two looks: an estimate.
  Time noticed_late_{};   ///< This thread's own wait for a core, before the last look.
  bool is_runnable_ = false;
  int cores_ = 1;
};

}  // namespace ttt::client
