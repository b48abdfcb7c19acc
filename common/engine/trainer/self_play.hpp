// Games of the engine against itself, and the examples that they give the network to learn from.
#pragma once

#include <deque>
#include <vector>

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

}  // namespace ttt::engine
