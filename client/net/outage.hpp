#pragma once

#include <algorithm>
#include <chrono>
#include <random>

#include "client/system/loop.hpp"

namespace ttt::client {

/// A run of lost connections with no steady connection between them, and how long to pause after
/// each.
class Outage {
 public:
  Clock::duration length() const { return Clock::now() - began_; }

  /// Twice as long each time, up to a limit. Jitter keeps the clients of a restarted server from
  /// all returning in the same instant.
  std::chrono::milliseconds next_pause() {
    const auto longest = std::exchange(backoff_, std::min(2 * backoff_, slowest_retry)).count();
    return std::chrono::milliseconds(std::uniform_int_distribution(longest / 2, longest)(jitter_));
  }

  int broken_connections = 0;  ///< How many were given up because the server broke the protocol.

 private:
  static constexpr std::chrono::milliseconds slowest_retry{2000};

  Clock::time_point began_ = Clock::now();
  std::chrono::milliseconds backoff_{100};
  std::minstd_rand jitter_{std::random_device()()};
};

}  // namespace ttt::client
