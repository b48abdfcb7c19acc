// Games of the engine against itself, and the learning from the examples that they give.
#pragma once

#include <deque>
#include <vector>

#include "common/engine/network.hpp"
#include "common/engine/search.hpp"

namespace ttt::engine {

struct PracticeGame {
  struct Turn {
    Spot move;
    float chances = 0;  ///< The mover's before this move, judged with hindsight.
  };

  Tiebreak tiebreak = Tiebreak::draw;
  std::vector<Turn> turns;
};

PracticeGame play_practice_game(Search& search, const Effort& effort, Random& random);

struct Example {
  Grid grid;
  float chances;
};

/// The games' positions in a random order, with each game turned or mirrored at random.
std::vector<Example> examples_from(const std::deque<PracticeGame>& games, Random& random);

/// The network in floating point, where it can learn by gradient descent.
class Learner {
 public:
  /// Starts with small random weights.
  explicit Learner(Random& random);

  /// Moves the weights a step towards giving the mover these chances, from 0 to 1.
  /// Returns how far off they were.
  float learn(const Grid& grid, float chances, float rate);

  /// The weights, rounded for the engine.
  Network network() const;

 private:
  Weights<float> weights_{};
};

}  // namespace ttt::engine
