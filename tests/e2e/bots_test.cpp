// ttt bot, ttt arena and ttt check.
#include <gmock/gmock.h>

#include <algorithm>
#include <csignal>
#include <random>

#include "tests/e2e/peer.hpp"
#include "tests/e2e/programs.hpp"
#include "tests/support/class_folder.hpp"
#include "tests/support/shell_bots.hpp"

namespace ttt::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Bot : public testing::Test {
 protected:
  Child seat(const Words& options) const {
    return home.ttt(Words{"bot", server.address, "--room", "den", "--pause-ms", "0"} + options);
  }

  Home home;
  Server server{home};
};

TEST_F(Bot, TheComputerAndAProgramPlayTheirGamesAndStop) {
  Child best = seat({"--level", "best", "--games", "3"});
  best.await("Waiting for an opponent");
  Child program = seat({"--exec", first_move_bot(), "--move-ms", "20000"});
  for (const Finished& run : {best.finish(), program.finish()}) {
    EXPECT_EQ(run.status, 0);
    EXPECT_THAT(run.out, AllOf(HasSubstr("Game 3: "), Not(HasSubstr("Game 4: ")),
                               Not(HasSubstr("played")), HasSubstr("Player O has won 0 games.")));
    EXPECT_THAT(run.errors, IsEmpty());
  }
}

TEST_F(Bot, TwoComputersFinishAGameOfUltimate) {
  Child first =
      seat({"--level", "best", "--move-ms", "5", "--variant", "ultimate", "--games", "1"});
  first.await("Waiting for an opponent");
  EXPECT_THAT(seat({"--level", "random"}).finish().out, HasSubstr("Game 1: "));
  EXPECT_THAT(home.run_ttt({"replay", server.address, "1"}).out,
              ContainsRegex("17\\. .* played [TCB][LCR] [TCB][LCR]\\."));
}

TEST_F(Bot, AProgramThatBreaksTheRulesResignsAndCtrlCLeaves) {
  Child bot = seat({"--exec", bot_that("echo 7 7")});
  bot.await("Waiting for an opponent");
  Peer lin(server.port, "Lin", "den");
  EXPECT_EQ(lin.await_status(Status::over).result->reason, "resign");
  EXPECT_THAT(bot.stop(SIGINT).errors, HasSubstr("off the board"));
  EXPECT_EQ(lin.await_status(Status::closed).score.wins.o, 1);
}

TEST(Arena, WillNotWriteTheStandingsOverTheGames) {
  const Finished run =
      Home().run_ttt({"arena", "--csv", "out", "--record", "./out", "random", "best"});
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.errors, HasSubstr("a file each"));
}

TEST(Arena, WritesTheStandingsAndGamesThatReplayOpens) {
  const Home home;
  const Finished run = home.run_ttt({"arena", "--move-ms", "20000", "--csv", home / "class.csv",
                                     "--record", home / "games", "ada=echo oops >&2; exit 3",
                                     "lin=" + first_move_bot(), "sam=" + first_move_bot()});
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out, AllOf(HasSubstr("ada crashed"), HasSubstr("| oops")));
  // When both take the first free square, whoever opens wins.
  EXPECT_THAT(read_file(home / "class.csv"),
              testing::MatchesRegex("name,games,wins,draws,losses,points,forfeits,mistakes\n"
                                    "lin,4,3,0,1,3,0,[0-9]+\n"
                                    "sam,4,3,0,1,3,0,[0-9]+\n"
                                    "ada,4,0,0,4,0,4,0\n"));
  EXPECT_THAT(home.run_ttt({"replay", "--file", home / "games"}).out,
              AllOf(HasSubstr("Game 1: "), HasSubstr("forfeit"), HasSubstr("Game 6: ")));
  EXPECT_THAT(home.run_ttt({"replay", "--file", home / "games", "3"}).out,
              AllOf(HasSubstr("7. lin (X) played BL."), Not(HasSubstr("Game 1: "))));
  EXPECT_EQ(home.run_ttt({"replay", "--file", home / "class.csv"}).status, 1);
}

