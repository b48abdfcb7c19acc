#include "common/engine/network.hpp"

#include <gtest/gtest.h>

#include <fstream>
#include <sstream>
#include <stdexcept>

#include "tests/common/engine/grids.hpp"

namespace ttt::engine {
namespace {

int score_of(const Grid& grid) { return Evaluation(trained_network(), grid).score(grid); }
std::uint64_t hash_of(const Grid& grid) { return Evaluation(trained_network(), grid).hash(grid); }

TEST(Network, IsExactlyTheFileOfWeights) {
  std::ostringstream file;
  file << std::ifstream(TTT_SOURCE_DIR "/common/engine/weights.bin", std::ios::binary).rdbuf();
  EXPECT_TRUE(to_bytes(trained_network()) == file.view());
  EXPECT_LE(file.view().size(), 64 << 10);
  EXPECT_THROW(network_from(file.view().substr(1)), std::out_of_range);
}

TEST(Network, SeesMarksThreatsAndWhoCanWinABoard) {
  const Grid grid(x_to_move("ultimate",
                            "XX......O"
                            "OOO.X...."
                            "XOXXOO.XO"));
  EXPECT_EQ(features_of(grid, Mark::X, 0), 0b011 | (0b100 << 9) | threatens_board);
  EXPECT_EQ(features_of(grid, Mark::O, 0), 0b100'000'000);
  EXPECT_EQ(features_of(grid, Mark::X, 1), cannot_win_board);
  EXPECT_EQ(features_of(grid, Mark::O, 1), has_won_board);
  EXPECT_EQ(features_of(grid, Mark::O, 2), 0b100'110'010 | cannot_win_board);
}

TEST(Evaluation, FollowsAGameAsIfItStartedAgainAtEachMove) {
  Random random(1);
  for (int game = 0; game < 20; ++game) {
    Grid grid(both_tiebreaks.at(game % 2));
    Evaluation evaluation(trained_network(), grid);
    while (!grid.is_over()) {
      ASSERT_EQ(evaluation.score(grid), score_of(grid));
      ASSERT_EQ(evaluation.hash(grid), hash_of(grid));
      const Spot move = random_among(grid.moves(), random);
      grid.play(move);
      evaluation.update(grid, move.board);
    }
  }
}

TEST(Evaluation, TreatsBothMarksAlike) {
  Random random(1);
  Grid x_opens(Tiebreak::draw, Mark::X);
  Grid o_opens(Tiebreak::draw, Mark::O);
  while (!x_opens.is_over()) {
    ASSERT_EQ(score_of(x_opens), score_of(o_opens));
    const Spot move = random_among(x_opens.moves(), random);
    x_opens.play(move);
    o_opens.play(move);
  }
}

TEST(Evaluation, LikesToHaveWonBoards) {
  const int at_the_start = score_of(Grid(Tiebreak::draw));
  EXPECT_GT(score_of(Grid(x_to_move("ultimate", "XXX......XXX"))), at_the_start + (unit / 2));
  EXPECT_LT(score_of(Grid(x_to_move("ultimate", "OOO......OOO"))), at_the_start - (unit / 2));
}

TEST(Evaluation, HashesOnlyWhatMatters) {
  const Position won = x_to_move("ultimate", "XXX");
  const std::uint64_t hash = hash_of(Grid(won));
  EXPECT_EQ(hash, hash_of(Grid(x_to_move("ultimate", "OO.XXX"))));
  EXPECT_NE(hash, hash_of(Grid(x_to_move("ultimate-majority", "XXX"))));
  const std::string cells = won.game().cells();
  EXPECT_NE(hash, hash_of(Grid(Position(won.variant(), cells, std::nullopt, Mark::O))));
  EXPECT_NE(hash, hash_of(Grid(Position(won.variant(), cells, Cell::at(2), Mark::X))));
}

}  // namespace
}  // namespace ttt::engine
