// How well the computer plays.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace ttt::engine {

enum class Level : std::uint8_t { random, casual, careful, best };

/// From the weakest to the strongest.
inline constexpr std::array all_levels{Level::random, Level::casual, Level::careful, Level::best};

constexpr std::string_view name_of(Level level) {
  constexpr std::array names{"random", "casual", "careful", "best"};
  return names.at(static_cast<std::size_t>(level));
}

constexpr std::optional<Level> level_named(std::string_view name) {
  for (const Level level : all_levels) {
    if (name_of(level) == name) return level;
  }
  return std::nullopt;
}

}  // namespace ttt::engine
