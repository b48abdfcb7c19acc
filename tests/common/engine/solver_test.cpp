#include "common/engine/solver.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <set>
#include <string>
#include <thread>

namespace ttt::engine {
namespace {

Square square(std::string_view name) { return Square::named(name).value(); }

Board after(Board board, Mark mover, Square move) {
  board.place_marker(move, mover);
  return board;
}

bool is_over(const Board& board) { return board.winner() || board.is_full(); }

std::vector<Square> empty_squares(const Board& board) {
  std::vector<Square> empty;
  for (const Square move : all_squares) {
    if (board.is_legal_move(move.row(), move.col())) empty.push_back(move);
  }
  return empty;
}

/// A second opinion, by brute force: whether this move forces a win within so many of one's own.
bool wins_within(int moves, const Board& board, Mark mover, Square move) {
  const Board next = after(board, mover, move);
  if (next.winner()) return true;
  if (moves == 1 || next.is_full()) return false;
  return std::ranges::all_of(empty_squares(next), [&](Square reply) {
    const Board then = after(next, opponent(mover), reply);
    return !is_over(then) && std::ranges::any_of(empty_squares(then), [&](Square follow_up) {
      return wins_within(moves - 1, then, mover, follow_up);
    });
  });
}

void expect_the_quickest_wins(const Board& board, Mark mover) {
  for (int moves = 1; moves <= 4; ++moves) {
    std::vector<Square> wins = empty_squares(board);
    std::erase_if(wins, [&](Square move) { return !wins_within(moves, board, mover, move); });
    if (wins.empty()) continue;
    EXPECT_EQ(best_moves(board, mover), wins) << board.cells();
    return;
  }
}

/// Plays every move that the solver might pick against every move that its opponent has.
void check_every_line(const Board& board, Mark mover, Mark solver, std::set<std::string>& seen) {
  if (!seen.emplace(board.cells()).second) return;
  EXPECT_NE(board.winner(), opponent(solver)) << board.cells();
  if (is_over(board)) return;
  if (mover == solver) expect_the_quickest_wins(board, mover);
  const auto moves = mover == solver ? best_moves(board, mover) : empty_squares(board);
  EXPECT_FALSE(moves.empty()) << board.cells();
  for (const Square move : moves) {
    check_every_line(after(board, mover, move), opponent(mover), solver, seen);
  }
}

TEST(Solver, NeverLosesAndTakesTheQuickestWin) {
  for (const Mark opener : both_marks) {
    for (const Mark solver : both_marks) {
      std::set<std::string> seen;
      check_every_line(Board(), opener, solver, seen);
      EXPECT_GT(seen.size(), 1000);
    }
  }
}

TEST(Solver, PutsOffALoss) {
  // O is lost, but blocking at BR makes X find the fork.
  EXPECT_EQ(best_moves(Board("XO..X...."), Mark::O), std::vector{square("BR")});
}

TEST(Solver, KnowsWhatAMoveLeadsTo) {
  EXPECT_EQ(outcome_of(Board(), Mark::X, square("TC")), Outcome::draw);
  EXPECT_EQ(outcome_of(Board("X........"), Mark::O, square("CC")), Outcome::draw);
  EXPECT_EQ(outcome_of(Board("X........"), Mark::O, square("BR")), Outcome::loss);
  EXPECT_EQ(outcome_of(Board("XO......."), Mark::X, square("CC")), Outcome::win);
}

TEST(Solver, TheSameBoardDependsOnWhoMoves) {
  const Board board("XX.OO....");
  EXPECT_EQ(best_moves(board, Mark::X), std::vector{square("TR")});
  EXPECT_EQ(best_moves(board, Mark::O), std::vector{square("CR")});
}

TEST(Solver, ServesSeveralThreadsAtOnce) {
  std::array<std::thread, 4> threads;
  for (std::thread& thread : threads) {
    thread = std::thread([] { EXPECT_EQ(best_moves(Board(), Mark::X).size(), 9); });
  }
  for (std::thread& thread : threads) thread.join();
}

}  // namespace
}  // namespace ttt::engine
