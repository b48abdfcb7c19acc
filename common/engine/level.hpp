// How well the computer plays, and how hard it thinks.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace ttt::engine {

enum class Level : std::uint8_t { random, casual, careful, best };

/// From the weakest to the strongest.
inline constexpr std::array all_levels{Level::random, Level::casual, Level::careful, Level::best};

inline constexpr std::array level_names{"random", "casual", "careful", "best"};

constexpr std::string_view name_of(Level level) {
  return level_names.at(static_cast<std::size_t>(level));
}

/// What the computer is called as a player: "Computer/best".
inline std::string player_name_of(Level level) {
  return std::string("Computer/").append(name_of(level));
}

constexpr std::optional<Level> level_named(std::string_view name) {
  for (const Level level : all_levels) {
    if (name_of(level) == name) return level;
  }
  return std::nullopt;
}

/// How hard to think about one position: until the first of these limits. Without a limit of
/// time, the answer does not depend on the machine's speed.
struct Effort {
  std::uint64_t positions = std::numeric_limits<std::uint64_t>::max();  ///< To look at.
  std::chrono::milliseconds time = std::chrono::hours(24);
  int depth = 81;  ///< Moves to look ahead.

  /// The positions for a survey's second search, before and after each mistake that it has found.
  std::uint64_t second_look = 0;
};

}  // namespace ttt::engine
