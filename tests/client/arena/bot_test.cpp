#include "client/arena/bot.hpp"

#include <gmock/gmock.h>

#include <csignal>
#include <thread>

#include "tests/support/eventually.hpp"
#include "tests/support/shell_bots.hpp"
#include "tests/support/typed_bot.hpp"

namespace ttt::client {
namespace {

using namespace std::chrono_literals;
using testing::EndsWith;
using testing::HasSubstr;

Position position(const std::vector<std::string>& moves, std::string_view variant = "classic") {
  return Position(Match(*find_variant(variant), First::x, {.moves = moves}));
}

std::unique_ptr<engine::Strategy> program(const std::string& command,
                                          const Conditions& conditions = {
                                              .move_time = test::patience}) {
  return test::typed_bot("", command).start({}, conditions);
}

Cell answer_of(const std::string& command, const Position& state = position({})) {
  return program(command)->choose(state, {});
}

Forfeit forfeit_of(const std::string& command, std::chrono::milliseconds move_time = test::patience,
                   const Position& state = position({"CC"})) try {
  program(command, {&state.variant(), move_time})->choose(state, {});
  return {fault::machine, "did not forfeit", ""};
} catch (const Forfeit& forfeit) {
  return forfeit;
}

class Program : public testing::Test {
 protected:
  // As in ttt itself: a bot may exit before it is written to.
  void SetUp() override { static_cast<void>(std::signal(SIGPIPE, SIG_IGN)); }
};

TEST_F(Program, ReadsTheLastMoveAndTheLegalOnes) {
  EXPECT_EQ(forfeit_of("head -n 4 >&2", test::patience,
                       position({"TL", "CC", "TR", "TC", "BC", "CL", "CR"}))
                .errors,
            "1 2\n2\n2 0\n2 2\n");
  EXPECT_EQ(
      forfeit_of("head -n 3 >&2; echo $TTT_VARIANT >&2", test::patience, position({}, "ultimate"))
          .errors,
      "-1 -1\n81\n0 0\nultimate\n");
}

TEST_F(Program, MayAnswerUntidily) {
  for (const char* command : {R"(printf '1 2\r\n')", "echo '  1   2  good luck'", "printf '1 2'",
                              "echo; echo 1 2", "printf 1; sleep 0.05; echo ' 2'"}) {
    EXPECT_EQ(answer_of(command), (Cell{1, 2})) << command;
  }
}

TEST_F(Program, NeedNeverRead) {
  const auto bot = program("exec <&-; echo 0 0; echo 2 2; sleep 100");
  EXPECT_EQ(bot->choose(position({}), {}), (Cell{0, 0}));
  EXPECT_EQ(bot->choose(position({"TL", "CC"}), {}), (Cell{2, 2}));
}

TEST_F(Program, OutlivesTheThreadThatAskedForItsFirstMove) {
  const auto bot = program(test::bot_that("sleep 0.1; echo $first"));
  std::jthread([&] { bot->choose(position({}), {}); }).join();
  EXPECT_EQ(bot->choose(position({"TL", "CC"}), {}), (Cell{0, 1}));
}

TEST_F(Program, ForfeitsByEndingAndIsToldHow) {
  EXPECT_THAT(forfeit_of("./missing").what(), HasSubstr("not found"));
  EXPECT_THAT(forfeit_of("true").what(), HasSubstr("exited"));
  EXPECT_THAT(forfeit_of("exit 3").what(), HasSubstr("exit status 3"));
  EXPECT_THAT(forfeit_of("exit 255").what(), HasSubstr("exit status 255"));
  EXPECT_THAT(forfeit_of("kill -KILL $$").what(), HasSubstr("Killed"));
}

TEST_F(Program, ForfeitsByAnAnswerThatIsNotALegalMove) {
  EXPECT_THAT(forfeit_of("echo TL").what(), HasSubstr("\"TL\", which is not a row and a column"));
  EXPECT_THAT(forfeit_of(R"(printf '\033[2J\377\n')").what(), testing::Not(HasSubstr("\x1B")));
  EXPECT_THAT(forfeit_of("echo 0 -1").what(), HasSubstr("off the board"));
  EXPECT_THAT(forfeit_of("echo 1 1").what(), HasSubstr("taken"));
  EXPECT_THAT(forfeit_of("echo 8 8", test::patience, position({"CC TL"}, "ultimate")).what(),
              HasSubstr("board that may not be played"));
}

TEST_F(Program, ForfeitsByTwoAnswersInOneTurn) {
  EXPECT_STREQ(forfeit_of(test::bot_that(R"(printf '0 0\n0 1\n')")).what(),
               "printed two answers in one turn: 0 0, and then 0 1");
}

TEST_F(Program, IsNotBlamedForAnIllegalMoveWhenItsSecondAnswerComesLate) {
  const auto second_turn_of = [](const std::string& answers) -> std::string {
    const auto bot = program(test::bot_that(answers));
    bot->choose(position({}), {});
    try {
      bot->choose(position({"TL", "CC"}), {});
    } catch (const Forfeit& forfeit) {
      return forfeit.what();
    }
    return "did not forfeit";
  };
  // The second answer is held back until the next turn, and so surely comes after the first.
  EXPECT_EQ(second_turn_of(R"(printf "$held$first\n"; held="$first\n")"),
            "printed two answers in its previous turn: 0 0, and then 0 0");
  EXPECT_EQ(second_turn_of("echo 0 0"), "answered 0 0, which is a square that is taken");
}

TEST_F(Program, IsSummedUpByTheLineThatNamesItsError) {
  EXPECT_EQ(
      forfeit_of(R"(printf 'thinking\nTypeError: no\n  at f (error.js)\n\nNode v1\n' >&2; exit 1)")
          .summary(),
      "crashed (exit status 1) | TypeError: no");
}

TEST(Crashes, AreToldApartByCauseAndPlaceButNotByValues) {
  const auto signature = [](const std::string& errors, int signal = 0) {
    Forfeit crash(fault::crashed, "crashed " + std::to_string(signal), errors);
    crash.signal = signal;
    return crash.signature();
  };
  const std::string here = "  File \"bot.py\", line 3\n";
  EXPECT_EQ(signature(here + "KeyError: 'XO' 1"), signature(here + "KeyError: 'OX' 2"));
  EXPECT_NE(signature(here + "KeyError: 1"), signature(here + "IndexError: 1"));
  EXPECT_NE(signature(here + "KeyError"), signature("  File \"bot.py\", line 4\nKeyError"));
  EXPECT_NE(signature("Exception\n\tat java.base/List\n\tat Bot.one(Bot.java:3)"),
            signature("Exception\n\tat java.base/List\n\tat Bot.one(Bot.java:4)"));
  const std::string library = "  File \"/usr/lib/python3/random.py\", line 9\nIndexError";
  EXPECT_NE(signature(here + library), signature("  File \"bot.py\", line 4\n" + library));
  EXPECT_EQ(signature("left", SIGSEGV), signature("right", SIGSEGV));
  EXPECT_NE(signature("", SIGSEGV), signature("", SIGABRT));
  EXPECT_NE(signature("left", SIGABRT), signature("right", SIGABRT));
}

TEST_F(Program, HasEachTurnsTimeAndTheStartOfItsNotesKept) {
  std::vector<Turn> turns;
  const std::string answers =
      "echo after $last >&2; test \"$last\" = '1 1' && "
      "head -c 50000 /dev/zero >&2; sleep 1; echo $first";
  const auto bot = test::typed_bot("", test::bot_that(answers))
                       .start({}, {.move_time = test::patience}, nullptr, &turns);
  for (const auto& moves :
       std::vector<std::vector<std::string>>{{}, {"TL", "CC"}, {"TL", "CC", "TC", "TR"}}) {
    bot->choose(position(moves), {});
  }
  ASSERT_EQ(turns.size(), 3U);
  EXPECT_EQ(turns[0].notes, "after -1 -1\n");
  EXPECT_EQ(turns[1].notes.size(), note_bytes_to_keep);
  EXPECT_EQ(turns[2].notes, "after 0 2\n");
  EXPECT_TRUE(turns[1].is_cut && !turns[2].is_cut);
  EXPECT_GE(turns[2].time, 750ms);  // Its waits for a core are taken off, and partly estimated.
}

TEST_F(Program, IsPointedToTheFlagThatGivesItReadline) {
  const Forfeit forfeit = forfeit_of("echo 'ReferenceError: readline is not defined' >&2; exit 1");
  EXPECT_THAT(forfeit.summary(), HasSubstr("--codingame"));
  EXPECT_THAT(forfeit.explanation("It", position({})), HasSubstr("--codingame"));
}

TEST_F(Program, UnderLenientConditionsHasItsFirstTurnTimedFromWhenItReadsIt) {
  const std::string command = "sleep 1.1; " + test::bot_that("sleep 1.1; echo $first");
  const auto bot = program(command, {.move_time = 200ms, .lenient = true});
  EXPECT_EQ(bot->choose(position({}), {}), (Cell{0, 0}));
}

TEST_F(Program, HasAtLeastASecondForItsFirstAnswer) {
  EXPECT_THAT(forfeit_of("sleep 100", 1ms).what(), HasSubstr("no answer within 1000 ms"));
}

TEST_F(Program, CannotHoldUpTheGameByFloodingItsOutput) {
  EXPECT_THAT(forfeit_of("cat /dev/zero").what(), HasSubstr("not a row and a column"));
  EXPECT_THAT(forfeit_of("yes ''", 1ms).what(), HasSubstr("no answer"));
}

TEST_F(Program, MayFloodStandardErrorOfWhichOnlyTheEndIsKept) {
  const std::string flood = "yes thinking | head -c 1000000 >&2; ";
  EXPECT_EQ(answer_of(flood + "echo 1 2"), (Cell{1, 2}));
  const std::string errors = forfeit_of(flood + "echo last words >&2").errors;
  EXPECT_THAT(errors, EndsWith("last words\n"));
  EXPECT_LT(errors.size(), 10'000U);
}

TEST_F(Program, IsToldItsOwnTimeWhenItIsLate) {
  Diagnosis diagnosis;
  const auto bot =
      test::typed_bot("", "sleep 1.5; echo 0 0").start({}, {.move_time = 100ms}, &diagnosis);
  EXPECT_THAT(
      [&] { bot->choose(position({}), {}); },
      testing::ThrowsMessage<Forfeit>(testing::ContainsRegex("answered after 1[0-9]{3} ms")));
}

}  // namespace
}  // namespace ttt::client
