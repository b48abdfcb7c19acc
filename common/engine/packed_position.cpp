#include "common/engine/packed_position.hpp"

#include "common/game/ultimate.hpp"

namespace ttt::engine {

PackedPosition::PackedPosition(const Position& position)
    : mover_(*position.turn()),
      majority_wins_(position.variant().start == ultimate::start_majority) {
  const std::string cells = position.game().cells();
  for (const std::uint8_t board : members_of(all_nine)) {
    for (const std::uint8_t square : members_of(all_nine)) {
      const Move move{board, square};
      for (const Mark mark : both_marks) {
        if (cells.at(move.cell().index()) == to_char(mark)) place(mark, move);
      }
    }
  }
  if (const auto last = position.last()) {
    sent_to_ = static_cast<std::uint8_t>(last->square().index());
  }
}

std::optional<Mark> PackedPosition::winner() const {
  for (const Mark mark : both_marks) {
    if (has_line(sides_[mark].won)) return mark;
  }
  const std::size_t x_boards = size_of(sides_.x.won);
  const std::size_t o_boards = size_of(sides_.o.won);
  if (!majority_wins_ || x_boards == o_boards) return std::nullopt;
  return x_boards > o_boards ? Mark::X : Mark::O;
}

std::uint64_t perft(const PackedPosition& position, int depth) {
  if (depth == 1) return position.move_count();
  std::uint64_t count = 0;
  position.for_each_move([&](Move move) { count += perft(position.after(move), depth - 1); });
  return count;
}

}  // namespace ttt::engine
