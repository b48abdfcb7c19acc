#include "common/engine/grid.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <set>
#include <string>
#include <vector>

#include "common/engine/search.hpp"

namespace ttt::engine {
namespace {

TEST(Grid, HasThePublishedMoveCounts) {
  // Published by toanth/motors.
  constexpr std::array<std::uint64_t, 6> published{81, 720, 6'336, 55'080, 473'256, 4'020'960};
  const Grid start(Position(Match(*find_variant("ultimate"))));
  for (int depth = 1; depth <= std::ssize(published); ++depth) {
    EXPECT_EQ(perft(start, depth), published.at(depth - 1)) << "depth " << depth;
  }
}

/// Plays one random game in the match and on bitboards, comparing them at every move.
void play_side_by_side(Match& match, Random& random) {
  Grid grid{Position(match)};
  while (match.status() == Status::playing) {
    ASSERT_FALSE(grid.is_over());
    ASSERT_EQ(grid.mover(), match.turn());
    ASSERT_EQ(grid, Grid(Position(match)));

    const std::vector<Spot> moves = grid.moves();
    ASSERT_TRUE(std::ranges::equal(moves, match.game().legal(), {}, &Spot::cell));

    const Spot move = random_among(moves, random);
    const bool can_make_line = grid.mover_can_win_by_line();
    grid.play(move);
    ASSERT_FALSE(match.play(match.turn(), move.cell()));
    if (match.result() && match.result()->reason == reason::line) {
      EXPECT_TRUE(can_make_line);
    }
  }
  ASSERT_TRUE(grid.is_over());
  EXPECT_TRUE(grid.moves().empty());
  EXPECT_EQ(grid.winner(), match.result()->winner);
}

/// The reasons for which a series of such games ended.
std::set<std::string> endings_side_by_side(std::string_view variant) {
  Random random(1);
  Match match(*find_variant(variant), First::alternate);
  std::set<std::string> endings;
  for (int game = 0; game < 200; ++game) {
    play_side_by_side(match, random);
    if (testing::Test::HasFailure()) break;
    endings.insert(match.result()->reason);
    for (const Mark mark : both_marks) match.answer(mark, true);
  }
  return endings;
}

TEST(Grid, AgreesWithTheRulesOfUltimate) {
  EXPECT_EQ(endings_side_by_side("ultimate"), (std::set<std::string>{"full", "line"}));
}

TEST(Grid, AgreesWithTheRulesOfUltimateMajority) {
  EXPECT_EQ(endings_side_by_side("ultimate-majority"),
            (std::set<std::string>{"full", "line", "majority"}));
}

}  // namespace
}  // namespace ttt::engine
