#pragma once

#include <chrono>
#include <cstdint>
#include <limits>
#include <stop_token>

namespace ttt::engine {

/// How long a search may go on: until the first of these limits.
struct Budget {
  using Clock = std::chrono::steady_clock;

  Clock::time_point deadline = Clock::time_point::max();
  std::uint64_t playouts = std::numeric_limits<std::uint64_t>::max();
  std::stop_token stop;

  bool is_out_of_time() const { return stop.stop_requested() || Clock::now() >= deadline; }
};

}  // namespace ttt::engine
