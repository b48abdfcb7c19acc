#include "common/engine/search.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <chrono>
#include <set>
#include <string>

#include "tests/common/engine/grids.hpp"

namespace ttt::engine {
namespace {

double points_for(int truth) { return (truth + 1) / 2.0; }

TEST(Search, ProvesEndgamesAndPlaysThemPerfectly) {
  Random random(1);
  Search search(1, unit);
  std::set<int> truths;
  for (const Tiebreak tiebreak : both_tiebreaks) {
    for (int endgame = 0; endgame < 100; ++endgame) {
      const Grid grid = random_grid(tiebreak, 10, random);
      const Finding finding = search.run(grid, {});
      const int truth = solve(grid);
      truths.insert(truth);
      EXPECT_TRUE(finding.proved) << endgame;
      EXPECT_NEAR(finding.chances(), points_for(truth), 1e-9) << endgame;
      EXPECT_EQ(-solve(grid.after(finding.move)), truth) << endgame;
    }
  }
  EXPECT_EQ(truths.size(), 3);
}

TEST(Search, ClaimsNoFalseProofWhereverItIsCutShort) {
  Random random(2);
  int proofs = 0;
  int estimates = 0;
  for (int endgame = 0; endgame < 100; ++endgame) {
    const Grid grid = random_grid(both_tiebreaks.at(endgame % 2), 11, random);
    const int truth = solve(grid);
    Search search(1, unit);
    for (std::uint64_t positions = 0; positions < 300; positions += 15) {
      const Finding finding = search.run(grid, {.positions = positions});
      ++(finding.proved ? proofs : estimates);
      if (finding.proved) {
        EXPECT_NEAR(finding.chances(), points_for(truth), 1e-9) << endgame << ' ' << positions;
      } else {
        EXPECT_LE(std::abs(finding.score), Evaluation::max_score) << endgame << ' ' << positions;
      }
    }
  }
  EXPECT_GT(proofs, 100);
  EXPECT_GT(estimates, 100);
}

const std::string won_by_x = "XXX......";
const std::string won_by_o = "OOO......";
const std::string drawn = "XOXXOOOXX";

TEST(Search, TakesAWinWithNoEffort) {
  const Grid grid(x_to_move("ultimate", won_by_x + won_by_x + "X.X"));
  EXPECT_EQ(Search(1, unit).run(grid, {.positions = 0}).move.cell(), Cell::at(19));
}

TEST(Search, AvoidsALossWithNoEffort) {
  const Grid grid(x_to_move("ultimate", won_by_o + won_by_o + "O.O"));
  Search search(1, unit);
  for (int trial = 0; trial < 20; ++trial) {
    EXPECT_FALSE(grid.after(search.run(grid, {.positions = 0}).move).mover_can_win_by_line());
  }
}

TEST(Search, PlaysForTheVariantsOwnEnding) {
  // Nobody can make a line of boards, each side has three, and BR BR would win X a fourth.
  const std::string cells = won_by_x + won_by_o + won_by_x +  //
                            won_by_o + drawn + won_by_o +     //
                            won_by_x + drawn + "OO.XO.XX.";
  Search search(1);
  const Finding majority = search.run(Grid(x_to_move("ultimate-majority", cells)), {});
  EXPECT_EQ(majority.move.cell(), Cell::at(80));
  EXPECT_EQ(majority.chances(), 1);

  const Finding plain = search.run(Grid(x_to_move("ultimate", cells)), {});
  EXPECT_TRUE(plain.proved);
  EXPECT_EQ(plain.chances(), 0.5);
}

TEST(Search, RemembersItsLastRun) {
  const Grid start(Tiebreak::draw);
  Search search(1);
  search.run(start, {.depth = 7});
  const std::uint64_t at_first = search.positions_seen();
  search.run(start, {.depth = 7});
  EXPECT_LT(search.positions_seen(), at_first / 2);
}

TEST(Search, KeepsToItsLimitOfPositions) {
  Search search(1);
  search.run(Grid(Tiebreak::draw), {.positions = 5000});
  EXPECT_GE(search.positions_seen(), 5000);
  EXPECT_LT(search.positions_seen(), 5500);
}

TEST(Search, LooksAtEachMoveJustOnceWhenOutOfTimeOrStopped) {
  const Grid start(Tiebreak::draw);
  Search search(1);
  search.run(start, {.depth = 1});
  const std::uint64_t one_look = search.positions_seen();

  search.run(start, {.time = std::chrono::milliseconds(0)});
  EXPECT_EQ(search.positions_seen(), one_look);

  std::stop_source stopper;  // NOLINT(misc-const-correctness): only libstdc++ would allow it.
  stopper.request_stop();
  search.run(start, {}, stopper.get_token());
  EXPECT_EQ(search.positions_seen(), one_look);
}

TEST(Search, TakesLittleMemoryForAShortRun) {
  Search search(1);
  search.run(Grid(Tiebreak::draw), {.positions = 1000});
  EXPECT_LE(search.table().bytes(), 16 << 10);
}

TEST(TranspositionTable, KeepsItsEntriesAsItGrowsToItsCap) {
  TranspositionTable table;
  constexpr std::uint64_t hash = 0xFEDC'BA98'7654'3210;
  table.store({.hash = hash, .depth = 7});
  table.grow_to(1'000'000'000);
  EXPECT_EQ(table.bytes(), TranspositionTable::max_bytes);
  ASSERT_TRUE(table.find(hash));
  EXPECT_EQ(table.find(hash)->depth, 7);
  EXPECT_FALSE(table.find(hash >> 1));
}

}  // namespace
}  // namespace ttt::engine
