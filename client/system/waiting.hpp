// Waiting, without spinning, for a descriptor, a signal or another thread.
#pragma once

#include <chrono>
#include <csignal>
#include <functional>
#include <initializer_list>
#include <optional>
#include <stop_token>
#include <utility>
#include <vector>

#include "client/system/loop.hpp"
#include "common/system/descriptor.hpp"

namespace ttt::client {

/// Waits until a descriptor can be read, or until the deadline. Negative ones are skipped.
void wait_for(std::initializer_list<int> descriptors,
              std::optional<Clock::time_point> deadline = {});

/// Whether a read would return at once.
bool is_readable(int descriptor);

/// Something that one thread rings, and another waits for along with its descriptors.
class Bell {
 public:
  Bell();
  int descriptor() const { return pipe_.reader.get(); }

  /// Safe in a signal handler.
  void ring(char note = 0) const;

  /// Takes back the notes rung so far.
  std::string silence() const { return read_some(descriptor()); }

 private:
  Pipe pipe_;
};

/// While it lives, signals arrive as notes on a bell instead of ending the program.
/// There may be only one at a time.
class Signals {
 public:
  /// Catches those that ask the program to end, and any others that are given.
  explicit Signals(std::initializer_list<int> others = {});
  ~Signals();
  Signals(const Signals&) = delete;
  Signals& operator=(const Signals&) = delete;

  static bool asks_to_end(int signal);

  int descriptor() const { return bell_.descriptor(); }
  std::vector<int> take() const;

 private:
  Bell bell_;
  std::vector<std::pair<int, struct sigaction>> replaced_;
};

}  // namespace ttt::client
