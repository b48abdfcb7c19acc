// Playing a tournament, and its standings.
#include "client/arena/tournament.hpp"

#include <gmock/gmock.h>
#include <sched.h>

#include <csignal>
#include <set>
#include <thread>

#include "client/arena/parallel.hpp"
#include "client/arena/standings.hpp"
#include "tests/support/class_folder.hpp"
#include "tests/support/eventually.hpp"
#include "tests/support/shell_bots.hpp"

namespace ttt::client {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::StartsWith;

std::vector<Entrant> three_levels() {
  using enum engine::Level;
  return {{"random", random}, {"casual", casual}, {"best", best}};
}

/// Each game as its players and moves, in the order that they are reported.
std::vector<std::string> games_of(const Tournament& tournament) {
  std::vector<std::string> games;
  tournament.run(
      [&](const Tournament::Pairing& /*pairing*/, const Bout& bout) {
        games.push_back(bout.record.players.x + " v " + bout.record.players.o);
        for (const std::string& move : bout.record.moves) games.back() += " " + move;
      },
      {});
  return games;
}

TEST(Tournament, EveryPairTakesTurnsToOpen) {
  EXPECT_THAT(
      games_of({.entrants = three_levels()}),
      testing::UnorderedElementsAre(StartsWith("random v casual"), StartsWith("casual v random"),
                                    StartsWith("random v best"), StartsWith("best v random"),
                                    StartsWith("casual v best"), StartsWith("best v casual")));
}

TEST(Tournament, TheSeedDecidesTheGamesWhateverTheJobs) {
  Tournament tournament{.entrants = three_levels(), .games_per_pair = 10, .seed = 7};
  const auto one_at_a_time = games_of(tournament);
  for (const unsigned jobs : {2U, 7U, 64U}) {
    tournament.jobs = jobs;
    EXPECT_EQ(games_of(tournament), one_at_a_time);
  }
  tournament.seed = 8;
  EXPECT_NE(games_of(tournament), one_at_a_time);
}

class BetweenPrograms : public testing::Test {
 protected:
  void SetUp() override { static_cast<void>(std::signal(SIGPIPE, SIG_IGN)); }

  Results play() const {
    Results results(tournament);
    tournament.run([&](const auto& pairing, const Bout& bout) { results.add(pairing, bout); }, {});
    results.settle({});
    return results;
  }

