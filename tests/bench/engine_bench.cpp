#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <ctime>
#include <vector>

#include "common/engine/review.hpp"
#include "common/engine/search.hpp"
#include "common/engine/strategy.hpp"
#include "tests/common/engine/contradictions.hpp"

namespace ttt::engine {
namespace {

using namespace std::chrono_literals;

void engine_perft(benchmark::State& state) {
  // Published by toanth/motors.
  constexpr std::array<std::uint64_t, 8> published{81,      720,       6'336,      55'080,
                                                   473'256, 4'020'960, 33'782'544, 281'067'408};
  for ([[maybe_unused]] const auto iteration : state) {
    for (int depth = 1; depth <= std::ssize(published); ++depth) {
      if (perft(Grid(Tiebreak::draw), depth) != published.at(depth - 1)) {
        state.SkipWithError("a count differs from the published one");
        return;
      }
    }
  }
}
BENCHMARK(engine_perft)->Unit(benchmark::kMillisecond);

void engine_positions(benchmark::State& state) {
  std::uint64_t positions = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    Search search(1);
    search.run(Grid(Tiebreak::draw), {.positions = 1'000'000});
    positions += search.positions_seen();
  }
  state.SetItemsProcessed(static_cast<std::int64_t>(positions));
}
BENCHMARK(engine_positions)->Unit(benchmark::kMillisecond);

/// A yardstick that does not depend on the engine or the machine: Monte Carlo tree search with
/// UCB1, and 20,000 random playouts a move.
class TextbookUct final : public Strategy {
 public:
  Cell choose(const Position& position, const std::stop_token& /*stop*/) override {
    const Grid grid(position);
    Node root;
    while (root.visits < 20'000) explore(root, grid);
    return std::ranges::max_element(root.children, {}, &Node::visits)->move.cell();
  }

 private:
  struct Node {
    Spot move;
    double visits = 0;
    double points = 0;  ///< For the side that made the move.
    std::vector<Node> children;
  };

  std::optional<Mark> explore(Node& node, const Grid& grid) {
    std::optional<Mark> winner;
    if (node.visits == 0 || grid.is_over()) {
      winner = play_out(grid);
    } else {
      if (node.children.empty()) {
        grid.for_each_move([&](Spot move) { node.children.push_back({.move = move}); });
      }
      const double doubt = 2 * std::log(node.visits);
      Node& child = *std::ranges::max_element(node.children, {}, [doubt](const Node& next) {
        if (next.visits == 0) return HUGE_VAL;
        return (next.points / next.visits) + std::sqrt(doubt / next.visits);
      });
      winner = explore(child, grid.after(child.move));
    }
    ++node.visits;
    if (winner != grid.mover()) node.points += winner ? 1 : 0.5;
    return winner;
  }

  std::optional<Mark> play_out(Grid grid) {
    while (!grid.is_over()) {
      moves_.clear();
      grid.for_each_move([this](Spot move) { moves_.push_back(move); });
      grid.play(random_among(moves_, random_));
    }
    return grid.winner();
  }

  Random random_;
  std::vector<Spot> moves_;
};

void play_out_game(Match& match, Strategy& x, Strategy& o) {
  while (match.status() == Status::playing) {
    match.play(match.turn(), (match.turn() == Mark::X ? x : o).choose(Position(match), {}));
  }
}

/// Plays a game for each iteration, with the two opening by turns. Reports the player's score in
/// percent, and the margin of its 95% confidence interval.
void play_series(benchmark::State& state, const char* variant, Strategy& player, Strategy& rival) {
  Match match(*find_variant(variant), First::alternate);
  for ([[maybe_unused]] const auto game : state) {
    play_out_game(match, player, rival);
    for (const Mark mark : both_marks) match.answer(mark, true);
  }
  const auto games = static_cast<double>(state.iterations());
  const auto wins = static_cast<double>(match.score().wins.x);
  const auto draws = static_cast<double>(match.score().draws);
  const double mean = (wins + (draws / 2)) / games;
  const double variance = ((wins + (draws / 4)) / games) - (mean * mean);
  state.counters = {{"wins", wins},
                    {"draws", draws},
                    {"losses", games - wins - draws},
                    {"score", 100 * mean},
                    {"margin", 196 * std::sqrt(variance / (games - 1))}};
}

void engine_strength(benchmark::State& state) {
  TextbookUct textbook;
  play_series(state, "ultimate", *make_computer(Level::best, 1, 100ms), textbook);
}
BENCHMARK(engine_strength)->Iterations(50)->Unit(benchmark::kSecond);

/// A level against the one below it. `best` has only 2 ms a move.
void engine_ladder(benchmark::State& state, const char* variant) {
  const Level level = all_levels.at(state.range());
  const Level below = all_levels.at(state.range() - 1);
  state.SetLabel(std::string(name_of(level)).append(" against ").append(name_of(below)));
  play_series(state, variant, *make_computer(level, 1, 2ms), *make_computer(below, 2, 2ms));
}
void each_rung(benchmark::internal::Benchmark* ladder) {
  ladder->DenseRange(1, all_levels.size() - 1)->Iterations(400)->Unit(benchmark::kMillisecond);
}
BENCHMARK_CAPTURE(engine_ladder, ultimate, "ultimate")->Apply(each_rung);
BENCHMARK_CAPTURE(engine_ladder, majority, "ultimate-majority")->Apply(each_rung);

/// Reviews the first 60 moves of a game between two careful players.
void engine_review(benchmark::State& state, const Effort& effort) {
  constexpr std::size_t length = 60;
  const auto careful = make_computer(Level::careful, 1, {});
  std::vector<Cell> moves;
  while (moves.size() < length) {
    Match match(*find_variant("ultimate"));
    play_out_game(match, *careful, *careful);
    moves = match.moves();
  }
  moves.resize(length);
  for ([[maybe_unused]] const auto iteration : state) {
    benchmark::DoNotOptimize(review(
        positions_in(*find_variant("ultimate"), Mark::X, {moves.begin(), moves.end()}), effort));
  }
}
BENCHMARK_CAPTURE(engine_review, brisk, brisk)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(engine_review, quick, quick)->Unit(benchmark::kMillisecond);

/// In how many games between casual players the review has the worst mistake that a far deeper
/// search finds: as its own worst, and at all.
void engine_reviews_agree(benchmark::State& state) {
  const auto casual = make_computer(Level::casual, 1, {});
  for ([[maybe_unused]] const auto game : state) {
    Match match(*find_variant("ultimate"));
    play_out_game(match, *casual, *casual);
    const auto positions =
        positions_in(match.variant(), Mark::X, {match.moves().begin(), match.moves().end()});
    const std::vector<Mistake> deep = survey(positions, {.positions = 200'000})->mistakes;
    const std::vector<Mistake> shallow = review(positions, brisk)->mistakes;
    if (deep.empty() || shallow.empty()) continue;
    const std::size_t worst = std::ranges::max(deep, {}, &Mistake::cost).move;
    if (std::ranges::max(shallow, {}, &Mistake::cost).move == worst) ++state.counters["same"];
    if (std::ranges::count(shallow, worst, &Mistake::move) > 0) ++state.counters["listed"];
  }
}
BENCHMARK(engine_reviews_agree)->Iterations(50)->Unit(benchmark::kSecond);

/// How often the server's review contradicts itself or a hint, in seeded games between all levels.
/// Also the processor time of the slowest review, and of the mean one. It takes 200 games, in four
/// parts.
void engine_review_contradictions(benchmark::State& state) {
  Audit audit(brisk);
  auto seed = static_cast<std::uint64_t>(state.range());
  double slowest_ms = 0;
  double total_ms = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    const PractisedGame game = practise(++seed, {.positions = thorough.positions});
    const std::clock_t start = std::clock();
    const protocol::Review found = protocol::review_of(game.positions, brisk);
    const double ms = 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    slowest_ms = std::max(slowest_ms, ms);
    total_ms += ms;
    audit.check(game, found);
  }
  state.counters.insert(audit.contradictions.begin(), audit.contradictions.end());
  state.counters.insert(audit.checked.begin(), audit.checked.end());
  state.counters["slowest_ms"] = slowest_ms;
  state.counters["mean_ms"] = total_ms / static_cast<double>(state.iterations());
}
BENCHMARK(engine_review_contradictions)
    ->DenseRange(0, 150, 50)
    ->Iterations(50)
    ->Unit(benchmark::kSecond);

}  // namespace
}  // namespace ttt::engine
