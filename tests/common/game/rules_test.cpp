// The rules of each variant, against published counts and against random play.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>

#include "common/game/match.hpp"
#include "common/game/ultimate.hpp"
#include "common/text/render.hpp"

namespace ttt {
namespace {

using Cells = std::vector<Cell>;
using Names = std::vector<std::string>;

const Variant& ultimate_rules() { return *find_variant("ultimate"); }

std::unique_ptr<Game> replay(const Variant& variant, const Cells& moves) {
  auto game = variant.start();
  Mark mark = Mark::X;
  for (const Cell cell : moves) {
    EXPECT_FALSE(game->play(mark, cell));
    mark = opponent(mark);
  }
  return game;
}

/// The cell under each of the eight rotations and reflections of a grid.
std::array<Cell, 8> images_of(Cell cell, int side) {
  std::array<Cell, 8> images;
  for (std::size_t i = 0; i < images.size(); i += 2) {
    images.at(i) = cell;
    images.at(i + 1) = {.row = cell.col, .col = cell.row};
    cell = {.row = cell.col, .col = side - 1 - cell.row};
  }
  return images;
}

/// Of the eight images of a classic board, the one that sorts first.
std::string canonical(const std::string& board) {
  std::vector<std::string> boards(8, board);
  for (std::size_t from = 0; from < board.size(); ++from) {
    const auto images = images_of(Cell::at(from), 3);
    for (std::size_t i = 0; i < images.size(); ++i) boards[i][images.at(i).index()] = board[from];
  }
  return std::ranges::min(boards);
}

/// The whole classic tree. What follows a position is counted once, and added for each way there.
struct Tree {
  std::map<std::string, Score> games_from;
  int final_positions = 0;
  int final_positions_won_by_x = 0;

