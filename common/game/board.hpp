#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "common/game/mark.hpp"
#include "common/game/player.hpp"
#include "common/game/square.hpp"

namespace ttt {

/// Three by three squares. It knows marks and lines; whose turn it is belongs to Match.
class Board {
 public:
  Board() { cells_.fill(no_mark); }

  /// The board with these nine cells, as `cells()` gives them.
  explicit Board(std::string_view cells);

  /// Marks the named square. A bad name or a taken square changes nothing and gives false.
  bool try_move(const Player& player, std::string_view square);

  /// Whether this square exists and is empty.
  bool is_legal_move(int row, int col) const;

  /// Marks an empty square.
  void place_marker(Square square, Mark mark);

  std::optional<Line> line_of(Mark mark) const;
  std::optional<Mark> winner() const;
  bool win_by_player(const Player& player) const { return line_of(player.mark()).has_value(); }
  bool is_full() const { return cells().find(no_mark) == std::string_view::npos; }
  bool is_draw() const { return is_full() && !winner(); }

  /// Nine characters of `X O .`, from TL to BR.
  std::string_view cells() const { return {cells_.data(), cells_.size()}; }

 private:
  std::array<char, 9> cells_{};
};

}  // namespace ttt
