// Trains the engine's network from nothing, by self-play. docs/engine.md has the command.
#include <algorithm>
#include <cmath>
#include <fstream>
#include <iostream>
#include <span>
#include <string>

#include "common/engine/trainer/training.hpp"

namespace ttt::engine {
namespace {

constexpr std::size_t rounds = 180;
constexpr std::size_t games_per_round = 500;
constexpr std::size_t rounds_remembered = 36;

/// In each round the network plays itself, and then learns from its recent games.
Network train() {
  Random random(1);
  Learner learner(random);
  std::deque<PracticeGame> games;
  for (std::size_t round = 1; round <= rounds; ++round) {
    // As the network improves, its searches get longer and its steps smaller.
    const float progress = static_cast<float>(round) / rounds;
    const Effort effort{.positions = static_cast<std::uint64_t>(std::lerp(100, 2000, progress))};
    const float rate = std::lerp(0.01F, 0.0002F, progress);

    const Network network = learner.network();
    Search search(random(), unit / 8, network);
    for (std::size_t game = 0; game < games_per_round; ++game) {
      games.push_back(play_practice_game(search, effort, random));
    }
    const std::size_t to_keep = games_per_round * std::min(rounds_remembered, (round / 2) + 1);
    while (games.size() > to_keep) games.pop_front();

    const std::vector<Example> examples = examples_from(games, random);
    double errors = 0;
    for (const auto& [grid, chances] : examples) {
      errors += std::abs(learner.learn(grid, chances, rate));
    }
    std::cerr << "Round " << round << " of " << rounds << ": mean error "
              << errors / static_cast<double>(examples.size()) << '\n';
  }
  return learner.network();
}

}  // namespace
}  // namespace ttt::engine

int main(int argc, char** argv) {
  const std::span arguments(argv, argc);
  if (arguments.size() != 2 || arguments[1][0] == '-') {
    std::cerr << "Usage: ttt-train FILE\nTrains the engine, and writes its weights to FILE.\n";
    return 2;
  }
  // A bad path is noticed before the long work, but the old weights stay until that is done.
  std::ofstream file(arguments[1], std::ios::app);
  if (file) {
    const std::string bytes = to_bytes(ttt::engine::train());
    file = std::ofstream(arguments[1], std::ios::binary);
    file << bytes << std::flush;
  }
  if (!file) std::cerr << "ttt-train: cannot write " << arguments[1] << ".\n";
  return file ? 0 : 1;
}
