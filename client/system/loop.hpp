// The client's one event loop. It is Asio's, behind a header that does not include Asio.
#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <thread>
#include <utility>

namespace asio {
class io_context;  // NOLINT(readability-identifier-naming)
}  // namespace asio

namespace ttt::client {

using Clock = std::chrono::steady_clock;
using Time = Clock::time_point;

/// What a caller of Loop::wait is waiting for. A descriptor of -1 is left out.
struct Interest {
  int readable = -1;
  int writable = -1;
  std::optional<Time> deadline;
};

/// Thrown where a signal has asked the program to end and there is no result to give.
struct Interrupted : std::runtime_error {
  Interrupted() : std::runtime_error("Interrupted.") {}
};

/// Runs sockets, timers and signals on the thread that waits. An interface is a plain loop of its
/// own: show what there is, `wait`, look at what has changed. Connections make progress only inside
/// this object's methods, so anything slow goes through `run` or `write`.
///
/// While it lives, Ctrl-C, SIGTERM, SIGHUP and SIGQUIT only set `is_interrupted`.
class Loop {
 public:
  Loop();
  ~Loop();
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;

  asio::io_context& io();

  /// Returns once anything at all has happened: what is of interest, a signal, a message from a
  /// server, or the end of a Job.
  void wait(const Interest& interest = {});

  /// Waits until the condition holds. Throws Interrupted.
  void wait_until(const std::function<bool()>& condition);

  /// Waits for the whole time, unless interrupted.
  void sleep_until(Time deadline);

  /// Does slow work on another thread, and runs the loop until it ends. The work is asked to stop
  /// if the program is interrupted. Throws what the work threw.
  void run(const std::function<void(const std::stop_token&)>& work);

  /// The same, for writing to a stream that may never be read. An interruption fails the write.
  void write(const std::function<void()>& writer);

  /// Ends the current `wait`, or else the next. Safe from any thread.
  void wake();

  /// Whether a signal has asked the program to end.
  bool is_interrupted() const;

  /// Starts or stops catching another signal, such as SIGWINCH.
  void catch_signal(int signal);
  void release_signal(int signal);

  /// Whether that signal has come since this was last asked.
  bool take_signal(int signal);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

/// Does something later, on the loop, unless it is set again, cancelled or destroyed first.
class Timer {
 public:
  explicit Timer(Loop& loop) : loop_(loop) {}

  void set(Clock::duration delay, std::function<void()> action);
  void cancel() { timer_.reset(); }
  bool is_set() const { return timer_ != nullptr; }

 private:
  Loop& loop_;
  std::shared_ptr<void> timer_;  ///< Asio's.
};

/// Runs the work on a loop of its own, and asks it to stop on Ctrl-C. Gives false if it did so.
bool run_until_interrupted(const std::function<void(const std::stop_token&)>& work);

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
