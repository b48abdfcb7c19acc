#include "common/engine/strategy.hpp"

#include <algorithm>
#include <vector>

#include "common/engine/search.hpp"
#include "common/engine/solver.hpp"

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

/// The move of a player who looks no further than the reply. It always takes a win, and notices a
/// threat, or a small board to be won, with the probability `attention`.
Cell casual_move(std::vector<Option> options, double attention, Random& random) {
  std::bernoulli_distribution notices(attention);
  prefer(options, &Option::wins_game);
  if (notices(random)) prefer(options, &Option::blocks);
  if (notices(random)) prefer(options, &Option::wins_board);
  return random_among(options, random).cell;
}

/// How often `casual` notices a threat, or a small board to be won.
constexpr double casual_attention = 0.8;

/// In Ultimate, `careful` sees its move and the reply, and judges them only roughly.
constexpr Effort careful_effort{.depth = 2};
constexpr int careful_whim = unit;

/// Enough to vary the games of `best` among moves that are nearly equal.
constexpr int best_whim = unit / 32;

class Computer final : public Strategy {
 public:
  Computer(Level level, std::uint64_t seed, const Effort& best_effort)
      : level_(level),
        effort_(level == Level::best ? best_effort : careful_effort),
        random_(seed),
        search_(seed, level == Level::best ? best_whim : careful_whim) {}

  Cell choose(const Position& position, const std::stop_token& stop) override {
    const std::vector<Cell> legal = position.legal();
    if (level_ != Level::random && legal.size() > 1) {
      if (position.variant().is_classic()) return classic_move(position);
      if (tiebreak_of(position.variant())) return ultimate_move(Grid(position), stop);
    }
    return random_among(legal, random_);
  }

 private:
  Cell classic_move(const Position& position) {
    const Board board(position.game().cells());
    const Mark mover = *position.turn();
    if (level_ == Level::best) {
      return Cell::at(random_among(best_moves(board, mover), random_).index());
    }
    // `careful` misses no win or threat, but it does not see a fork coming.
    const double attention = level_ == Level::careful ? 1.0 : casual_attention;
    return casual_move(classic_options(board, mover), attention, random_);
  }

  Cell ultimate_move(const Grid& grid, const std::stop_token& stop) {
    if (level_ == Level::casual) {
      return casual_move(ultimate_options(grid), casual_attention, random_);
    }
    return search_.run(grid, effort_, stop).move.cell();
  }

  Level level_;
  Effort effort_;
  Random random_;
  Search search_;
};

}  // namespace

std::unique_ptr<Strategy> make_computer(Level level, std::uint64_t seed,
                                        std::chrono::milliseconds move_time) {
  return std::make_unique<Computer>(level, seed, Effort{.time = move_time});
}

std::unique_ptr<Strategy> make_repeatable_computer(Level level, std::uint64_t seed,
                                                   std::chrono::milliseconds move_time) {
  constexpr std::uint64_t positions_per_ms = 5000;
  const auto positions = positions_per_ms * static_cast<std::uint64_t>(move_time.count());
  return std::make_unique<Computer>(level, seed, Effort{.positions = positions});
}

}  // namespace ttt::engine