  Score walk(Cells& moves) {
    const auto game = replay(default_variant(), moves);
    if (const auto known = games_from.find(game->cells()); known != games_from.end()) {
      return known->second;
    }
    Score games;
    if (const auto result = game->result()) {
      ++(result->winner ? games.wins[*result->winner] : games.draws);
      ++final_positions;
      if (result->winner == Mark::X) ++final_positions_won_by_x;
    } else {
      for (const Cell cell : game->legal()) {
        moves.push_back(cell);
        const Score below = walk(moves);
        moves.pop_back();
        games.wins.x += below.wins.x;
        games.wins.o += below.wins.o;
        games.draws += below.draws;
      }
    }
    return games_from[game->cells()] = games;
  }
};

TEST(Classic, TheWholeTreeHasThePublishedCounts) {
  Tree tree;
  Cells moves;
  const Score games = tree.walk(moves);
  EXPECT_EQ(games.wins.x + games.wins.o + games.draws, 255'168);
  EXPECT_EQ(games.wins.x, 131'184);
  EXPECT_EQ(games.wins.o, 77'904);
  EXPECT_EQ(games.draws, 46'080);
  EXPECT_EQ(tree.games_from.size(), 5'478);
  EXPECT_EQ(tree.final_positions, 958);
  EXPECT_EQ(tree.final_positions_won_by_x, 626);

  std::set<std::string> up_to_symmetry;
  for (const auto& [board, score] : tree.games_from) up_to_symmetry.insert(canonical(board));
  EXPECT_EQ(up_to_symmetry.size(), 765);
}

/// The ways to go on for `depth` more moves. No game of Ultimate ends this early.
std::size_t count_sequences(Cells moves, int depth) {
  const Cells legal = replay(ultimate_rules(), moves)->legal();
  if (depth == 1) return legal.size();
  std::size_t count = 0;
  moves.emplace_back();
  for (const Cell cell : legal) {
    moves.back() = cell;
    count += count_sequences(moves, depth - 1);
  }
  return count;
}

// The counts are those of github.com/toanth/motors.
TEST(Ultimate, HasThePublishedMoveCountsToDepthFive) {
  EXPECT_EQ(count_sequences({}, 1), 81);
  EXPECT_EQ(count_sequences({}, 2), 720);
  EXPECT_EQ(count_sequences({}, 3), 6'336);
  EXPECT_EQ(count_sequences({}, 4), 55'080);
  EXPECT_EQ(count_sequences({}, 5), 473'256);
}

// Openings that mirror each other have the same count, which leaves 15 of the 81 to walk.
TEST(Ultimate, HasThePublishedMoveCountAtDepthSix) {
  std::map<std::size_t, std::size_t> openings_like;
  for (const Cell cell : ultimate::start()->legal()) {
    ++openings_like[std::ranges::min(images_of(cell, 9), {}, &Cell::index).index()];
  }
  std::size_t count = 0;
  for (const auto& [index, alike] : openings_like) {
    count += alike * count_sequences({Cell::at(index)}, 5);
  }
  EXPECT_EQ(count, 4'020'960);
}

Match ultimate_after(const Names& moves) { return {ultimate_rules(), First::x, {.moves = moves}}; }

std::string attempt(Match& match, const Move& move) {
  const Refused refused = match.play(match.turn(), move);
  return refused ? refused->code : "played " + ultimate::name_of(match.moves().back());
}

TEST(Ultimate, TheSquarePlayedNamesTheOpponentsBoard) {
  Match match = ultimate_after({"CC TL"});
  EXPECT_EQ(attempt(match, "BR CC"), "wrong_board");
  EXPECT_EQ(attempt(match, "CC TL"), "square_taken") << "This is tested before the board.";
  EXPECT_EQ(attempt(match, "tl br"), "played TL BR");
}

TEST(Ultimate, TheSquareAloneWillDoWhenTheBoardIsForced) {
  Match match = ultimate_after({});
  EXPECT_EQ(attempt(match, "CC"), "bad_square");
  EXPECT_EQ(attempt(match, "CC ZZ"), "bad_square");
  EXPECT_EQ(attempt(match, "CC TR"), "played CC TR");
  EXPECT_EQ(attempt(match, "BL"), "played TR BL");
}

TEST(Ultimate, RowsAndColumnsRunOverTheWholeGrid) {
  Match match = ultimate_after({});
  EXPECT_EQ(attempt(match, Cell{.row = 9, .col = 0}), "bad_square");
  EXPECT_EQ(attempt(match, Cell{.row = 2, .col = 3}), "played TC BL");
  EXPECT_EQ(match.game().cells().find('X'), 9 + 6) << "The cells run board by board.";
}

const Names x_wins_a_board{"TL BL", "BL TL", "TL BC", "BC TL", "TL BR", "BR TL"};

TEST(Ultimate, APlayerSentToAWonBoardMayPlayInAnyOpenOne) {
  Match match = ultimate_after(x_wins_a_board);
  EXPECT_EQ(match.game().legal().size(), 8 * 9 - 3);
  EXPECT_EQ(attempt(match, "TL CC"), "wrong_board");
  EXPECT_EQ(attempt(match, "CR CC"), "played CR CC");
}

TEST(Ultimate, IsDrawnWithItsClosedBoards) {
  EXPECT_EQ(render(Position(ultimate_after(x_wins_a_board)), Style::letters),
            "       L       C       R\n"
            "     L C R   L C R   L C R\n"
            "  T  . . . | . . . | . . .\n"
            "T C  . . . | . . . | . . .\n"
            "  B  X X X | . . . | . . .\n"
            "    -------+-------+-------\n"
            "  T  . . . | . . . | . . .\n"
            "C C  . . . | . . . | . . .\n"
            "  B  . . . | . . . | . . .\n"
            "    -------+-------+-------\n"
            "  T  O . . | O . . | O . .\n"
            "B C  . . . | . . . | . . .\n"
            "  B  . . . | . . . | . . .\n"
            "Boards won by X: TL\n");
}

TEST(Ultimate, ThreeWonBoardsInALineWin) {
  const Match match = ultimate_after({"TL BL", "BL TL", "TL BC", "BC TL", "TL BR", "BR TC", "TC BL",
                                      "BL TC", "TC BC", "BC TC", "TC BR", "BR TR", "TR BL", "BL TR",
                                      "TR BC", "BC TR", "TR BR"});
  EXPECT_EQ(match.result(), (Result{Mark::X, "line", {"TL", "TC", "TR"}}));
}

Match random_game(const Variant& variant, std::mt19937& random) {
  Match match(variant);
  while (match.status() == Status::playing) {
    const Cells legal = match.game().legal();
    if (legal.empty()) throw std::logic_error("No move remains, but the game has not ended.");
    EXPECT_FALSE(match.play(match.turn(), legal[random() % legal.size()]));
  }
  return match;
}

/// Who has won each small board. A drawn board counts for nobody.
Board large_board(const Game& game) {
  Board large;
  for (const Square name : all_squares) {
    if (const auto winner = ultimate::small_board(game.cells(), name).winner()) {
      large.place_marker(name, *winner);
    }
  }
  return large;
}

TEST(Ultimate, TheTwoEndingsDifferOnlyWhenNobodyHasALine) {
  std::mt19937 random(1);
  std::set<std::string> endings;
  for (int game = 0; game < 150; ++game) {
    const Match match = random_game(ultimate_rules(), random);
    const auto by_majority = replay(*find_variant("ultimate-majority"), match.moves())->result();
    const Board large = large_board(match.game());
    if (const auto winner = large.winner()) {
      EXPECT_EQ(match.result(), Result::by_line(*winner, *large.line_of(*winner)));
      EXPECT_EQ(by_majority, match.result());
      endings.insert("a line");
      continue;
    }
    EXPECT_TRUE(match.game().legal().empty());
    EXPECT_EQ(match.result(), Result::of(std::nullopt, "full"));
    const auto lead =
        std::ranges::count(large.cells(), 'X') - std::ranges::count(large.cells(), 'O');
    const Mark leader = lead > 0 ? Mark::X : Mark::O;
    EXPECT_EQ(by_majority, lead == 0 ? match.result() : Result::of(leader, "majority"));
    endings.insert(lead == 0 ? "level" : std::string(name_of(leader)) + " ahead");
  }
  EXPECT_EQ(endings, (std::set<std::string>{"a line", "level", "X ahead", "O ahead"}));
}

void expect_every_other_cell_refused(Match& match) {
  const Cells legal = match.game().legal();
  const std::string before = match.game().cells();
  for (std::size_t index = 0; index < before.size(); ++index) {
    if (std::ranges::count(legal, Cell::at(index)) > 0) continue;
    EXPECT_TRUE(match.play(match.turn(), Cell::at(index))) << before << " at " << index;
  }
  EXPECT_EQ(match.game().cells(), before);
}

TEST(EveryVariant, AcceptsExactlyItsLegalMovesUntilTheGameEnds) {
  std::mt19937 random(2);
  for (const Variant& variant : all_variants()) {
    SCOPED_TRACE(variant.name);
    for (int game = 0; game < 5; ++game) {
      const Match played = random_game(variant, random);
      Match by_name(variant);
      for (const Cell cell : played.moves()) {
        expect_every_other_cell_refused(by_name);
        ASSERT_FALSE(by_name.play(by_name.turn(), variant.name_of(cell)));
        EXPECT_EQ(variant.cell_named(variant.name_of(cell)), cell);
      }
      EXPECT_EQ(by_name.progress(), played.progress());
    }
  }
}

}  // namespace
}  // namespace ttt
