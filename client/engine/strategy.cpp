#include "client/engine/strategy.hpp"

#include <array>

#include "client/engine/casual.hpp"
#include "client/engine/search.hpp"
#include "client/engine/solver.hpp"

namespace ttt::client {
namespace {

class RandomComputer final : public Strategy {
 public:
  explicit RandomComputer(std::uint64_t seed) : random_(seed) {}

  Cell choose(const protocol::State& state, const std::stop_token& /*stop*/) override {
    return state.variant()->cell_named(engine::random_among(state.legal, random_)).value();
  }

 private:
  engine::Random random_;
};

class CasualComputer final : public Strategy {
 public:
  explicit CasualComputer(std::uint64_t seed) : random_(seed) {}

  Cell choose(const protocol::State& state, const std::stop_token& /*stop*/) override {
    return engine::casual_move(state, random_);
  }

 private:
  engine::Random random_;
};

class BestComputer final : public Strategy {
 public:
  BestComputer(std::uint64_t seed, std::chrono::milliseconds move_time)
      : random_(seed), search_(seed), move_time_(move_time) {}

  Cell choose(const protocol::State& state, const std::stop_token& stop) override {
    if (engine::is_ultimate(*state.variant())) {
      const engine::Budget budget{.deadline = engine::Budget::Clock::now() + move_time_,
                                  .stop = stop};
      return search_.choose(engine::Position(state), budget).cell();
    }
    const std::vector<Square> moves = best_moves(Board(state.board), *state.turn);
    return Cell::at(engine::random_among(moves, random_).index());
  }

 private:
  engine::Random random_;
  engine::Search search_;
  std::chrono::milliseconds move_time_;
};

}  // namespace

std::string_view name_of(Level level) {
  constexpr std::array names{"random", "casual", "best"};
  return names.at(static_cast<std::size_t>(level));
}

std::optional<Level> level_named(std::string_view name) {
  for (const Level level : {Level::random, Level::casual, Level::best}) {
    if (name_of(level) == name) return level;
  }
  return std::nullopt;
}

std::unique_ptr<Strategy> make_computer(Level level, std::uint64_t seed,
                                        std::chrono::milliseconds move_time) {
  if (level == Level::random) return std::make_unique<RandomComputer>(seed);
  if (level == Level::casual) return std::make_unique<CasualComputer>(seed);
  return std::make_unique<BestComputer>(seed, move_time);
}

}  // namespace ttt::client
