#include "common/engine/search.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

namespace ttt::engine {
namespace {

constexpr SearchOptions small_tree{.max_nodes = 50'000};

PackedPosition empty_board(std::string_view variant = "ultimate") {
  return PackedPosition(Position(Match(*find_variant(variant))));
}

std::vector<Move> moves_in(const PackedPosition& position) {
  std::vector<Move> moves;
  position.for_each_move([&](Move move) { moves.push_back(move); });
  return moves;
}

/// The truth, by trying everything: 1, 0 or -1 as the mover wins, draws or loses.
int solve(const PackedPosition& position) {
  if (position.is_over()) {
    if (!position.winner()) return 0;
    return position.winner() == position.mover() ? 1 : -1;
  }
  int best = -1;
  position.for_each_move([&](Move move) {
    if (best < 1) best = std::max(best, -solve(position.after(move)));
  });
  return best;
}

std::size_t squares_left(const PackedPosition& position) {
  std::size_t count = 0;
  for (const auto board : members_of(position.open_boards())) {
    count += size_of(position.empty_squares(board));
  }
  return count;
}

/// A position from a random game, with a choice of moves but few enough left to solve.
PackedPosition random_endgame(std::string_view variant, Random& random) {
  PackedPosition position = empty_board(variant);
  while (squares_left(position) > 10) position.play(random_among(moves_in(position), random));
  return position.move_count() > 1 ? position : random_endgame(variant, random);
}

TEST(Search, ProvesEndgamesAndPlaysThemPerfectly) {
  // The root's proof is for the side that moved into it.
  const std::map<int, Proof> proofs{{1, Proof::loss}, {0, Proof::draw}, {-1, Proof::win}};
  Random random(1);
  Search search(1, small_tree);
  for (const auto* variant : {"ultimate", "ultimate-majority"}) {
    for (int endgame = 0; endgame < 100; ++endgame) {
      const PackedPosition position = random_endgame(variant, random);
      const Move move = search.choose(position, {.playouts = 5000});
      const int truth = solve(position);
      EXPECT_EQ(-solve(position.after(move)), truth) << variant << ' ' << endgame;
      const Proof proof = search.tree().root().proof;
      if (truth == 1 || proof != Proof::unknown) {
        EXPECT_EQ(proof, proofs.at(truth)) << variant << ' ' << endgame;
      }
    }
  }
}

/// X, free to play anywhere, with these cells.
PackedPosition x_to_move(std::string_view variant, std::string cells) {
  return PackedPosition(Position(*find_variant(variant), cells, std::nullopt, Mark::X));
}

const std::string won_by_x = "XXX......";
const std::string won_by_o = "OOO......";
const std::string drawn = "XOXXOOOXX";

TEST(Search, TakesAWinWithoutAnyPlayouts) {
  const std::string top = won_by_x + won_by_x + "X.X......";
  const PackedPosition position = x_to_move("ultimate", top + std::string(54, no_mark));
  EXPECT_EQ(Search(1, small_tree).choose(position, {.playouts = 0}).cell(), Cell::at(19));
}

TEST(Search, AvoidsALossWithoutAnyPlayouts) {
  const std::string top = won_by_o + won_by_o + "O.O......";
  const PackedPosition position = x_to_move("ultimate", top + std::string(54, no_mark));
  const Move move = Search(1, small_tree).choose(position, {.playouts = 0});
  EXPECT_FALSE(position.after(move).mover_can_win_by_line());
}

TEST(Search, PlaysForTheVariantsOwnEnding) {
  // Nobody can make a line of boards, each side has three, and BR BR would win X a fourth.
  const std::string cells = won_by_x + won_by_o + won_by_x +  //
                            won_by_o + drawn + won_by_o +     //
                            won_by_x + drawn + "OO.XO.XX.";
  Search search(1, small_tree);
  EXPECT_EQ(search.choose(x_to_move("ultimate-majority", cells), {.playouts = 100}).cell(),
            Cell::at(80));
  EXPECT_EQ(search.tree().root().proof, Proof::loss);

  search.choose(x_to_move("ultimate", cells), {.playouts = 100});
  EXPECT_EQ(search.tree().root().proof, Proof::draw);
}

/// How many playouts the search remembers on meeting this position.
std::uint32_t remembered(Search& search, const PackedPosition& position) {
  search.choose(position, {.playouts = 0});
  return search.tree().root().visits;
}

TEST(Search, ReusesItsTreeUpToTwoMovesOn) {
  for (int moves = 0; moves <= 2; ++moves) {
    Search search(1, small_tree);
    PackedPosition position = empty_board();
    const Move first = search.choose(position, {.playouts = 5000});
    if (moves >= 1) position.play(first);
    if (moves >= 2) position.play(moves_in(position).front());
    EXPECT_GT(remembered(search, position), 0) << moves;
  }
}

TEST(Search, StartsAfreshInAnotherGame) {
  Search search(1, small_tree);
  search.choose(empty_board(), {.playouts = 500});
  EXPECT_EQ(remembered(search, empty_board("ultimate-majority")), 0);
}

TEST(Search, PlaysAWholeGameWithinItsNodeCap) {
  constexpr std::size_t cap = 200;
  Search search(1, {.max_nodes = cap});
  for (PackedPosition position = empty_board(); !position.is_over();) {
    const Move move = search.choose(position, {.playouts = 500});
    ASSERT_LE(search.tree().size(), cap);
    ASSERT_TRUE(contains(position.playable_boards(), move.board));
    ASSERT_TRUE(contains(position.empty_squares(move.board), move.square));
    position.play(move);
  }
}

TEST(Search, NeitherSearchesNorCopiesItsTreeOnceOutOfTime) {
  Search search(1, small_tree);
  const PackedPosition next = empty_board().after(search.choose(empty_board(), {.playouts = 5000}));
  search.choose(next, {.deadline = Budget::Clock::now()});
  EXPECT_EQ(search.tree().size(), 1 + next.move_count());
}

}  // namespace
}  // namespace ttt::engine
