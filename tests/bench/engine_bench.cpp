#include <benchmark/benchmark.h>

#include <array>
#include <chrono>
#include <cstdint>
#include <numbers>

#include "common/engine/playout.hpp"
#include "common/engine/search.hpp"

namespace ttt::engine {
namespace {

PackedPosition empty_board() { return PackedPosition(Position(Match(*find_variant("ultimate")))); }

void engine_perft(benchmark::State& state) {
  // Published by toanth/motors.
  constexpr std::array<std::uint64_t, 8> published{81,      720,       6'336,      55'080,
                                                   473'256, 4'020'960, 33'782'544, 281'067'408};
  const PackedPosition start = empty_board();
  for ([[maybe_unused]] const auto iteration : state) {
    for (int depth = 1; depth <= std::ssize(published); ++depth) {
      if (perft(start, depth) != published.at(depth - 1)) {
        state.SkipWithError("a count differs from the published one");
        return;
      }
    }
  }
}
BENCHMARK(engine_perft)->Unit(benchmark::kMillisecond);

void engine_playouts(benchmark::State& state) {
  const PackedPosition start = empty_board();
  Random random(1);
  for ([[maybe_unused]] const auto iteration : state) {
    benchmark::DoNotOptimize(random_playout(start, random));
  }
  state.SetItemsProcessed(state.iterations());
}
BENCHMARK(engine_playouts);

/// Plain UCT, with the exploration constant of UCB1 itself.
constexpr SearchOptions textbook_uct{.exploration = std::numbers::sqrt2_v<float>,
                                     .visits_to_expand = 1,
                                     .proves = false,
                                     .reuses_tree = false,
                                     .informed_playouts = false};

/// The winner of a game between the engine at 100 ms a move and textbook UCT at 20,000 playouts.
std::optional<Mark> play_against_textbook(Mark engine_mark, Random& seeds) {
  Search engine(seeds());
  Search textbook(seeds(), textbook_uct);
  PackedPosition position = empty_board();
  while (!position.is_over()) {
    const auto deadline = Budget::Clock::now() + std::chrono::milliseconds(100);
    position.play(position.mover() == engine_mark
                      ? engine.choose(position, {.deadline = deadline})
                      : textbook.choose(position, {.playouts = 20'000}));
  }
  return position.winner();
}

void engine_strength(benchmark::State& state) {
  Random seeds(1);
  Mark engine_mark = Mark::X;
  double wins = 0;
  double draws = 0;
  double losses = 0;
  for ([[maybe_unused]] const auto game : state) {
    const auto winner = play_against_textbook(engine_mark, seeds);
    if (!winner) {
      ++draws;
    } else if (winner == engine_mark) {
      ++wins;
    } else {
      ++losses;
    }
    engine_mark = opponent(engine_mark);
  }
  state.counters["wins"] = wins;
  state.counters["draws"] = draws;
  state.counters["losses"] = losses;
  state.counters["score"] = 100 * (wins + draws / 2) / (wins + draws + losses);
}
BENCHMARK(engine_strength)->Iterations(100)->Unit(benchmark::kSecond);

}  // namespace
}  // namespace ttt::engine
