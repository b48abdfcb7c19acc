// The moves of a player who looks no further than the reply. It always takes a win, and notices a
// threat, or a small board to be won, with the probability `attention`.
#pragma once

#include "common/engine/grid.hpp"
#include "common/engine/random.hpp"
#include "common/game/board.hpp"

namespace ttt::engine {

Cell casual_move(const Board& board, Mark mover, double attention, Random& random);
Cell casual_move(const Grid& grid, double attention, Random& random);

}  // namespace ttt::engine