TEST(Arena, AFileThatCannotBeWrittenIsFoundOutBeforeAnyGame) {
  const Home home;
  const Finished run = home.run_ttt({"arena", "--csv", home / "no/such.csv", "best", "best"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.errors, HasSubstr("no/such.csv"));
  EXPECT_THAT(run.out, IsEmpty());
}

/// An arena whose first game is over, and whose second is stuck on a bot that has children.
class StuckArena : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_TRUE(eventually([this] { return sleepers() == 3; }));
  }

  /// A bot has none of the user's environment, so its processes are known by their last word.
  std::ptrdiff_t sleepers() const {
    return std::ranges::count_if(
        std::filesystem::directory_iterator("/proc"), [&](const auto& entry) {
          return read_file(entry.path() / "cmdline").ends_with('\0' + seconds + '\0');
        });
  }

  Home home;
  std::string seconds = "100." + std::to_string(std::random_device()());
  Child arena =
      home.ttt({"arena", "--jobs", "1", "--move-ms", "60000", "--csv", home / "class.csv", "best",
                "best", "stuck=s=" + seconds + "; setsid sleep $s & sleep $s & sleep $s"});
};

TEST_F(StuckArena, CtrlCKeepsTheResultsSoFar) {
  EXPECT_THAT(arena.stop(SIGINT).errors, HasSubstr("1 of the 6 games"));
  EXPECT_THAT(read_file(home / "class.csv"), HasSubstr("\nbest,1,0,1,0,0.5,0,0\n"));
  EXPECT_EQ(sleepers(), 0);
}

TEST_F(StuckArena, NoProcessOutlivesEvenSigkill) {
  arena.stop(SIGKILL);
  EXPECT_TRUE(eventually([this] { return sleepers() == 0; }));
}

TEST(OwnBot, PlaysEachGameAfreshAndTakesNoMoveBack) {
  const ClassFolder ada;
  // It would run off the board if one process were kept for both games.
  ada.add("src/bot.sh", bot_that("echo 0 $((turns++))"));
  const Finished run = Home().run_ttt({"local", "--move-ms", "20000", "--vs", ada / ""},
                                      "BL\nundo\nBC\nBR\nY\nCL\nCC\nBL\nN\n");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out, ContainsRegex("X wins!.*O wins!"));
  EXPECT_THAT(run.errors, AllOf(HasSubstr("taken back"), Not(HasSubstr("forfeit"))));
}

TEST(OwnBot, SaysWhyItFails) {
  const ClassFolder folder;
  folder.add("ada.sh", "echo in choose >&2; echo IndexError >&2; exit 1");
  const Finished crashed = Home().run_ttt(
      {"local", "--move-ms", "20000", "--as", "o", "--vs", folder / "ada.sh"}, "N\n");
  EXPECT_THAT(crashed.out, HasSubstr("O wins"));
  EXPECT_THAT(crashed.errors, ContainsRegex("ada forfeits: it crashed .* IndexError.*in choose"));

  folder.add("vic.c", "int main(void) { return missing; }");
  const Finished broken = Home().run_ttt({"local", "--vs", folder / "vic.c"});
  EXPECT_EQ(broken.status, 1);
  EXPECT_THAT(broken.errors, ContainsRegex("vic did not compile.*missing"));
}

/// What `ttt check` says of a bot that it fails.
std::string diagnosis_of(const std::string& command, const std::string& move_ms = "20000") {
  const Finished run = Home().run_ttt({"check", "--seed", "1", "--move-ms", move_ms, command});
  EXPECT_EQ(run.status, 1);
  return run.out;
}

TEST(Check, NamesAnIllegalSquare) {
  EXPECT_THAT(diagnosis_of(bot_that("echo 3 0")), HasSubstr("3 0, which is off the board"));
  EXPECT_THAT(diagnosis_of(bot_that("echo 1 1")),
              HasSubstr("1 1, which is a square that is taken"));
}

TEST(Check, ShowsACrashWithTheEndOfStandardError) {
  EXPECT_THAT(diagnosis_of("echo IndexError >&2; exit 1"),
              AllOf(HasSubstr("crashed"), HasSubstr("IndexError")));
}

TEST(Check, RecognisesOutputThatIsNeverFlushed) {
  EXPECT_THAT(diagnosis_of(first_move_bot() + " | sort", "100"), HasSubstr("never flushed"));
}

TEST(Check, RecognisesASlowBot) {
  EXPECT_THAT(diagnosis_of(bot_that("sleep 1.2; echo $first"), "100"), HasSubstr("is too slow"));
}

TEST(Check, ShowsAWorkingBotWhereItGoesWrong) {
  const Finished run =
      Home().run_ttt({"check", "--seed", "1", "--move-ms", "20000", first_move_bot()});
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out, AllOf(HasSubstr("Your bot works"), HasSubstr("---|---|---"),
                             ContainsRegex("A right move is [0-2] [0-2]")));
}

}  // namespace
}  // namespace ttt::test
