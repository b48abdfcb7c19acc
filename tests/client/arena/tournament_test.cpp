// Playing a tournament, and its standings.
#include "client/arena/tournament.hpp"

#include <gmock/gmock.h>

#include <csignal>
#include <set>

#include "tests/support/eventually.hpp"
#include "tests/support/shell_bots.hpp"
#include "tests/support/typed_bot.hpp"

namespace ttt::client {
namespace {

using test::typed_bot;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::StartsWith;

std::vector<Bot> three_levels() {
  using enum engine::Level;
  return {{"random", random}, {"casual", casual}, {"best", best}};
}

/// Each game as its players and moves, in the order that they are reported.
std::vector<std::string> games_of(const Tournament& tournament) {
  std::vector<std::string> games;
  tournament.run(
      [&](const PlayedGame& game) {
        games.push_back(game.record.players.x + " v " + game.record.players.o);
        for (const std::string& move : game.record.moves) games.back() += " " + move;
      },
      {});
  return games;
}

TEST(Tournament, EveryPairTakesTurnsToOpen) {
  EXPECT_THAT(
      games_of({.bots = three_levels()}),
      testing::UnorderedElementsAre(StartsWith("random v casual"), StartsWith("casual v random"),
                                    StartsWith("random v best"), StartsWith("best v random"),
                                    StartsWith("casual v best"), StartsWith("best v casual")));
}

TEST(Tournament, TheSeedDecidesTheGamesWhateverTheJobs) {
  Tournament tournament{.bots = three_levels(), .games_per_pair = 10, .seed = 7};
  const auto one_at_a_time = games_of(tournament);
  for (const unsigned jobs : {2U, 7U, 64U}) {
    tournament.jobs = jobs;
    EXPECT_EQ(games_of(tournament), one_at_a_time);
  }
  tournament.seed = 8;
  EXPECT_NE(games_of(tournament), one_at_a_time);
}

TEST(Marking, ABotsGamesDependOnNeitherTheClassNorAnyOrder) {
  using enum engine::Level;
  const Bot weak{.name = "random", .level = random, .is_opponent = true};
  const Bot fair{.name = "casual", .level = casual, .is_opponent = true};
  const auto adas_games = [](const std::vector<Bot>& bots, std::uint64_t seed) {
    auto games = games_of({.bots = bots, .games_per_pair = 10, .seed = seed, .jobs = 2});
    std::erase_if(games, [](const auto& game) { return game.find("ada") == std::string::npos; });
    return std::multiset(games.begin(), games.end());
  };
  const auto alone = adas_games({weak, fair, {"ada", casual}}, 1);
  EXPECT_EQ(alone.size(), 20U);
  EXPECT_EQ(adas_games({fair, weak, {"lin", best}, {"ada", casual}, {"sam", random}}, 1), alone);
  EXPECT_NE(adas_games({weak, fair, {"ada", casual}}, 2), alone);
}

TEST(Marking, BestRepeatsItsGamesOfUltimate) {
  using enum engine::Level;
  Tournament tournament{
      .bots = {{.name = "best", .level = best, .is_opponent = true}, {"ada", careful}},
      .conditions = {.variant = find_variant("ultimate"),
                     .move_time = std::chrono::milliseconds(2)},
      .games_per_pair = 4};
  const auto one_at_a_time = games_of(tournament);
  tournament.jobs = 4;
  EXPECT_EQ(games_of(tournament), one_at_a_time);
}

Bot as_opponent(Bot bot) {
  bot.is_opponent = true;
  return bot;
}

class BetweenPrograms : public testing::Test {
 protected:
  void SetUp() override { static_cast<void>(std::signal(SIGPIPE, SIG_IGN)); }

  Results play() const {
    return tournament.run([](const PlayedGame&) {}, {});
  }

