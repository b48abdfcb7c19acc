#include "common/engine/strategy.hpp"

#include <gtest/gtest.h>

#include <array>
#include <set>
#include <string>
#include <thread>
#include <vector>

namespace ttt::engine {
namespace {

using namespace std::chrono_literals;

/// Plays the match's game to its end. An illegal move fails the test.
void play_game(Match& match, Strategy& x, Strategy& o) {
  while (match.status() == Status::playing) {
    Strategy& mover = match.turn() == Mark::X ? x : o;
    ASSERT_FALSE(match.play(match.turn(), mover.choose(Position(match), {})));
  }
}

/// The cells, by index, that a level chooses for X when asked a hundred times.
std::multiset<std::size_t> hundred_choices(Level level, std::string_view variant,
                                           std::string_view cells) {
  const Position position(*find_variant(variant), cells, std::nullopt, Mark::X);
  const auto computer = make_computer(level, 1, 1ms);
  std::multiset<std::size_t> choices;
  while (choices.size() < 100) choices.insert(computer->choose(position, {}).index());
  return choices;
}

/// Ultimate's cells: these, and then empty ones.
std::string ultimate_cells(std::string first) {
  first.resize(81, no_mark);
  return first;
}

TEST(Level, IsFoundByItsName) {
  for (const Level level : all_levels) EXPECT_EQ(level_named(name_of(level)), level);
  EXPECT_EQ(level_named("casual"), Level::casual);
  EXPECT_FALSE(level_named("hard"));
}

TEST(Computer, PlaysBothSidesOfSeveralGamesInEveryVariant) {
  for (const Level level : all_levels) {
    const auto computer = make_computer(level, 1, 1ms);
    for (const Variant& variant : all_variants()) {
      Match match(variant, First::alternate);
      for (int game = 0; game < 2; ++game) {
        play_game(match, *computer, *computer);
        for (const Mark mark : both_marks) match.answer(mark, true);
      }
    }
  }
}

TEST(Computer, PlaysLegalMovesInAVariantThatItDoesNotKnow) {
  Variant small = default_variant();
  small.name = "small";
  Variant large = *find_variant("ultimate");
  large.start = [] { return find_variant("ultimate")->start(); };
  for (const Level level : all_levels) {
    const auto computer = make_computer(level, 1, 24h);
    for (const Variant& variant : {small, large}) {
      Match match(variant);
      play_game(match, *computer, *computer);
    }
  }
}

/// A level's score in percent against another, in games that they open by turns.
std::int64_t percent_scored(Level level, Level rival, std::string_view variant, int games,
                            std::chrono::milliseconds move_time) {
  const auto x = make_computer(level, 1, move_time);
  const auto o = make_computer(rival, 2, move_time);
  Match match(*find_variant(variant), First::alternate);
  for (int game = 0; game < games; ++game) {
    play_game(match, *x, *o);
    for (const Mark mark : both_marks) match.answer(mark, true);
  }
  return ((100 * match.score().wins.x) + (50 * match.score().draws)) / games;
}

// The top rung depends on the machine's speed, so the benchmark shows it.
TEST(Computer, ScoresThreeQuartersAgainstTheLevelBelowInUltimate) {
  for (const auto* variant : {"ultimate", "ultimate-majority"}) {
    EXPECT_GE(percent_scored(Level::casual, Level::random, variant, 100, 0ms), 75) << variant;
    EXPECT_GE(percent_scored(Level::careful, Level::casual, variant, 50, 0ms), 75) << variant;
  }
}

std::vector<Cell> game_from_seed(Level level, const Variant& variant, std::uint64_t seed) {
  const auto computer = make_computer(level, seed, 1ms);
  Match match(variant);
  play_game(match, *computer, *computer);
  return match.moves();
}

TEST(Computer, TheSeedDecidesTheMovesUnlessTheyAreTimed) {
  for (const Level level : all_levels) {
    for (const Variant& variant : all_variants()) {
      if (level == Level::best && variant.name != "classic") continue;
      EXPECT_EQ(game_from_seed(level, variant, 1), game_from_seed(level, variant, 1));
      EXPECT_NE(game_from_seed(level, variant, 1), game_from_seed(level, variant, 2));
    }
  }
}

TEST(Best, VariesAmongTheSolversMovesAndPlaysNoOther) {
  // Against opposite corners, only the edges draw.
  const auto choices = hundred_choices(Level::best, "classic", "O...X...O");
  EXPECT_EQ(std::set(choices.begin(), choices.end()), (std::set<std::size_t>{1, 3, 5, 7}));
}

TEST(Best, AnswersWhenToldToStop) {
  Match match(*find_variant("ultimate"));
  const auto computer = make_computer(Level::best, 1, 24h);
  std::jthread thinker([&](const std::stop_token& stop) {
    EXPECT_FALSE(match.play(Mark::X, computer->choose(Position(match), stop)));
  });
  thinker.request_stop();
}

TEST(Careful, PlaysTheSameWhateverTimeItHas) {
  const auto hurried = make_computer(Level::careful, 1, 0ms);
  const auto leisurely = make_computer(Level::careful, 1, 24h);
  Match first(*find_variant("ultimate"));
  Match second(*find_variant("ultimate"));
  play_game(first, *hurried, *hurried);
  play_game(second, *leisurely, *leisurely);
  EXPECT_EQ(first.moves(), second.moves());
}

TEST(Careful, TakesEveryWinAndBlocksEveryThreatInClassic) {
  EXPECT_EQ(hundred_choices(Level::careful, "classic", "XX.OO....").count(2), 100);
  EXPECT_EQ(hundred_choices(Level::careful, "classic", "OO..X....").count(2), 100);
}

TEST(Careful, CanBeForkedInClassic) {
  // Against opposite corners, a third corner loses to a fork.
  EXPECT_GT(hundred_choices(Level::careful, "classic", "O...X...O").count(2), 0);
  const std::int64_t score = percent_scored(Level::careful, Level::best, "classic", 100, 0ms);
  EXPECT_GT(score, percent_scored(Level::casual, Level::best, "classic", 100, 0ms));
  EXPECT_LT(score, 50);
}

TEST(Casual, AlwaysTakesAWin) {
  EXPECT_EQ(hundred_choices(Level::casual, "classic", "XX.OO....").count(2), 100);
  const std::string cells = ultimate_cells("XXX......XXX......XX.......XX.");
  EXPECT_EQ(hundred_choices(Level::casual, "ultimate", cells).count(20), 100);
}

TEST(Casual, UsuallyBlocks) {
  const auto blocks = hundred_choices(Level::casual, "classic", "OO..X....").count(2);
  EXPECT_GT(blocks, 70);
  EXPECT_LT(blocks, 100);
}

TEST(Casual, UsuallyKeepsTheOpponentFromWinningUltimate) {
  // O wins if sent to TR, or to a closed board. Of X's four squares in BR, only CL is safe.
  std::string cells = ultimate_cells("OOO......OOO......OO.");
  cells.replace(72, 9, "....XOOOX");
  const Variant& ultimate = *find_variant("ultimate");
  const Position position(ultimate, cells, ultimate.cell_named("CC BR"), Mark::X);
  const auto casual = make_computer(Level::casual, 1, 1ms);
  int safe = 0;
  for (int trial = 0; trial < 100; ++trial) {
    safe += casual->choose(position, {}).index() == 75 ? 1 : 0;
  }
  EXPECT_GT(safe, 70);
  EXPECT_LT(safe, 100);
}

TEST(Casual, LikesToWinSmallBoards) {
  EXPECT_GT(hundred_choices(Level::casual, "ultimate", ultimate_cells("XX.")).count(2), 70);
}

TEST(Casual, CanBeBeatenButNotAlways) {
  const auto casual = make_computer(Level::casual, 1, 1ms);
  const auto best = make_computer(Level::best, 2, 1ms);
  Match match(default_variant(), First::alternate);
  for (int game = 0; game < 100; ++game) {
    play_game(match, *casual, *best);
    for (const Mark mark : both_marks) match.answer(mark, true);
  }
  EXPECT_EQ(match.score().wins.x, 0);
  EXPECT_GT(match.score().wins.o, 30);
  EXPECT_GT(match.score().draws, 10);
}

}  // namespace
}  // namespace ttt::engine