  Tournament tournament{
      .entrants = {{"ada", test::first_move_bot()}, {"lin", test::first_move_bot()}},
      .terms = {.move_time = test::patience}};
};

TEST_F(BetweenPrograms, RepeatedGamesAreWarnedOfUntilShufflingVariesThem) {
  EXPECT_EQ(repeat_warning(play()), "");
  tournament.games_per_pair = 10;
  EXPECT_THAT(repeat_warning(play()), ContainsRegex("ada and lin played the same .* --shuffle"));

  tournament.terms.shuffle = true;
  EXPECT_EQ(repeat_warning(play()), "");
  const auto games = games_of(tournament);
  EXPECT_EQ(std::set(games.begin(), games.end()).size(), 10U);
  tournament.jobs = 3;
  EXPECT_EQ(games_of(tournament), games);
}

TEST_F(BetweenPrograms, ABotThatNeverMovedWinsNothing) {
  tournament.entrants = {{"one", "false"}, {"two", "echo 7 7"}, {"once", "echo 2 2"}};
  const Results results = play();
  EXPECT_EQ(standings_csv(results),
            "name,games,wins,draws,losses,points,forfeits,mistakes\n"
            "once,4,4,0,0,4,0,0\n"
            "one,4,0,0,4,0,3,0\n"
            "two,4,0,0,4,0,3,0\n");
  EXPECT_THAT(cross_table(results), ContainsRegex("one +0 +- +0\n"));
  EXPECT_THAT(fault_lines(results), ContainsRegex("3 +game 1 +one crashed.*loss for both"));
}

TEST_F(BetweenPrograms, ABotThatWasNeverAskedToMoveIsTriedBeforeItWins) {
  tournament.games_per_pair = 1;
  tournament.entrants.front().brain = "false";
  EXPECT_EQ(play()[1].wins, 1);

  tournament.entrants.back().brain = "exit 3";
  const Results results = play();
  EXPECT_EQ(results[1].wins, 0);
  EXPECT_THAT(fault_lines(results), ContainsRegex("a trial +lin crashed \\(exit status 3\\)"));
}

TEST_F(BetweenPrograms, EveryGameOfABotThatDoesNotFlushSaysSo) {
  tournament.entrants = {{"ada", test::first_move_bot() + " | sort"},
                         {"best", engine::Level::best}};
  tournament.terms.move_time = std::chrono::milliseconds(1);
  tournament.jobs = 2;
  std::vector<std::string> faults;
  tournament.run([&](const auto&, const Bout& bout) { faults.push_back(*bout.record.fault); }, {});
  EXPECT_THAT(faults, testing::ElementsAre(HasSubstr("never flushed"), HasSubstr("never flushed")));
}

Bout won_by(std::optional<Mark> winner) {
  return {.record = {.result = Result::of(winner, winner ? reason::line : reason::full)},
          .moves = {{0, 0}, {1, 1}}};
}

TEST(Standings, TallyEachBotAndPutTheBestFirst) {
  const Tournament tournament{.entrants = {{"ada"}, {"lin"}, {"sam"}}};
  Results results(tournament);
  Bout forfeited = won_by(Mark::O);
  forfeited.forfeit = Forfeit(Fault::crashed, "crashed", "");
  Bout blundered = won_by(Mark::X);
  blundered.mistakes.push_back({.mover = Mark::O});
  results.add({.x = 0, .o = 1}, forfeited);
  results.add({.x = 2, .o = 0}, blundered);
  results.add({.x = 1, .o = 2}, won_by(std::nullopt));
  results.add({.x = 2, .o = 1}, won_by(Mark::X));

  EXPECT_EQ(standings_csv(results),
            "name,games,wins,draws,losses,points,forfeits,mistakes\n"
            "sam,3,2,1,0,2.5,0,0\n"
            "lin,3,1,1,1,1.5,0,0\n"
            "ada,2,0,0,2,0,1,1\n");
  EXPECT_THAT(standings_table(results), ContainsRegex("1 +sam +3 +2 +1 +0 +2.5 +0 +0\n"));
  EXPECT_THAT(cross_table(results), ContainsRegex("2 +lin +0.5 +- +1\n"));
}

TEST(Standings, NamesStayTextInASpreadsheet) {
  const auto csv_for = [](const std::string& name) {
    const Tournament tournament{.entrants = {{.name = name}}};
    return standings_csv(Results(tournament));
  };
  EXPECT_THAT(csv_for("=1+1"), HasSubstr("\n'=1+1,0,"));
  EXPECT_THAT(csv_for("007"), HasSubstr("\n'007,0,"));
  EXPECT_THAT(csv_for(R"(Lee, "Al")"), HasSubstr(R"("Lee, ""Al""",0,)"));
  EXPECT_THAT(csv_for("Zoë"), StartsWith("\xEF\xBB\xBFname,"));
}

TEST(UsableCores, FollowTheAffinity) {
  std::jthread([] {
    cpu_set_t this_core{};
    CPU_SET(::sched_getcpu(), &this_core);
    ASSERT_EQ(::sched_setaffinity(0, sizeof this_core, &this_core), 0);
    EXPECT_EQ(usable_cores(), 1U);
  }).join();
}

TEST(UsableCores, FollowTheTightestQuotaOfAGroupAndItsParents) {
  const test::ClassFolder mount;
  mount.add("pod/cpu.max", "250000 100000\n");
  mount.add("pod/job/cpu.max", "max 100000\n");
  mount.add("cpu/old/cpu.cfs_quota_us", "50000\n");
  mount.add("cpu/old/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(core_quota(mount.path(), "/pod/job"), 2U);
  EXPECT_EQ(core_quota(mount.path(), "/old"), 1U);
  EXPECT_EQ(core_quota(mount.path(), "/"), std::nullopt);
}

}  // namespace
}  // namespace ttt::client
