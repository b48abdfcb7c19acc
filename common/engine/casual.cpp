#include "common/engine/casual.hpp"

#include <algorithm>
#include <vector>

namespace ttt::engine {
namespace {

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

bool wins_game(const Grid& grid, Spot move) {
  const Grid next = grid.after(move);
  return next.is_over() && next.winner() == grid.mover();
}

bool has_winning_move(const Grid& grid) {
  bool found = false;
  grid.for_each_move([&](Spot move) { found = found || wins_game(grid, move); });
  return found;
}

std::vector<Option> ultimate_options(const Grid& grid) {
  std::vector<Option> options;
  grid.for_each_move([&](Spot move) {
    const Bitboard winning = grid.winning_squares(grid.mover(), move.board);
    options.push_back({.cell = move.cell(),
                       .wins_game = wins_game(grid, move),
                       .blocks = !has_winning_move(grid.after(move)),
                       .wins_board = contains(winning, move.square)});
  });
  return options;
}

/// Keeps only the options with this quality, if any has it.
void prefer(std::vector<Option>& options, bool Option::* quality) {
  if (std::ranges::none_of(options, quality)) return;
  std::erase_if(options, [quality](const Option& option) { return !(option.*quality); });
}

Cell pick(std::vector<Option> options, double attention, Random& random) {
  std::bernoulli_distribution notices(attention);
  prefer(options, &Option::wins_game);
  if (notices(random)) prefer(options, &Option::blocks);
  if (notices(random)) prefer(options, &Option::wins_board);
  return random_among(options, random).cell;
}

}  // namespace

Cell casual_move(const Board& board, Mark mover, double attention, Random& random) {
  return pick(classic_options(board, mover), attention, random);
}

Cell casual_move(const Grid& grid, double attention, Random& random) {
  return pick(ultimate_options(grid), attention, random);
}

}  // namespace ttt::engine
