#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <set>
#include <utility>
#include <vector>

#include "common/engine/trainer/training.hpp"
#include "tests/common/engine/grids.hpp"

namespace ttt::engine {
namespace {

double chances_by(const Network& network, const Grid& grid) {
  return Finding{.score = Evaluation(network, grid).score(grid)}.chances();
}

TEST(Learner, TeachesTheEnginesNetworkWhatItIsShown) {
  Random random(1);
  std::vector<Example> examples;
  for (const float chances : {0.1F, 0.3F, 0.7F, 0.9F}) {
    for (const Tiebreak tiebreak : both_tiebreaks) {
      examples.push_back({random_grid(tiebreak, 40, random), chances});
    }
  }
  Learner learner(random);
  for (int pass = 0; pass < 100; ++pass) {
    for (const auto& [grid, chances] : examples) learner.learn(grid, chances, 0.02F);
  }
  const Network network = learner.network();
  for (const auto& [grid, chances] : examples) {
    EXPECT_NEAR(chances_by(network, grid), chances, 0.03);
  }
}

TEST(SelfPlay, EndsWithTheTruthAndIsTheSameFromTheSameSeed) {
  const auto practise = [] {
    Random random(1);
    Search search(1);
    return play_practice_game(search, {.positions = 100}, random);
  };
  const PracticeGame game = practise();
  EXPECT_TRUE(std::ranges::equal(game.turns, practise().turns, {}, &PracticeGame::Turn::chances,
                                 &PracticeGame::Turn::chances));

  Grid grid(game.tiebreak);
  for (const auto& [move, chances] : game.turns) {
    if (grid.mover_can_win_by_line()) {
      EXPECT_EQ(chances, 1);
    }
    grid.play(move);
  }
  EXPECT_TRUE(grid.is_over());
}

TEST(SelfPlay, ShowsAGameInAllEightSymmetries) {
  // TL TC is unlike each of its images.
  const PracticeGame game{
      .turns = {{.move = {0, 1}, .chances = 0}, {.move = {1, 0}, .chances = 1}}};
  Random random(1);
  std::set<std::pair<int, int>> images;
  for (const auto& [grid, chances] : examples_from(std::deque(100, game), random)) {
    EXPECT_EQ(chances, grid.mover() == Mark::O ? 1 : 0);
    for (const std::uint8_t board : members_of(all_nine)) {
      if (grid.squares(Mark::X, board) != 0) images.emplace(board, grid.sent_to());
    }
  }
  const std::set<std::pair<int, int>> expected{{0, 1}, {0, 3}, {2, 1}, {2, 5},
                                               {6, 3}, {6, 7}, {8, 5}, {8, 7}};
  EXPECT_EQ(images, expected);
}

}  // namespace
}  // namespace ttt::engine
