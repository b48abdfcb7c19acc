// Quick games to the end, by which the search judges a position. Each gives the winner, if any.
#pragma once

#include <optional>

#include "common/engine/packed_position.hpp"
#include "common/engine/random.hpp"

namespace ttt::engine {

/// Every legal move is as likely as any other.
std::optional<Mark> random_playout(PackedPosition position, Random& random);

/// Both sides follow a few rules of thumb, so that the result says more about the position.
std::optional<Mark> informed_playout(PackedPosition position, Random& random);

}  // namespace ttt::engine
