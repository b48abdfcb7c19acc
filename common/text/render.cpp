#include "common/text/render.hpp"

#include <fmt/format.h>
#include <qrencode.h>

#include <cerrno>
#include <cstdlib>
#include <memory>
#include <ostream>
#include <system_error>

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

/// The server renders a board for every move, so this fills in a picture and builds none.
std::string render_letters(const Board& board) {
  std::string text =
      "   L   C   R\n"
      "T    |   |  \n"
      "  ---+---+---\n"
      "C    |   |  \n"
      "  ---+---+---\n"
      "B    |   |  \n";
  constexpr std::size_t top_left = 16;
  constexpr std::size_t to_next_row = 27;
  constexpr std::size_t to_next_column = 4;
  for (std::size_t square = 9; square-- > 0;) {  // Backwards, since erasing moves what follows.
    const std::size_t place = top_left + to_next_row * (square / 3) + to_next_column * (square % 3);
    if (const char mark = board.cells()[square]; mark != no_mark) {
      text[place] = mark;
    } else if (square % 3 == 2) {
      text.erase(place - 1, 2);  // No line ends with spaces.
    }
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
std::string list_closed_boards(const Game& game) {
  ByMark<std::string> won;
  std::string drawn;
  for (const Square name : all_squares) {
    if (game.is_open(name)) continue;
    const auto winner = game.holder(name);
    std::string& list = winner ? won[*winner] : drawn;
    list.append(list.empty() ? "" : ", ").append(name.name());
  }
  std::string text;
  for (const Mark mark : both_marks) {
    if (!won[mark].empty()) text += fmt::format("Boards won by {}: {}\n", name_of(mark), won[mark]);
  }
  return drawn.empty() ? text : fmt::format("{}Boards drawn: {}\n", text, drawn);
}

std::string render_nine_boards(const Game& game, Style style) {
  const std::string cells = game.cells();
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
  return text + list_closed_boards(game);
}

}  // namespace

std::string render(const Board& board, Style style) {
  return style == Style::letters ? render_letters(board) : render_grid(board);
}

std::string render(const Position& position, Style style) {
  return position.variant().has_one_board() ? render(Board(position.game().cells()), style)
                                            : render_nine_boards(position.game(), style);
}

std::ostream& operator<<(std::ostream& out, const Board& board) {
  return out << render(board, Style::letters);
}

std::vector<std::string> qr_squares(const std::string& text) {
  // A screen is never torn or dirty, so the least error correction will do, and gives a small code.
  const std::unique_ptr<QRcode, decltype(&QRcode_free)> code(
      QRcode_encodeString(text.c_str(), 0, QR_ECLEVEL_L, QR_MODE_8, 1), &QRcode_free);
  if (!code) throw std::system_error(errno, std::generic_category(), "Cannot make a QR code");

  std::vector<std::string> rows(code->width);
  for (int at = 0; at < code->width * code->width; ++at) {
    rows[at / code->width] += (code->data[at] & 1) != 0 ? '#' : '.';
  }
  return rows;
}

std::vector<std::vector<QrBlock>> qr_rows(const std::string& text) {
  const std::vector<std::string> squares = qr_squares(text);
  const int width = static_cast<int>(squares.size());
  const auto is_black = [&](int x, int y) {
    return x >= 0 && x < width && y >= 0 && y < width && squares[y][x] == '#';
  };
  constexpr int margin = 2;  // Half of the standard's, so that an invitation fits 24 rows.
  std::vector<std::vector<QrBlock>> rows;
  for (int y = -margin; y < width + margin; y += 2) {
    std::vector<QrBlock>& row = rows.emplace_back();
    for (int x = -margin; x < width + margin; ++x) {
      const bool top = is_black(x, y);
      row.push_back({.glyph = top == is_black(x, y + 1) ? " " : "▄", .reverse = top});
    }
  }
  return rows;
}

std::string_view black_on_white() {
  // A terminal that says it has direct colour needs no palette. In any other, the colours come from
  // the palette's far end, since themes redefine the first 22. Pure black would be rounded to 16.
  const char* kind = std::getenv("COLORTERM");
  const std::string_view colours = kind ? kind : "";
  return colours == "truecolor" || colours == "24bit" ? "\x1b[38;2;8;8;8;48;2;255;255;255m"
                                                      : "\x1b[38;5;232;48;5;231m";
}

std::string qr_lines(const std::string& text) {
  std::string lines;
  for (const std::vector<QrBlock>& row : qr_rows(text)) {
    lines += black_on_white();
    for (const auto [glyph, reverse] : row) {
      lines += reverse ? fmt::format("\x1b[7m{}\x1b[27m", glyph) : std::string(glyph);
    }
    lines += "\x1b[0m\n";
  }
  return lines;
}

}  // namespace ttt
