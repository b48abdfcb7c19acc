#include "common/engine/packed_position.hpp"

#include <gtest/gtest.h>

#include <array>
#include <set>
#include <string>
#include <vector>

#include "common/engine/random.hpp"

namespace ttt::engine {
namespace {

TEST(PackedPosition, HasThePublishedMoveCounts) {
  // Published by toanth/motors.
  constexpr std::array<std::uint64_t, 6> published{81, 720, 6'336, 55'080, 473'256, 4'020'960};
  const PackedPosition start(Position(Match(*find_variant("ultimate"))));
  for (int depth = 1; depth <= std::ssize(published); ++depth) {
    EXPECT_EQ(perft(start, depth), published.at(depth - 1)) << "depth " << depth;
  }
}

/// Plays one random game in the match and on bitboards, comparing them at every move.
void play_side_by_side(Match& match, Random& random) {
  PackedPosition position{Position(match)};
  while (match.status() == Status::playing) {
    ASSERT_FALSE(position.is_over());
    ASSERT_EQ(position.mover(), match.turn());
    ASSERT_EQ(position, PackedPosition(Position(match)));

    std::vector<Move> moves;
    std::vector<Cell> cells;
    position.for_each_move([&](Move move) {
      moves.push_back(move);
      cells.push_back(move.cell());
    });
    ASSERT_EQ(cells, match.game().legal());
    ASSERT_EQ(position.move_count(), moves.size());

    const Move move = random_among(moves, random);
    const bool can_make_line = position.mover_can_win_by_line();
    position.play(move);
    ASSERT_FALSE(match.play(match.turn(), move.cell()));
    if (match.result() && match.result()->reason == reason::line) {
      EXPECT_TRUE(can_make_line);
    }
  }
  ASSERT_TRUE(position.is_over());
  EXPECT_EQ(position.move_count(), 0);
  EXPECT_EQ(position.winner(), match.result()->winner);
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

TEST(PackedPosition, AgreesWithTheRulesOfUltimate) {
  EXPECT_EQ(endings_side_by_side("ultimate"), (std::set<std::string>{"full", "line"}));
}

TEST(PackedPosition, AgreesWithTheRulesOfUltimateMajority) {
  EXPECT_EQ(endings_side_by_side("ultimate-majority"),
            (std::set<std::string>{"full", "line", "majority"}));
}

}  // namespace
}  // namespace ttt::engine
