// Local games, as plain mode writes them.
#include "client/plain/transcript.hpp"

#include <gmock/gmock.h>

#include "client/play/local_table.hpp"
#include "client/play/session.hpp"
#include "tests/support/eventually.hpp"
#include "tests/support/temp_folder.hpp"

namespace ttt::client::plain {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using Lines = std::vector<std::string>;

/// A game at one keyboard.
class LocalGame {
 public:
  explicit LocalGame(const LocalMatch& match, Style style = Style::letters)
      : table_(loop_, match, {.seed = 1, .move_time = 10ms}), session_(table_, style) {
    await_question();
  }

  /// Two people, from the position after some moves.
  explicit LocalGame(Style style, const Lines& moves = {})
      : LocalGame({.first = First::alternate, .progress = {.moves = moves}}, style) {}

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
    return out_;
  }

  void await_question() {
    ASSERT_TRUE(test::eventually([this] {
      while (const auto messages = session_.poll()) transcript_.show(*messages, session_.view());
      return session_.ended() || session_.view().question() != Question::none;
    }));
    transcript_.ask(session_.view());
    for (const Text& piece : transcript_.take()) (piece.is_error ? errors_ : out_) += piece.text;
  }

  const std::string& errors() const { return errors_; }
  const protocol::State& state() const { return *session_.view().state; }
  Session& session() { return session_; }

 private:
  std::string out_;
  std::string errors_;
  Loop loop_;
  LocalTable table_;
  Session session_;
  Transcript transcript_{true};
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

TEST(Hint, StillComesIfChatIsTriedMeanwhile) {
  LocalGame game(Style::letters);
  game.type("hint");
  game.type("say hurry up");
  game.await_question();
  EXPECT_THAT(game.answer({}), HasSubstr("Hint: try "));
}

TEST(Hint, GivesTheChancesInUltimateAsAnEstimate) {
  EXPECT_THAT(LocalGame({.variant = find_variant("ultimate")}).answer({"hint"}),
              testing::ContainsRegex("Hint: try .*stimate.*[0-9]+%"));
}

TEST(Undo, TakesBackAMoveAWinOrAResignationWithItsScore) {
  LocalGame game(Style::letters, {"TR", "TL", "CR", "CL"});
  for (const char* ending : {"BR", "resign"}) {
    game.answer({ending, "undo"});
    EXPECT_EQ(game.state().ply, 4);
    EXPECT_EQ(game.state().score, Score());
  }
  EXPECT_THAT(game.answer({"undo"}), EndsWith("Enter move for O: "));
  EXPECT_EQ(game.state().ply, 3);
}

TEST(Undo, TakesBackTheComputersReplyTooButNeverItsOpening) {
  LocalGame game({.computer = engine::Level::best, .person = Mark::O});
  const protocol::State opened = game.state();
  game.answer({opened.variant()->name_of(opened.position->legal().front())});
  EXPECT_EQ(game.state().ply, 3);
  game.answer({"undo", "undo"});
  EXPECT_TRUE(game.state() == opened);
  EXPECT_THAT(game.errors(), HasSubstr("no move to take back"));
}

TEST(Review, IsOfferedOnlyWhenTheGameIsOver) {
  LocalGame game(Style::letters, {"TR", "TL", "CR", "CL"});
  game.answer({"review"});
  EXPECT_FALSE(game.session().take_review());
  game.answer({"BR", "review"});
  EXPECT_THAT(game.session().take_review().value().moves,
              ElementsAre("TR", "TL", "CR", "CL", "BR"));
}

TEST(ClaimedMatch, ComesBackWholeAndTheDamagedAreSkipped) {
  const test::TempFolder home;
  Match match(*find_variant("ultimate"), First::alternate, {.game = 2, .score = {.draws = 1}});
  match.play(Mark::O, "CC TL");
  match.concede(Mark::X, reason::resign);
  const LocalMatch saved{.variant = &match.variant(),
                         .first = First::alternate,
                         .names = {.x = "Computer/casual", .o = "Zoë B"},
                         .computer = engine::Level::casual,
                         .person = Mark::O,
                         .progress = match.progress()};
  {
    SavedFile file(home / "local");
    save(saved, file);
  }
  test::write_file(home / "local/cut", "ttt local 1\nAda\nLin\nclassic x");
  test::write_file(home / "local/illegal", "ttt local 1\nA\nB\nclassic x - X 1 0 0 0 -\nCC\nCC\n");

  const auto found = claim_saved_match(home / "local");
  ASSERT_TRUE(found);
  EXPECT_EQ(found->match.progress, saved.progress);
  EXPECT_EQ(found->match.names, saved.names);
  EXPECT_EQ(found->match.computer, saved.computer);
  EXPECT_EQ(found->match.person, Mark::O);
  EXPECT_FALSE(claim_saved_match(home / "local")) << "It is in use now.";
}

}  // namespace
}  // namespace ttt::client::plain
