// Positions and games of Ultimate for the engine's tests.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "common/engine/grid.hpp"
#include "common/engine/search.hpp"

namespace ttt::engine {

inline constexpr std::array both_tiebreaks{Tiebreak::draw, Tiebreak::majority};

/// X, free to play anywhere, with these cells and then empty ones.
inline Position x_to_move(std::string_view variant, std::string cells) {
  cells.resize(find_variant(variant)->cell_count(), no_mark);
  return {*find_variant(variant), cells, std::nullopt, Mark::X};
}

/// The truth, by trying everything: 1, 0 or -1 as the mover wins, draws or loses.
inline int solve(const Grid& grid) {
  if (grid.is_over()) {
    if (!grid.winner()) return 0;
    return grid.winner() == grid.mover() ? 1 : -1;
  }
  int best = -1;
  grid.for_each_move([&](Spot move) {
    if (best < 1) best = std::max(best, -solve(grid.after(move)));
  });
  return best;
}

/// A position from a random game that goes on, with at most so many squares left.
inline Grid random_grid(Tiebreak tiebreak, int squares_left, Random& random) {
  Grid grid(tiebreak);
  while (grid.squares_left() > squares_left) grid.play(random_among(grid.moves(), random));
  return grid.is_over() ? random_grid(tiebreak, squares_left, random) : grid;
}

}  // namespace ttt::engine
