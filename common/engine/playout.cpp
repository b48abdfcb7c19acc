#include "common/engine/playout.hpp"

namespace ttt::engine {
namespace {

std::uint8_t random_member(Bitboard set, Random& random) {
  return members_of(set)[random_below(size_of(set), random)];
}

/// A board, with a chance in proportion to its empty squares.
std::uint8_t random_open_board(const PackedPosition& position, Random& random) {
  const auto boards = members_of(position.open_boards());
  const std::size_t move = random_below(position.move_count(), random);
  std::size_t passed = 0;
  std::size_t moves_so_far = 0;
  // Counting to the end, rather than stopping early, spares a branch that cannot be predicted.
  for (const std::uint8_t board : boards) {
    moves_so_far += size_of(position.empty_squares(board));
    passed += moves_so_far <= move ? 1 : 0;
  }
  return boards[passed];
}

Move random_move(const PackedPosition& position, Random& random) {
  const std::uint8_t board =
      position.is_free() ? random_open_board(position, random) : position.sent_to();
  return {board, random_member(position.empty_squares(board), random)};
}

/// The choices that are liked, or all of them if none is.
Bitboard prefer(Bitboard choices, Bitboard liked) {
  const Bitboard both = choices & liked;
  return both != 0 ? both : choices;
}

Bitboard avoid(Bitboard choices, Bitboard disliked) {
  return prefer(choices, without(all_nine, disliked));
}

Move informed_move(const PackedPosition& position, Random& random) {
  const Mark mover = position.mover();
  const Bitboard best_boards = prefer(position.open_boards(), position.threatened_boards(mover));
  const std::uint8_t board =
      position.is_free() ? random_member(best_boards, random) : position.sent_to();

  // Weightiest first. A square names the opponent's next board, and a closed one frees them.
  const Bitboard closed = without(all_nine, position.open_boards());
  Bitboard squares = position.empty_squares(board);
  squares = avoid(squares, closed | position.decisive_boards(opponent(mover)));
  squares = prefer(squares, position.winning_squares(mover, board));
  squares = prefer(squares, position.winning_squares(opponent(mover), board));
  return {board, random_member(squares, random)};
}

}  // namespace

std::optional<Mark> random_playout(PackedPosition position, Random& random) {
  while (!position.is_over()) position.play(random_move(position, random));
  return position.winner();
}

std::optional<Mark> informed_playout(PackedPosition position, Random& random) {
  while (!position.is_over()) {
    if (position.mover_can_win_by_line()) return position.mover();
    position.play(informed_move(position, random));
  }
  return position.winner();
}

}  // namespace ttt::engine
