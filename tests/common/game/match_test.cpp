// A series of games: turns, results, the score and the rematch.
#include "common/game/match.hpp"

#include <gtest/gtest.h>

#include <stdexcept>

namespace ttt {
namespace {

using Squares = std::vector<std::string>;
using enum Mark;

const Squares opener_wins{"CC", "TL", "BL", "TC", "TR"};
const Squares nobody_wins{"TL", "TC", "TR", "CC", "CL", "CR", "BC", "BL", "BR"};

std::string outcome(const Refused& refused) { return refused ? refused->code : "done"; }

void play(Match& match, const Squares& squares) {
  for (const auto& square : squares) ASSERT_EQ(outcome(match.play(match.turn(), square)), "done");
}

void rematch(Match& match) {
  for (const Mark mark : both_marks) ASSERT_EQ(outcome(match.answer(mark, true)), "done");
}

TEST(Match, XOpensAndThePlayersTakeTurns) {
  Match match;
  EXPECT_EQ(outcome(match.play(O, "CC")), "not_your_turn");
  EXPECT_EQ(outcome(match.play(X, "CC")), "done");
  EXPECT_EQ(outcome(match.play(X, "TL")), "not_your_turn");
  EXPECT_EQ(outcome(match.play(O, Cell{.row = 0, .col = 2})), "done");
  EXPECT_EQ(match.game().cells(), "..O.X....");
}

TEST(Match, ABadMoveNeverCostsATurn) {
  Match match;
  play(match, {"CC"});
  const Progress before = match.progress();
  EXPECT_EQ(match.play(O, "cc"), Refusal("square_taken", "CC is taken."));
  EXPECT_EQ(outcome(match.play(O, Cell{.row = 3, .col = 0})), "bad_square");
  EXPECT_EQ(outcome(match.play(O, Cell{.row = 0, .col = -1})), "bad_square");

  const Refusal typo = match.play(O, "ML").value();
  EXPECT_EQ(typo.code, "bad_square");
  EXPECT_TRUE(typo.text.ends_with("Did you mean CL?")) << typo.text;
  EXPECT_EQ(match.progress(), before);
  EXPECT_EQ(match.turn(), O);
}

TEST(Match, ALineEndsTheGame) {
  Match match;
  play(match, opener_wins);
  EXPECT_EQ(match.status(), Status::over);
  EXPECT_EQ(match.result(), (Result{.winner = X, .reason = "line", .line = {"TR", "CC", "BL"}}));
  EXPECT_EQ(outcome(match.play(O, "BR")), "not_playing");
}

TEST(Match, KeepsTheScoreOverASeries) {
  Match match;
  play(match, opener_wins);
  rematch(match);
  play(match, nobody_wins);
  EXPECT_EQ(match.result(), Result::of(std::nullopt, "full"));
  rematch(match);
  play(match, opener_wins);
  EXPECT_EQ(match.game_number(), 3);
  EXPECT_EQ(match.score(), (Score{.wins = {.x = 2, .o = 0}, .draws = 1}));
}

TEST(Match, EitherPlayerMayResignOnce) {
  Match match;
  EXPECT_EQ(outcome(match.concede(O, reason::resign)), "done");
  EXPECT_EQ(outcome(match.concede(X, reason::resign)), "not_playing");
  EXPECT_EQ(match.result(), Result::of(X, "resign"));
  EXPECT_EQ(match.score(), Score{.wins = {.x = 1}});
}

TEST(Match, ARematchNeedsBothPlayers) {
  Match match;
  EXPECT_EQ(outcome(match.answer(X, true)), "not_over");
  play(match, opener_wins);
  match.answer(X, true);
  match.answer(X, true);
  EXPECT_EQ(match.status(), Status::over);
  match.answer(O, true);
  EXPECT_EQ(match.progress(), (Progress{.game = 2, .score = {.wins = {.x = 1}}}));
  EXPECT_EQ(match.game().cells(), ".........");
  EXPECT_EQ(match.turn(), X);
}

TEST(Match, OneNoClosesIt) {
  Match match;
  play(match, opener_wins);
  match.answer(X, true);
  match.answer(O, false);
  EXPECT_EQ(match.status(), Status::closed);
  EXPECT_TRUE(match.answer(O, true).has_value());
  EXPECT_EQ(match.game_number(), 1);
}

TEST(Match, LeavingForfeitsOnlyAGameInPlay) {
  Match in_play;
  in_play.leave(X);
  EXPECT_EQ(in_play.status(), Status::closed);
  EXPECT_EQ(in_play.result(), Result::of(O, "left"));

  Match finished;
  play(finished, opener_wins);
  finished.leave(X);
  EXPECT_EQ(finished.status(), Status::closed);
  EXPECT_EQ(finished.score(), Score{.wins = {.x = 1}});
}

TEST(Match, CanAlternateTheOpener) {
  Match match(default_variant(), First::alternate);
  for (const Mark opener : {X, O, X}) {
    EXPECT_EQ(match.turn(), opener);
    play(match, opener_wins);
    EXPECT_EQ(match.result()->winner, opener);
    rematch(match);
  }
}

TEST(Match, IsRestoredFromItsProgressAtEveryStage) {
  Match match(default_variant(), First::alternate);
  const auto expect_restored = [&](const char* stage) {
    const Match restored(default_variant(), First::alternate, match.progress());
    EXPECT_EQ(restored.progress(), match.progress()) << stage;
    EXPECT_EQ(restored.game().cells(), match.game().cells()) << stage;
    EXPECT_EQ(restored.turn(), match.turn()) << stage;
  };
  expect_restored("new");
  play(match, opener_wins);
  expect_restored("won");
  match.answer(O, true);
  expect_restored("a rematch offered");
  match.answer(X, true);
  play(match, {"BR"});
  expect_restored("opened by O");
  match.concede(X, reason::resign);
  expect_restored("resigned");
  match.leave(O);
  expect_restored("closed");
}

TEST(Match, IsNotRestoredFromIllegalMoves) {
  const auto restore = [](const Squares& moves) {
    return Match(default_variant(), First::x, {.moves = moves});
  };
  EXPECT_THROW(restore({"CC", "CC"}), std::invalid_argument);
  EXPECT_THROW(restore({"ZZ"}), std::invalid_argument);
  EXPECT_THROW(restore({"CC", "TL", "BL", "TC", "TR", "BR"}), std::invalid_argument);
}

}  // namespace
}  // namespace ttt
