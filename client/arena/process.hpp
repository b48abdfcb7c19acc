#pragma once

#include <sys/types.h>

#include <string>

#include "common/system/descriptor.hpp"

namespace ttt::client {

/// A shell command with pipes for its three streams. Nothing that it starts outlives this object.
///
/// It runs under a keeper process, which adopts every descendant that tries to get away, and ends
/// them all when the command exits, when this object is destroyed, or when the thread that made it
/// dies, however it dies.
class Process {
 public:
  /// Throws std::system_error if no process can be made.
  explicit Process(const std::string& command);
  ~Process() { stop(); }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// Ends it if need be. Gives its exit status as a shell would: 128 + N after signal N.
  int stop();

  // None of these blocks.
  Descriptor input;
  Descriptor output;
  Descriptor errors;

 private:
  pid_t keeper_ = -1;
  int status_ = 0;
};

}  // namespace ttt::client
