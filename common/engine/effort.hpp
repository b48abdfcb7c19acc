#pragma once

#include <chrono>
#include <cstdint>
#include <limits>

namespace ttt::engine {

/// How hard to think about one position: until the first of these limits. Without a limit of
/// time, the answer does not depend on the machine's speed.
struct Effort {
  std::uint64_t positions = std::numeric_limits<std::uint64_t>::max();  ///< To look at.
  std::chrono::milliseconds time = std::chrono::hours(24);
  int depth = 81;  ///< Moves to look ahead.
};

}  // namespace ttt::engine
