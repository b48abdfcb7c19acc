// One board, its two players, and how squares are typed and drawn.
#include "common/game/board.hpp"

#include <gtest/gtest.h>

#include <sstream>

#include "common/game/typing.hpp"
#include "common/text/render.hpp"

namespace ttt {
namespace {

const Player x(Mark::X);
const Player o(Mark::O);

std::string displayed(const auto& value) {
  std::ostringstream out;
  out << value;
  return out.str();
}

TEST(Player, StartsAsXWithNoWins) {
  EXPECT_EQ(Player().mark(), Mark::X);
  EXPECT_EQ(Player().wins(), 0);
}

TEST(Player, CountsWinsInGoodEnglish) {
  Player player(Mark::O);
  EXPECT_EQ(displayed(player), "Player O has won 0 games.");
  player.add_win();
  EXPECT_EQ(displayed(player), "Player O has won 1 game.");
  player.add_win();
  EXPECT_EQ(displayed(player), "Player O has won 2 games.");
  EXPECT_EQ(player.wins(), 2);
}

TEST(Board, StartsEmpty) {
  const Board board;
  EXPECT_EQ(board.cells(), ".........");
  EXPECT_FALSE(board.is_full());
  EXPECT_FALSE(board.is_draw());
  EXPECT_FALSE(board.winner());
}

TEST(Board, NamesItsSquaresRowByRow) {
  Board board;
  std::string expected;
  for (const char* square : {"TL", "TC", "TR", "CL", "CC", "CR", "BL", "BC", "BR"}) {
    EXPECT_TRUE(board.try_move(x, square));
    expected += 'X';
    EXPECT_EQ(board.cells(), expected + std::string(9 - expected.size(), '.'));
  }
}

TEST(Board, IgnoresLetterCaseAndSurroundingSpace) {
  Board board;
  EXPECT_TRUE(board.try_move(x, "tl"));
  EXPECT_TRUE(board.try_move(o, "  cC\r\n"));
  EXPECT_TRUE(board.try_move(x, "\uFEFFBR"));
  EXPECT_EQ(board.cells(), "X...O...X");
}

TEST(Board, ChangesNothingForABadOrTakenSquare) {
  Board board("....X....");
  for (const char* square : {"CC", "", "T", "LT", "TLL", "ML", "5", "1 1"}) {
    EXPECT_FALSE(board.try_move(o, square)) << square;
  }
  EXPECT_EQ(board.cells(), "....X....");
}

TEST(Board, AllowsOnlyEmptySquaresThatExist) {
  Board board;
  board.place_marker(Square(0, 2), Mark::O);
  EXPECT_EQ(board.cells(), "..O......");
  EXPECT_TRUE(board.is_legal_move(2, 0));
  EXPECT_FALSE(board.is_legal_move(0, 2));
  for (const int outside : {-1, 3}) {
    EXPECT_FALSE(board.is_legal_move(outside, 1));
    EXPECT_FALSE(board.is_legal_move(1, outside));
  }
}

TEST(Board, IsWonByEachOfTheEightLines) {
  for (const char* cells : {"OOO......", "...OOO...", "......OOO", "O..O..O..", ".O..O..O.",
                            "..O..O..O", "O...O...O", "..O.O.O.."}) {
    EXPECT_TRUE(Board(cells).win_by_player(o)) << cells;
    EXPECT_FALSE(Board(cells).win_by_player(x)) << cells;
  }
  EXPECT_FALSE(Board(".OOO.....").win_by_player(o)) << "A line does not wrap around.";
}

TEST(Board, IsADrawOnlyWhenFullWithNoWinner) {
  EXPECT_TRUE(Board("XOXXOOOXX").is_draw());
  EXPECT_FALSE(Board("XOXXOOOX.").is_draw());

  const Board won_by_the_last_move("XOXOXOOXX");
  EXPECT_TRUE(won_by_the_last_move.is_full());
  EXPECT_FALSE(won_by_the_last_move.is_draw());
}

TEST(Board, IsDrawnInTheLettersStyle) {
  const Board board("OOX.X.X..");
  EXPECT_EQ(render(board, Style::letters),
            "   L   C   R\n"
            "T  O | O | X\n"
            "  ---+---+---\n"
            "C    | X |\n"
            "  ---+---+---\n"
            "B  X |   |\n");
  EXPECT_EQ(displayed(board), render(board, Style::letters));
}

TEST(Board, IsDrawnInTheGridStyle) {
  EXPECT_EQ(render(Board("OOX.X.X.."), Style::grid),
            " O | O | X \n"
            "---|---|---\n"
            "   | X |   \n"
            "---|---|---\n"
            " X |   |   \n");
}

TEST(Typing, AdviceNamesTheSquareThatWasMeant) {
  const auto guess_for = [](const char* typed) {
    const std::string advice = square_advice(typed);
    return advice.substr(advice.find(". ") + 2);
  };
  EXPECT_EQ(guess_for("ML"), "Did you mean CL?");
  EXPECT_EQ(guess_for("C"), "Did you mean CC?");
  EXPECT_EQ(guess_for("5"), "Did you mean CC?");
  EXPECT_EQ(guess_for("1 1"), "Did you mean CC?");
  EXPECT_EQ(guess_for("0,2"), "Did you mean TR?");
  EXPECT_EQ(guess_for("lb"), "Did you mean BL?");
}

TEST(Typing, AdviceGivesTheRuleWhenThereIsNothingToGuess) {
  for (const char* typed : {"", "0", "3 3", "banana", "\xFF\xFF"}) {
    EXPECT_EQ(square_advice(typed),
              "A square is a row (T, C or B) and then a column (L, C or R), such as TL or CC.");
  }
}

TEST(Typing, ANumberIsTheWholeText) {
  EXPECT_EQ(parse_int("42"), 42);
  for (const char* text : {"", "4x", "1.5", "4294967300"}) EXPECT_FALSE(parse_int(text)) << text;
}

}  // namespace
}  // namespace ttt
