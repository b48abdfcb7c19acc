#include "client/engine/position.hpp"

#include "common/game/ultimate.hpp"

namespace ttt::client::engine {

Position::Position(const protocol::State& state)
    : mover_(*state.turn), majority_wins_(state.variant()->start == ultimate::start_majority) {
  for (const std::uint8_t board : members_of(all_nine)) {
    for (const std::uint8_t square : members_of(all_nine)) {
      const Move move{board, square};
      for (const Mark mark : both_marks) {
        if (state.board.at(move.cell().index()) == to_char(mark)) place(mark, move);
      }
    }
  }
  if (const auto last = state.variant()->cell_named(state.last.value_or(""))) {
    sent_to_ = static_cast<std::uint8_t>(last->square().index());
  }
}

std::optional<Mark> Position::winner() const {
  for (const Mark mark : both_marks) {
    if (has_line(sides_[mark].won)) return mark;
  }
  const std::size_t x_boards = size_of(sides_.x.won);
  const std::size_t o_boards = size_of(sides_.o.won);
  if (!majority_wins_ || x_boards == o_boards) return std::nullopt;
  return x_boards > o_boards ? Mark::X : Mark::O;
}

std::uint64_t perft(const Position& position, int depth) {
  if (depth == 1) return position.move_count();
  std::uint64_t count = 0;
  position.for_each_move([&](Move move) { count += perft(position.after(move), depth - 1); });
  return count;
}

}  // namespace ttt::client::engine
