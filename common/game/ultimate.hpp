#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "common/game/board.hpp"
#include "common/game/game.hpp"

namespace ttt::ultimate {

/// These differ only when every board is closed and nobody has a line: the first is then a draw,
/// and the second goes to whoever won more boards.
std::unique_ptr<Game> start();
std::unique_ptr<Game> start_majority();

/// "CC TL": the board, then the square.
std::string name_of(Cell cell);

/// One of the nine boards in a game's 81 cells.
Board small_board(std::string_view cells, Square board);

}  // namespace ttt::ultimate
