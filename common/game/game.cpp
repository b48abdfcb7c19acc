#include "common/game/game.hpp"

namespace ttt {

void Game::set_up(std::string_view cells, std::optional<Cell> /*last*/) {
  for (std::size_t index = 0; index < cells.size(); ++index) {
    if (cells[index] != no_mark) play(static_cast<Mark>(cells[index]), Cell::at(index));
  }
}

std::optional<Mark> Game::mark_at(Cell cell) const {
  const char mark = cells().at(cell.index());
  return mark == no_mark ? std::nullopt : std::optional(static_cast<Mark>(mark));
}

bool Game::is_playable(Square board) const {
  const auto forced = forced_board();
  return forced ? board == *forced : is_open(board);
}

}  // namespace ttt
