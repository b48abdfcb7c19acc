#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "common/game/mark.hpp"
#include "common/game/refusal.hpp"
#include "common/game/result.hpp"
#include "common/game/square.hpp"

namespace ttt {

/// The position of one game, under one variant's rules. Turns and scores belong to Match.
class Game {
 public:
  virtual ~Game() = default;

  /// The cell that typed text stands for in this position.
  virtual std::variant<Cell, Refusal> read(std::string_view typed) const = 0;

  /// Marks a cell of the grid, if the rules allow it. The game must not have ended.
  virtual Refused play(Mark mark, Cell cell) = 0;

  /// The cells that `play` would accept, in the order of `cells()`.
  virtual std::vector<Cell> legal() const = 0;

  /// How the marks on the grid end the game, if they do.
  virtual std::optional<Result> result() const = 0;

  /// One character of `X O .` for each cell, at `Cell::index()`.
  virtual std::string cells() const = 0;

  /// Puts these marks on a new game's grid. By default it plays each of them, which suits any rules
  /// under which the order of moves does not matter.
  virtual void set_up(std::string_view marks, std::optional<Cell> /*last*/) {
    for (std::size_t index = 0; index < marks.size(); ++index) {
      if (marks[index] != no_mark) play(static_cast<Mark>(marks[index]), Cell::at(index));
    }
  }

  // A game with several boards answers these three for each of them.

  /// Who has won this board.
  virtual std::optional<Mark> holder(Square /*board*/) const { return std::nullopt; }

  /// Whether this board is neither won nor full.
  virtual bool is_open(Square /*board*/) const { return true; }

  /// The board that the next move must be in, if the mover has no choice.
  virtual std::optional<Square> forced_board() const { return std::nullopt; }

  /// Whether the next move may be in this board.
  bool is_playable(Square board) const {
    const auto forced = forced_board();
    return forced ? board == *forced : is_open(board);
  }

  std::optional<Mark> mark_at(Cell cell) const {
    const char mark = cells().at(cell.index());
    return mark == no_mark ? std::nullopt : std::optional(static_cast<Mark>(mark));
  }
};

}  // namespace ttt
