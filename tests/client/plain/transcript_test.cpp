// Local games and replays, as plain mode writes them.
#include "client/plain/transcript.hpp"

#include <gmock/gmock.h>

#include <sstream>

#include "client/plain/plain.hpp"
#include "client/play/local_table.hpp"
#include "tests/support/eventually.hpp"

namespace ttt::client::plain {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using Lines = std::vector<std::string>;

std::unique_ptr<engine::Strategy> best() {
  return engine::make_computer(engine::Level::best, 1, 10ms);
}

/// Two people at one keyboard, from the position after some moves.
class LocalGame {
 public:
  explicit LocalGame(Style style, const Lines& moves = {},
                     std::unique_ptr<engine::Strategy> adviser = best())
      : table_(Match(default_variant(), First::alternate, {.moves = moves}),
               {.x = "Player X", .o = "Player O"}, nullptr, std::move(adviser)),
        session_(table_, style) {
    await_question();
  }

  void type(const std::string& line) {
    transcript_.note_input(line);
    transcript_.show(session_.enter(line), session_.view());
  }

  /// Types each line at its prompt, and gives all that has been written.
  std::string answer(const Lines& lines) {
    for (const std::string& line : lines) {
      type(line);
      await_question();
    }
    return out_.str();
  }

  void await_question() {
    ASSERT_TRUE(test::eventually([this] {
      while (const auto messages = session_.poll()) transcript_.show(*messages, session_.view());
      return session_.ended() || session_.view().question() != Question::none;
    }));
  }

  std::string errors() const { return errors_.str(); }

 private:
  std::ostringstream out_;
  std::ostringstream errors_;
  LocalTable table_;
  Session session_;
  Transcript transcript_{out_, errors_, true};
};

TEST(Transcript, TheLettersStyleFromATypoToTheNextGame) {
  LocalGame game(Style::letters, {"TR", "TL", "CR", "CL"});
  EXPECT_EQ(game.answer({"9", "br", "Y"}), R"(   L   C   R
T  O |   | X
  ---+---+---
C  O |   | X
  ---+---+---
B    |   |

Enter move for X: 9
Enter move for X: br

   L   C   R
T  O |   | X
  ---+---+---
C  O |   | X
  ---+---+---
B    |   | X

X wins!

Scoreboard:
Player X has won 1 game.
Player O has won 0 games.

Would you like to play again? (Y/N) Y

   L   C   R
T    |   |
  ---+---+---
C    |   |
  ---+---+---
B    |   |

Enter move for O: )");
  EXPECT_THAT(game.errors(), HasSubstr("Did you mean BR?"));
}

TEST(Transcript, TheGridStyleFromATakenSquareToADraw) {
  LocalGame game(Style::grid, {"TL", "CC", "TR", "TC", "BC", "CL", "CR", "BR"});
  const std::string question =
      " X | O | X \n"
      "---|---|---\n"
      " O | O | X \n"
      "---|---|---\n"
      "   | X | O \n"
      "\n"
      "Player X's turn:\n";
  EXPECT_EQ(game.answer({"0", "1", "2", "0", "n"}), question +
                                                        "Enter row (0-2): 0\n"
                                                        "Enter column (0-2): 1\n"
                                                        "Invalid move, try again\n"
                                                        "\n" +
                                                        question +
                                                        "Enter row (0-2): 2\n"
                                                        "Enter column (0-2): 0\n"
                                                        "\n"
                                                        " X | O | X \n"
                                                        "---|---|---\n"
                                                        " O | O | X \n"
                                                        "---|---|---\n"
                                                        " X | X | O \n"
                                                        "\n"
                                                        "It's a draw!\n"
                                                        "\n"
                                                        "Scoreboard:\n"
                                                        "Player X has won 0 games.\n"
                                                        "Player O has won 0 games.\n"
                                                        "\n"
                                                        "Would you like to play again? (Y/N) n\n");
  EXPECT_THAT(game.errors(), HasSubstr("taken"));
}

TEST(Transcript, WhoeverIsToMoveResigns) {
  EXPECT_THAT(LocalGame(Style::letters, {"CC"}).answer({"resign"}),
              HasSubstr("Player O resigned.\n\nX wins!\n"));
}

TEST(Hint, NamesAMoveAndWhatItLeadsToAndAsksAgain) {
  EXPECT_THAT(LocalGame(Style::letters, {"TR", "TL", "CR", "CL"}).answer({"hint"}),
              EndsWith("Hint: try BR. It wins, with best play.\nEnter move for X: "));
  EXPECT_THAT(LocalGame(Style::grid, {"TL"}).answer({"hint"}), HasSubstr("try 1 1. It draws"));
}

/// It thinks until it is told to stop, or is let go.
class SlowAdviser final : public engine::Strategy {
 public:
  explicit SlowAdviser(std::stop_token let_go) : let_go_(std::move(let_go)) {}

  Cell choose(const protocol::State& /*state*/, const std::stop_token& stop) override {
    test::eventually([&] { return stop.stop_requested() || let_go_.stop_requested(); });
    return {1, 1};
  }

 private:
  std::stop_token let_go_;
};

TEST(Hint, StillComesIfChatIsTriedMeanwhile) {
  std::stop_source let_go;  // NOLINT(misc-const-correctness): request_stop is const in GCC alone.
  LocalGame game(Style::letters, {}, std::make_unique<SlowAdviser>(let_go.get_token()));
  game.type("hint");
  game.type("say hurry up");
  let_go.request_stop();
  game.await_question();
  EXPECT_THAT(game.answer({}), HasSubstr("Hint: try CC."));
}

protocol::GameRecord record_of(const Lines& moves, Mark first = Mark::X) {
  return {.id = 7,
          .variant = "classic",
          .players = {.x = "Ada", .o = "Lin"},
          .first = first,
          .moves = moves,
          .result = Result::of(Mark::X, reason::resign)};
}

TEST(Replay, MarksEachMoveThatThrewAwayADrawOrAWin) {
  // Only the centre holds against a corner; later X has three in a row on offer, and looks away.
  const Replay replay(record_of({"TL", "CL", "TC", "CC", "BR"}), Style::letters);
  Lines mistakes;
  for (const Replay::Step& step : replay.steps) mistakes.push_back(step.mistake);
  EXPECT_THAT(mistakes, ElementsAre("", "", "Mistake: that threw away a draw. CC was better.", "",
                                    "", "Mistake: that threw away a win. TR was better."));
}

TEST(Replay, FollowsWhoOpenedAndEndsWithTheRecordedResult) {
  std::ostringstream out;
  print_replay(out, Replay(record_of({"CC"}, Mark::O), Style::grid), Style::grid);
  EXPECT_THAT(out.str(), HasSubstr("1. Lin (O) played 1 1."));
  EXPECT_THAT(out.str(), EndsWith("Lin (O) resigned.\nX wins!\n"));
}

TEST(Replay, RefusesAGameThatItCannotFollow) {
  EXPECT_THROW(Replay(record_of({"CC", "CC"}), Style::letters), std::runtime_error);
  protocol::GameRecord newer = record_of({});
  newer.variant = "cubic";
  EXPECT_THROW(Replay(newer, Style::letters), std::runtime_error);
}

}  // namespace
}  // namespace ttt::client::plain
