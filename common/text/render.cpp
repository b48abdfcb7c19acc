#include "common/text/render.hpp"

#include <fmt/core.h>

#include <ostream>

#include "common/game/ultimate.hpp"

namespace ttt {
namespace {

/// Appends " X | O |   ".
void append_row(std::string& text, const Board& board, int row) {
  for (int col = 0; col < 3; ++col) {
    const char cell = board.cells()[Square(row, col).index()];
    text += {' ', cell == no_mark ? ' ' : cell, ' ', '|'};
  }
  text.pop_back();
}

std::string render_letters(const Board& board) {
  std::string text;
  text.reserve(96);  // The server renders a board for every move.
  text += "   L   C   R\n";
  for (int row = 0; row < 3; ++row) {
    if (row > 0) text += "  ---+---+---\n";
    text += {row_letters[row], ' '};
    append_row(text, board, row);
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string render_grid(const Board& board) {
  std::string text;
  for (int row = 0; row < 3; ++row) {
    if (row > 0) text += "---|---|---\n";
    append_row(text, board, row);
    text += '\n';
  }
  return text;
}

/// "Boards won by X: TL, CC", and the like, for the boards that are closed.
std::string list_closed_boards(std::string_view cells) {
  ByMark<std::string> won;
  std::string drawn;
  for (const Square name : all_squares) {
    const Board board = ultimate::small_board(cells, name);
    const auto winner = board.winner();
    if (!winner && !board.is_full()) continue;
    std::string& list = winner ? won[*winner] : drawn;
    list.append(list.empty() ? "" : ", ").append(name.name());
  }
  std::string text;
  for (const Mark mark : both_marks) {
    if (!won[mark].empty()) text += fmt::format("Boards won by {}: {}\n", name_of(mark), won[mark]);
  }
  return drawn.empty() ? text : fmt::format("{}Boards drawn: {}\n", text, drawn);
}

std::string render_ultimate(std::string_view cells, Style style) {
  std::string text = style == Style::letters
                         ? "       L       C       R\n     L C R   L C R   L C R\n"
                         : "     0 1 2   3 4 5   6 7 8\n";
  for (int row = 0; row < 9; ++row) {
    if (row == 3 || row == 6) text += "    -------+-------+-------\n";
    if (style == Style::letters) {
      text += {row % 3 == 1 ? row_letters[row / 3] : ' ', ' ', row_letters[row % 3], ' '};
    } else {
      text += fmt::format("  {} ", row);
    }
    for (int col = 0; col < 9; ++col) {
      if (col == 3 || col == 6) text += " |";
      text += {' ', cells[Cell{.row = row, .col = col}.index()]};
    }
    text += '\n';
  }
  return text + list_closed_boards(cells);
}

}  // namespace

std::string render(const Board& board, Style style) {
  return style == Style::letters ? render_letters(board) : render_grid(board);
}

std::string render(std::string_view cells, Style style) {
  return cells.size() == all_squares.size() ? render(Board(cells), style)
                                            : render_ultimate(cells, style);
}

std::ostream& operator<<(std::ostream& out, const Board& board) {
  return out << render(board, Style::letters);
}

}  // namespace ttt
