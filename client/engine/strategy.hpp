#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string_view>

#include "common/protocol/state.hpp"

namespace ttt::client {

/// Something that chooses moves: a level of the computer, or somebody's bot program.
class Strategy {
 public:
  virtual ~Strategy() = default;

  /// A legal move for the side whose turn it is. The state is `playing`, in a known variant.
  /// Once `stop` is requested the answer no longer matters, and comes at once.
  virtual Cell choose(const protocol::State& state, const std::stop_token& stop) = 0;
};

enum class Level : std::uint8_t { random, casual, best };

std::string_view name_of(Level level);
std::optional<Level> level_named(std::string_view name);

/// The computer at this level, for any variant and any number of games.
std::unique_ptr<Strategy> make_computer(Level level, std::uint64_t seed,
                                        std::chrono::milliseconds move_time);

}  // namespace ttt::client
