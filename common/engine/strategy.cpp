#include "common/engine/strategy.hpp"

#include <vector>

#include "common/engine/casual.hpp"
#include "common/engine/search.hpp"
#include "common/engine/solver.hpp"

namespace ttt::engine {
namespace {

/// How often `casual` notices a threat, or a small board to be won.
constexpr double casual_attention = 0.8;

/// In Ultimate, `careful` sees its move and the reply, and judges them only roughly.
constexpr Effort careful_effort{.depth = 2};
constexpr int careful_whim = unit;

/// Enough to vary the games of `best` among moves that are nearly equal.
constexpr int best_whim = unit / 32;

class Computer final : public Strategy {
 public:
  Computer(Level level, std::uint64_t seed, std::chrono::milliseconds move_time)
      : level_(level),
        effort_(level == Level::best ? Effort{.time = move_time} : careful_effort),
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
    if (level_ == Level::casual) return casual_move(board, mover, casual_attention, random_);
    // `careful` misses no win or threat, but it does not see a fork coming.
    if (level_ == Level::careful) return casual_move(board, mover, 1.0, random_);
    return Cell::at(random_among(best_moves(board, mover), random_).index());
  }

  Cell ultimate_move(const Grid& grid, const std::stop_token& stop) {
    if (level_ == Level::casual) return casual_move(grid, casual_attention, random_);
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
  return std::make_unique<Computer>(level, seed, move_time);
}

}  // namespace ttt::engine
