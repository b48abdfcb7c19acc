#pragma once

#include "client/engine/random.hpp"
#include "common/protocol/state.hpp"

namespace ttt::client::engine {

/// The move of a player who looks no further than the reply, and sometimes not that far.
Cell casual_move(const protocol::State& state, Random& random);

}  // namespace ttt::client::engine
