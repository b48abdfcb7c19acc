#pragma once

#include <sys/types.h>

#include <chrono>
#include <stop_token>
#include <string>

#include "common/system/os.hpp"

namespace ttt::client {

/// A shell command with pipes for its three streams. Nothing that it starts outlives this object.
///
/// The command runs under a keeper: a process that inherits all its orphaned descendants. The
/// keeper kills them when the command exits, when this object is destroyed, or when this program
/// dies, even by SIGKILL.
class Process {
 public:
  /// Throws std::system_error if no process can be made.
  explicit Process(const std::string& command);
  ~Process() { stop(); }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// Ends it if need be. Gives its exit status as a shell would: 128 + N after signal N.
  int stop();

  /// Waits until `output` or `errors` can be read, or until the deadline or a stop.
  void await_output(std::chrono::steady_clock::time_point deadline,
                    const std::stop_token& stop) const;

  /// What the stream holds now, which may be nothing. Closes it at its end.
  static std::string read_from(Descriptor& stream);

  bool has_unread_input() const;

  // None of these blocks.
  Descriptor input;
  Descriptor output;
  Descriptor errors;

 private:
  pid_t keeper_ = -1;
  int status_ = 0;
};

}  // namespace ttt::client
