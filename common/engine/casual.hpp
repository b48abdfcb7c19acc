#pragma once

#include "common/engine/random.hpp"
#include "common/game/position.hpp"

namespace ttt::engine {

/// The move of a player who looks no further than the reply, and sometimes not that far.
Cell casual_move(const Position& position, Random& random);

}  // namespace ttt::engine
