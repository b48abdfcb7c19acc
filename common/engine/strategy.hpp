#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <stop_token>

#include "common/engine/level.hpp"
#include "common/game/position.hpp"

namespace ttt::engine {

/// Something that chooses moves: a level of the computer, or somebody's bot program.
class Strategy {
 public:
  virtual ~Strategy() = default;

  /// A legal move for the side whose turn it is. The game must be in play.
  /// Once `stop` is requested the answer no longer matters, and comes at once.
  virtual Cell choose(const Position& position, const std::stop_token& stop) = 0;
};

/// The computer at this level, for any positions in any order. Only `best` uses the time, and it
/// takes up to 4 MiB. In a variant that the engine does not know, every level plays at random.
std::unique_ptr<Strategy> make_computer(Level level, std::uint64_t seed,
                                        std::chrono::milliseconds move_time);

/// The same, but `best` looks at as many positions as a slow machine does in that time, so that its
/// moves follow from the seed alone.
std::unique_ptr<Strategy> make_repeatable_computer(Level level, std::uint64_t seed,
                                                   std::chrono::milliseconds move_time);

}  // namespace ttt::engine
