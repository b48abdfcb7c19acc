// Classic tic-tac-toe, solved by search.
#pragma once

#include <cstdint>
#include <vector>

#include "common/game/board.hpp"

namespace ttt::engine {

/// What a move leads to for the side that makes it, when both then play perfectly.
enum class Outcome : std::int8_t { loss = -1, draw = 0, win = 1 };

/// The outcome of `mover` marking this empty square, on a board where the game goes on.
Outcome outcome_of(const Board& board, Mark mover, Square square);

/// The moves with the best outcome: the quickest wins, or the draws, or the slowest losses.
std::vector<Square> best_moves(const Board& board, Mark mover);

}  // namespace ttt::engine
