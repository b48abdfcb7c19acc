#include "common/game/position.hpp"

#include <gtest/gtest.h>

#include <random>
#include <stdexcept>

namespace ttt {
namespace {

void expect_same_answers(const Game& copy, const Game& played) {
  EXPECT_EQ(copy.cells(), played.cells());
  EXPECT_EQ(copy.legal(), played.legal());
  EXPECT_EQ(copy.result(), played.result());
  EXPECT_EQ(copy.forced_board(), played.forced_board());
  for (const Square board : all_squares) {
    EXPECT_EQ(copy.holder(board), played.holder(board));
    EXPECT_EQ(copy.is_open(board), played.is_open(board));
  }
}

TEST(Position, AnswersAsTheGameThatWasPlayedInEveryVariant) {
  std::mt19937 random(1);
  for (const Variant& variant : all_variants()) {
    for (int game = 0; game < 10; ++game) {
      Match match(variant);
      while (match.status() == Status::playing) {
        const std::vector<Cell> legal = Position(match).legal();
        ASSERT_FALSE(match.play(match.turn(), legal.at(random() % legal.size())));
        expect_same_answers(Position(match).game(), match.game());
      }
      EXPECT_FALSE(Position(match).turn());
      EXPECT_TRUE(Position(match).legal().empty());
    }
  }
}

TEST(Position, KnowsUltimatesBoards) {
  std::string cells = "XXX......XOXXOOOXX";
  cells.resize(81, no_mark);
  const Variant& ultimate = *find_variant("ultimate");
  const Position sent_to_centre(ultimate, cells, Cell::at(13), Mark::X);
  const Game& game = sent_to_centre.game();
  EXPECT_EQ(game.holder(Square(0)), Mark::X);
  EXPECT_EQ(game.holder(Square(1)), std::nullopt);
  EXPECT_FALSE(game.is_open(Square(1)));
  EXPECT_EQ(game.forced_board(), Square(4));
  EXPECT_FALSE(game.is_playable(Square(5)));
  EXPECT_EQ(game.mark_at(Cell::at(10)), Mark::O);

  const Position sent_to_a_full_board(ultimate, cells, Cell::at(10), Mark::X);
  EXPECT_EQ(sent_to_a_full_board.game().forced_board(), std::nullopt);
  EXPECT_EQ(sent_to_a_full_board.legal().size(), 63);
}

TEST(Position, RefusesCellsThatDoNotFit) {
  EXPECT_THROW(Position(default_variant(), "XO", std::nullopt, Mark::X), std::invalid_argument);
  EXPECT_THROW(Position(default_variant(), "XO......?", {}, Mark::X), std::invalid_argument);
}

}  // namespace
}  // namespace ttt
