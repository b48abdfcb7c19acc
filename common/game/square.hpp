#pragma once

#include <array>
#include <cassert>
#include <cstddef>
#include <optional>
#include <string_view>

namespace ttt {

/// One of the nine squares of a three-by-three board, numbered from TL (0) to BR (8).
class Square {
 public:
  constexpr explicit Square(std::size_t index) : index_(index) { assert(index < 9); }
  constexpr Square(int row, int col) : Square(static_cast<std::size_t>((3 * row) + col)) {
    assert(exists(row, col));
  }

  static constexpr bool exists(int row, int col) {
    return row >= 0 && row < 3 && col >= 0 && col < 3;
  }

  /// The square with this name, in any letter case and with any spaces around it.
  static std::optional<Square> named(std::string_view text);

  constexpr std::size_t index() const { return index_; }
  constexpr int row() const { return static_cast<int>(index_ / 3); }
  constexpr int col() const { return static_cast<int>(index_ % 3); }
  constexpr std::string_view name() const { return names.at(index_); }

  bool operator==(const Square&) const = default;

 private:
  static constexpr std::array<std::string_view, 9> names{"TL", "TC", "TR", "CL", "CC",
                                                         "CR", "BL", "BC", "BR"};
  std::size_t index_;
};

inline constexpr std::array all_squares{Square(0), Square(1), Square(2), Square(3), Square(4),
                                        Square(5), Square(6), Square(7), Square(8)};

inline constexpr std::string_view row_letters = "TCB";
inline constexpr std::string_view column_letters = "LCR";

/// Three squares in a row, column or diagonal.
using Line = std::array<Square, 3>;

inline constexpr std::array all_lines{
    Line{Square(0), Square(1), Square(2)}, Line{Square(3), Square(4), Square(5)},
    Line{Square(6), Square(7), Square(8)}, Line{Square(0), Square(3), Square(6)},
    Line{Square(1), Square(4), Square(7)}, Line{Square(2), Square(5), Square(8)},
    Line{Square(0), Square(4), Square(8)}, Line{Square(2), Square(4), Square(6)}};

/// A place on the whole grid of a game: one three-by-three board, or nine of them.
struct Cell {
  int row = 0;
  int col = 0;

  static constexpr Cell of(Square board, Square square) {
    return {.row = (3 * board.row()) + square.row(), .col = (3 * board.col()) + square.col()};
  }
  static constexpr Cell at(std::size_t index) { return of(Square(index / 9), Square(index % 9)); }

  /// The three-by-three board that holds this cell. A game with one board has only TL.
  constexpr Square board() const { return {row / 3, col / 3}; }
  constexpr Square square() const { return {row % 3, col % 3}; }

  /// Its place in a game's cells, which run board by board.
  constexpr std::size_t index() const { return (9 * board().index()) + square().index(); }

  bool operator==(const Cell&) const = default;
};

}  // namespace ttt