  Tournament tournament{
      .bots = {typed_bot("ada", test::first_move_bot()), typed_bot("lin", test::first_move_bot())},
      .conditions = {.move_time = test::patience}};
};

TEST_F(BetweenPrograms, RepeatedGamesAreWarnedOfUntilShufflingVariesThem) {
  EXPECT_EQ(play().repeat_warning(), "");
  tournament.games_per_pair = 10;
  EXPECT_THAT(play().repeat_warning(), ContainsRegex("ada and lin played the same .* --shuffle"));

  tournament.conditions.shuffle = true;
  EXPECT_EQ(play().repeat_warning(), "");
  const auto games = games_of(tournament);
  EXPECT_EQ(std::set(games.begin(), games.end()).size(), 10U);
  tournament.jobs = 3;
  EXPECT_EQ(games_of(tournament), games);
}

TEST_F(BetweenPrograms, TheSeedThatABotIsToldFollowsFromTheRunTheOpponentAndTheGame) {
  const auto told = [this](const std::vector<Bot>& others) {
    tournament.bots = others;
    tournament.bots.push_back(typed_bot("ada", "echo $TTT_SEED"));
    std::set<std::string> seeds;
    tournament.run(
        [&](const PlayedGame& game) {
          const auto& players = game.record.players;
          if (game.forfeit && (players.x == "best" || players.o == "best")) {
            seeds.insert(game.forfeit->what());
          }
        },
        {});
    return seeds;
  };
  const Bot best{"best", engine::Level::best};
  const Bot casual{"casual", engine::Level::casual};
  const auto alone = told({as_opponent(best)});
  EXPECT_EQ(alone.size(), 2U);
  EXPECT_EQ(told({as_opponent(casual), as_opponent(best), casual}), alone);
  EXPECT_EQ(told({casual, best}), alone);
  tournament.seed = 1;
  EXPECT_NE(told({best}), alone);
}

TEST_F(BetweenPrograms, ABotThatNeverMovedWinsNothing) {
  tournament.bots = {typed_bot("one", "false"), typed_bot("two", "echo 7 7"),
                     typed_bot("once", "echo 2 2")};
  const Results results = play();
  EXPECT_EQ(results.standings_csv(),
            "name,games,wins,draws,losses,points,forfeits,mistakes\n"
            "once,4,4,0,0,4,0,0\n"
            "one,4,0,0,4,0,3,0\n"
            "two,4,0,0,4,0,3,0\n");
  EXPECT_THAT(results.cross_table(), ContainsRegex("one +0 +- +0\n"));
  EXPECT_THAT(results.fault_lines(), ContainsRegex("3 +game 1 +one crashed.*loss for both"));
}

TEST_F(BetweenPrograms, ABotThatWasNeverAskedToMoveIsTriedBeforeItWins) {
  tournament.games_per_pair = 1;
  tournament.bots.front() = typed_bot("ada", "false");
  EXPECT_EQ(play().tallies()[1].wins, 1);

  tournament.bots.back() = typed_bot("lin", "exit 3");
  const Results results = play();
  EXPECT_EQ(results.tallies()[1].wins, 0);
  EXPECT_THAT(results.fault_lines(), ContainsRegex("a trial +lin crashed \\(exit status 3\\)"));
}

TEST_F(BetweenPrograms, OpponentsGetAColumnAndNoRow) {
  tournament.bots.insert(tournament.bots.begin(),
                         {as_opponent(typed_bot("a, b", test::first_move_bot())),
                          as_opponent(typed_bot("quits", "false"))});
  const Results results = play();
  EXPECT_THAT(results.standings_csv(),
              testing::MatchesRegex(
                  "name,games,wins,draws,losses,points,forfeits,mistakes,\"vs a, b\",vs quits\n"
                  "ada,4,3,0,1,3,0,[0-9]+,1,2\n"
                  "lin,4,3,0,1,3,0,[0-9]+,1,2\n"));
  EXPECT_THAT(results.fault_lines(), HasSubstr("quits crashed"));
  EXPECT_THAT(tournament.meaning_of_a_mark(), ContainsRegex("out of 4.* 2.0 points \\(50%\\)"));
}

TEST_F(BetweenPrograms, DifferentCrashesAreCountedApart) {
  tournament.games_per_pair = 5;
  tournament.bots.front() = typed_bot(
      "ada", test::bot_that(
                 "test \"$last\" = '-1 -1' && echo KeyError >&2 || echo IndexError >&2; exit 1"));
  EXPECT_THAT(play().fault_lines(),
              ContainsRegex("3 +game 1 +ada .* KeyError\n +2 +game 2 +ada .* IndexError\n"));
}

TEST_F(BetweenPrograms, EveryGameOfABotThatDoesNotFlushSaysSo) {
  tournament.bots = {typed_bot("ada", test::first_move_bot() + " | sort"),
                     {"best", engine::Level::best}};
  tournament.conditions.move_time = std::chrono::milliseconds(1);
  tournament.jobs = 2;
  std::vector<std::string> faults;
  tournament.run([&](const PlayedGame& game) { faults.push_back(*game.record.fault); }, {});
  EXPECT_THAT(faults, testing::ElementsAre(HasSubstr("never flushed"), HasSubstr("never flushed")));
}

PlayedGame won_by(std::optional<Mark> winner, ByMark<std::size_t> bots) {
  return {.bots = bots,
          .record = {.moves = {"TL", "CC"},
                     .result = Result::of(winner, winner ? reason::line : reason::full)}};
}

TEST(Standings, TallyEachBotAndPutTheBestFirst) {
  const Tournament tournament{.bots = {{"ada"}, {"lin"}, {"sam"}}};
  Results results(tournament);
  PlayedGame forfeited = won_by(Mark::O, {.x = 0, .o = 1});
  forfeited.forfeit = Forfeit(fault::crashed, "crashed", "");
  PlayedGame blundered = won_by(Mark::X, {.x = 2, .o = 0});
  blundered.mistakes.push_back({.mover = Mark::O});
  results.add(forfeited);
  results.add(blundered);
  results.add(won_by(std::nullopt, {.x = 1, .o = 2}));
  results.add(won_by(Mark::X, {.x = 2, .o = 1}));

  EXPECT_EQ(results.standings_csv(),
            "name,games,wins,draws,losses,points,forfeits,mistakes\n"
            "sam,3,2,1,0,2.5,0,0\n"
            "lin,3,1,1,1,1.5,0,0\n"
            "ada,2,0,0,2,0,1,1\n");
  EXPECT_THAT(results.standings_table(), ContainsRegex("1 +sam +3 +2 +1 +0 +2.5 +0 +0\n"));
  EXPECT_THAT(results.cross_table(), ContainsRegex("2 +lin +0.5 +- +1\n"));
}

TEST(Standings, NamesStayTextInASpreadsheet) {
  const auto csv_for = [](const std::string& name) {
    const Tournament tournament{.bots = {{.name = name}}};
    return Results(tournament).standings_csv();
  };
  EXPECT_THAT(csv_for("=1+1"), HasSubstr("\n'=1+1,0,"));
  EXPECT_THAT(csv_for("007"), HasSubstr("\n'007,0,"));
  EXPECT_THAT(csv_for(R"(Lee, "Al")"), HasSubstr(R"("Lee, ""Al""",0,)"));
  EXPECT_THAT(csv_for("Zoë"), StartsWith("\xEF\xBB\xBFname,"));
}

}  // namespace
}  // namespace ttt::client
