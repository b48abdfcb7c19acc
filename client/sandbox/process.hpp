#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <future>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "client/sandbox/meter.hpp"
#include "client/sandbox/sandbox.hpp"
#include "common/system/os.hpp"

namespace ttt::client {

enum class Limit : std::uint8_t { memory, tasks, disk };

/// Such as "the limit of 1024 MiB of memory".
std::string limit_in_words(Limit limit, const Limits& limits);

/// A command in its sandbox, with pipes for its three streams. Nothing that it starts outlives this
/// object or this program. Its limits are checked while it is waited for, so pause it otherwise.
class Process {
 public:
  using Clock = std::chrono::steady_clock;

  /// It does not run until `resume`. Throws std::runtime_error if no process or no sandbox can be
  /// made.
  explicit Process(const Command& command, Environment environment = {});
  ~Process() { stop(); }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// Stops all its processes and threads, and brings its time and its limits up to date.
  void pause();

  /// Lets it run, and counts its time from now.
  void resume();

  /// Ends it if need be. Gives its exit status as a shell would: 128 + N after signal N.
  int stop();

  /// Waits until `output` or `errors` can be read, for 20 ms at most.
  void await_output();

  /// What the stream holds now, which may be nothing. Closes it at its end.
  static std::string read_from(Descriptor& stream);

  bool has_unread_input() const;
  Clock::duration own_time() const { return stopwatch_.own_time(); }

  /// The most bytes that it has been seen to hold.
  std::uint64_t peak_memory() const { return peak_memory_; }

  /// Whether its own time is surely over the limit, or the wall clock's is twenty times that.
  bool is_late(Clock::duration limit) const;

  /// The limit that it was ended for passing. One that ended by itself may have been refused room,
  /// which its last words then tell.
  std::optional<Limit> passed_limit(std::string_view last_words = "") const;

  /// Its workspace's home, which can still be read when it has ended.
  std::filesystem::path home() const;

  // None of these blocks.
  Descriptor input;
  Descriptor output;
  Descriptor errors;

 private:
  void spawn(std::vector<std::string> words, const Environment& environment);
  void furnish(const Workspace& files);
  void measure();
  Usage look() const;
  void send(int signal) const;

  Limits limits_;
  std::optional<TemporaryFolder> temporary_;  ///< Without a sandbox, it stands for "/".
  std::future<int> exit_status_;
  pid_t child_ = -1;  ///< bubblewrap, or without a sandbox the program.
  pid_t init_ = -1;   ///< The sandbox's first process, with which all in it end.
  Descriptor init_handle_;
  Descriptor gate_;  ///< A line on it lets the program start.
  Descriptor home_;
  Usage usage_;
  Stopwatch stopwatch_;
  Clock::time_point next_look_;
  std::uint64_t peak_memory_ = 0;
  std::uint64_t memory_in_files_ = 0;
  Usage::Time files_counted_at_{};  ///< By its CPU time.
  std::optional<Limit> passed_;
  int status_ = 0;
};

/// A command that has run to its end, with no input.
struct Finished {
  bool worked = false;
  bool passed_a_limit = false;
  std::string output;
  std::string errors;  ///< They start with the limit, if it was ended for passing one.
  FilePaths written;   ///< What it wrote in its workspace, which the command's `files` now have.
};

/// Takes its own time off `time_left`.
Finished run_to_end(Command& command, Process::Clock::duration& time_left,
                    const std::stop_token& stop);

/// Throws std::runtime_error, with the cause and the remedy, if no sandbox can be made here.
void check_sandbox();

}  // namespace ttt::client
