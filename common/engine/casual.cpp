#include "common/engine/casual.hpp"

#include <algorithm>
#include <vector>

#include "common/engine/packed_position.hpp"
#include "common/game/board.hpp"

namespace ttt::engine {
namespace {

/// How often the player notices a threat, or a small board to be won.
constexpr double attention = 0.8;

/// A legal move, and what a casual player can see in it.
struct Option {
  Cell cell;
  bool wins_game = false;
  bool blocks = false;  ///< It keeps the opponent from a move that would win the game.
  bool wins_board = false;
};

Bitboard squares_of(const Board& board, Mark mark) {
  Bitboard squares = 0;
  for (const std::uint8_t square : members_of(all_nine)) {
    if (board.cells()[square] == to_char(mark)) squares |= only(square);
  }
  return squares;
}

std::vector<Option> classic_options(const Board& board, Mark mover) {
  const Bitboard mine = squares_of(board, mover);
  const Bitboard theirs = squares_of(board, opponent(mover));
  const Bitboard empty = without(all_nine, mine | theirs);
  const Bitboard threats = completing(theirs) & empty;
  std::vector<Option> options;
  for (const std::uint8_t square : members_of(empty)) {
    // Blocking one of two threats saves nothing, but it is what a person would do.
    options.push_back({.cell = Cell::at(square),
                       .wins_game = contains(completing(mine), square),
                       .blocks = contains(threats, square)});
  }
  return options;
}

bool wins_game(const PackedPosition& position, Move move) {
  const PackedPosition next = position.after(move);
  return next.is_over() && next.winner() == position.mover();
}

bool has_winning_move(const PackedPosition& position) {
  bool found = false;
  position.for_each_move([&](Move move) { found = found || wins_game(position, move); });
  return found;
}

std::vector<Option> ultimate_options(const PackedPosition& position) {
  std::vector<Option> options;
  position.for_each_move([&](Move move) {
    const Bitboard winning = position.winning_squares(position.mover(), move.board);
    options.push_back({.cell = move.cell(),
                       .wins_game = wins_game(position, move),
                       .blocks = !has_winning_move(position.after(move)),
                       .wins_board = contains(winning, move.square)});
  });
  return options;
}

/// Keeps only the options with this quality, if any has it.
void prefer(std::vector<Option>& options, bool Option::* quality) {
  if (std::ranges::none_of(options, quality)) return;
  std::erase_if(options, [quality](const Option& option) { return !(option.*quality); });
}

}  // namespace

Cell casual_move(const Position& position, Random& random) {
  std::vector<Option> options =
      is_ultimate(position.variant())
          ? ultimate_options(PackedPosition(position))
          : classic_options(Board(position.game().cells()), *position.turn());
  std::bernoulli_distribution notices(attention);
  prefer(options, &Option::wins_game);
  if (notices(random)) prefer(options, &Option::blocks);
  if (notices(random)) prefer(options, &Option::wins_board);
  return random_among(options, random).cell;
}

}  // namespace ttt::engine
