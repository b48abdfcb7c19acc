#include "common/game/board.hpp"

#include <algorithm>
#include <cassert>

namespace ttt {

Board::Board(std::string_view cells) {
  assert(cells.size() == cells_.size());
  cells.copy(cells_.data(), cells_.size());
}

bool Board::try_move(const Player& player, std::string_view square) {
  const auto named = Square::named(square);
  if (!named || !is_legal_move(named->row(), named->col())) return false;
  place_marker(*named, player.mark());
  return true;
}

bool Board::is_legal_move(int row, int col) const {
  return Square::exists(row, col) && cells_[Square(row, col).index()] == no_mark;
}

void Board::place_marker(Square square, Mark mark) {
  assert(is_legal_move(square.row(), square.col()));
  cells_[square.index()] = to_char(mark);
}

std::optional<Line> Board::line_of(Mark mark) const {
  const auto is_marked = [&](Square square) { return cells_[square.index()] == to_char(mark); };
  for (const Line& line : all_lines) {
    if (std::ranges::all_of(line, is_marked)) return line;
  }
  return std::nullopt;
}

std::optional<Mark> Board::winner() const {
  for (const Mark mark : both_marks) {
    if (line_of(mark)) return mark;
  }
  return std::nullopt;
}

}  // namespace ttt
