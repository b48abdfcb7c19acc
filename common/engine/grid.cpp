#include "common/engine/grid.hpp"

#include "common/game/ultimate.hpp"

namespace ttt::engine {

std::optional<Tiebreak> tiebreak_of(const Variant& variant) {
  if (variant.start == ultimate::start) return Tiebreak::draw;
  if (variant.start == ultimate::start_majority) return Tiebreak::majority;
  return std::nullopt;
}

Grid::Grid(const Position& position)
    : Grid(tiebreak_of(position.variant()).value(), position.turn().value()) {
  for (const std::uint8_t board : members_of(all_nine)) {
    for (const std::uint8_t square : members_of(all_nine)) {
      const Spot spot{board, square};
      if (const auto mark = position.game().mark_at(spot.cell())) place(*mark, spot);
    }
  }
  if (const auto last = position.last()) send_to(static_cast<std::uint8_t>(last->square().index()));
}

std::uint64_t perft(const Grid& grid, int depth) {
  std::uint64_t count = 0;
  grid.for_each_move(
      [&](Spot move) { count += depth == 1 ? 1 : perft(grid.after(move), depth - 1); });
  return count;
}

}  // namespace ttt::engine
