#include "client/engine/playout.hpp"

namespace ttt::client::engine {
namespace {

std::uint8_t random_member(Bitboard set, Random& random) {
  return members_of(set)[random_below(size_of(set), random)];
}

Move random_move(const Position& position, Random& random) {
  std::size_t index = random_below(position.move_count(), random);
  for (Bitboard boards = position.playable_boards();;) {
    const std::uint8_t board = members_of(boards).front();
    const auto squares = members_of(position.empty_squares(board));
    if (index < squares.size()) return {board, squares[index]};
    index -= squares.size();
    boards = without(boards, only(board));
  }
}

/// The choices that are liked, or all of them if none is.
Bitboard prefer(Bitboard choices, Bitboard liked) {
  const Bitboard both = choices & liked;
  return both != 0 ? both : choices;
}

Bitboard avoid(Bitboard choices, Bitboard disliked) {
  return prefer(choices, without(all_nine, disliked));
}

Move informed_move(const Position& position, Random& random) {
  const Mark mover = position.mover();
  const Bitboard boards = prefer(position.playable_boards(), position.threatened_boards(mover));
  const std::uint8_t board =
      size_of(boards) == 1 ? members_of(boards).front() : random_member(boards, random);

  // A square names the opponent's next board, and a closed board lets them choose any.
  const Bitboard closed = without(all_nine, position.open_boards());
  const Bitboard decisive = position.decisive_boards(opponent(mover));
  Bitboard squares = position.empty_squares(board);
  if (decisive != 0) squares = avoid(squares, decisive | closed);
  squares = prefer(squares, position.winning_squares(mover, board));
  squares = avoid(squares, closed);
  return {board, random_member(squares, random)};
}

}  // namespace

std::optional<Mark> random_playout(Position position, Random& random) {
  while (!position.is_over()) position.play(random_move(position, random));
  return position.winner();
}

std::optional<Mark> informed_playout(Position position, Random& random) {
  while (!position.is_over()) {
    if (position.mover_can_win_by_line()) return position.mover();
    position.play(informed_move(position, random));
  }
  return position.winner();
}

}  // namespace ttt::client::engine
