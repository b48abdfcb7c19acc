#include "server/class/ladder.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <functional>
#include <map>

namespace ttt::server {
namespace {

using testing::ElementsAre;

class LadderTest : public testing::Test {
 protected:
  /// Plays until nobody wants a game. The stronger always wins, and a level's strength is 10 times
  /// its number.
  std::vector<ByMark<BotId>> play_out() {
    const auto strength = [&](BotId bot) { return bot < 0 ? -10 * bot : strengths.at(bot); };
    std::vector<ByMark<BotId>> games;
    while (const auto bots = ladder.pair()) {
      std::optional<Mark> winner = strength(bots->x) > strength(bots->o) ? Mark::X : Mark::O;
      if (strength(bots->x) == strength(bots->o)) winner.reset();
      ladder.add({&results.emplace_back(ladder.result_of(*bots, winner)), 1});
      games.push_back(*bots);
    }
    return games;
  }

  void enter(BotId bot, const std::string& name, BotId strength) {
    strengths[bot] = strength;
    ladder.enter(bot, name);
  }

  std::vector<std::string> names() const {
    std::vector<std::string> all;
    for (const Rung& rung : ladder.standings()) all.push_back(rung.name);
    return all;
  }

  Rung rung_of(BotId bot) const {
    const std::vector<Rung> rungs = ladder.standings();
    return *std::ranges::find(rungs, bot, &Rung::bot);
  }

  Ladder ladder{*find_variant("ultimate")};
  std::map<BotId, BotId> strengths;
  std::vector<LadderResult> results;
};

TEST_F(LadderTest, TheLevelsAreItsRungsAndPlayNoGamesAlone) {
  EXPECT_THAT(names(), ElementsAre("best", "careful", "casual", "random"));
  EXPECT_EQ(ladder.pair(), std::nullopt);
}

TEST_F(LadderTest, ANewVersionMeetsEachLevelFromBothSidesFirst) {
  enter(1, "Ada", 25);
  play_out();
  enter(2, "Lin", 25);
  EXPECT_TRUE(rung_of(2).is_provisional);
  EXPECT_EQ(rung_of(2).place, rung_of(-1).place);
  const auto games = play_out();
  const std::vector<ByMark<BotId>> first{{2, -1}, {-1, 2}, {2, -2}, {-2, 2},
                                         {2, -3}, {-3, 2}, {2, -4}, {-4, 2}};
  EXPECT_EQ(std::vector(games.begin(), games.begin() + 8), first);
  EXPECT_EQ(std::ranges::count(games, ByMark<BotId>{1, 2}), 2);
  EXPECT_EQ(std::ranges::count(games, ByMark<BotId>{2, 1}), 2);
  EXPECT_FALSE(rung_of(2).is_provisional);
}

TEST_F(LadderTest, EachBotFindsItsRung) {
  enter(1, "beats all", 45);
  enter(2, "beats three", 35);
  enter(3, "beats one", 15);
  enter(4, "beats none", 5);
  play_out();
  EXPECT_THAT(names(), ElementsAre("beats all", "best", "beats three", "careful", "casual",
                                   "beats one", "random", "beats none"));
}

TEST_F(LadderTest, InALargeClassABotMeetsThoseNearIt) {
  for (BotId bot = 1; bot <= 60; ++bot) enter(bot, "student", bot <= 30 ? 5 : 45);
  play_out();
  enter(61, "Ada", 45);
  const auto games = play_out();
  EXPECT_EQ(games.size(), Ladder::games_wanted);
  for (const ByMark<BotId>& game : games) {
    const BotId other = std::min(game.x, game.o);
    EXPECT_TRUE(other < 0 || other > 30) << other;
  }
}

TEST_F(LadderTest, UploadingAgainEarnsNothing) {
  enter(1, "Ada", 25);
  play_out();
  const Rung first = rung_of(1);
  ladder.withdraw(1);
  enter(2, "Ada", 25);
  EXPECT_EQ(rung_of(2).games(), 0);
  play_out();
  EXPECT_EQ(rung_of(2).rating, first.rating);
  EXPECT_EQ(rung_of(2).games(), first.games());
}

TEST_F(LadderTest, ItsResultsBringItBack) {
  for (BotId bot = 1; bot <= 5; ++bot) enter(bot, "student", 9 * bot);
  play_out();
  const std::vector<Rung> before = ladder.standings();
  ladder = Ladder(*find_variant("ultimate"));
  for (BotId bot = 1; bot <= 5; ++bot) enter(bot, "student", 9 * bot);
  ladder.add(results);
  for (const Rung& rung : before) {
    EXPECT_EQ(rung_of(rung.bot).rating, rung.rating);
    EXPECT_EQ(rung_of(rung.bot).games(), rung.games());
  }
}

TEST_F(LadderTest, ABotPlaysOneGameAtATimeAndMayLeaveDuringIt) {
  enter(1, "Ada", 25);
  const auto bots = ladder.pair();
  EXPECT_EQ(ladder.pair(), std::nullopt);
  ladder.withdraw(1);
  const LadderResult result = ladder.result_of(*bots, Mark::X);
  ladder.add({&result, 1});
  EXPECT_EQ(names().size(), 4);
}

}  // namespace
}  // namespace ttt::server
