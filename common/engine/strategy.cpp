#include "common/engine/strategy.hpp"

#include <array>

#include "common/engine/casual.hpp"
#include "common/engine/search.hpp"
#include "common/engine/solver.hpp"

namespace ttt::engine {
namespace {

class RandomComputer final : public Strategy {
 public:
  explicit RandomComputer(std::uint64_t seed) : random_(seed) {}

  Cell choose(const Position& position, const std::stop_token& /*stop*/) override {
    return random_among(position.legal(), random_);
  }

 private:
  Random random_;
};

class CasualComputer final : public Strategy {
 public:
  explicit CasualComputer(std::uint64_t seed) : random_(seed) {}

  Cell choose(const Position& position, const std::stop_token& /*stop*/) override {
    return casual_move(position, random_);
  }

 private:
  Random random_;
};

class BestComputer final : public Strategy {
 public:
  BestComputer(std::uint64_t seed, std::chrono::milliseconds move_time)
      : random_(seed), search_(seed), move_time_(move_time) {}

  Cell choose(const Position& position, const std::stop_token& stop) override {
    if (is_ultimate(position.variant())) {
      const Budget budget{.deadline = Budget::Clock::now() + move_time_, .stop = stop};
      return search_.choose(PackedPosition(position), budget).cell();
    }
    const std::vector<Square> moves = best_moves(Board(position.game().cells()), *position.turn());
    return Cell::at(random_among(moves, random_).index());
  }

 private:
  Random random_;
  Search search_;
  std::chrono::milliseconds move_time_;
};

}  // namespace

std::unique_ptr<Strategy> make_computer(Level level, std::uint64_t seed,
                                        std::chrono::milliseconds move_time) {
  if (level == Level::random) return std::make_unique<RandomComputer>(seed);
  if (level == Level::casual) return std::make_unique<CasualComputer>(seed);
  return std::make_unique<BestComputer>(seed, move_time);
}

}  // namespace ttt::engine
