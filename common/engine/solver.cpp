#include "common/engine/solver.hpp"

#include <algorithm>
#include <limits>
#include <string>
#include <unordered_map>

namespace ttt::engine {
namespace {

int best_value(const Board& board, Mark mover);

/// Positive for a win and negative for a loss, and further from zero the sooner it comes.
int value_of(Board board, Mark mover, Square square) {
  board.place_marker(square, mover);
  if (board.line_of(mover)) return 1 + static_cast<int>(std::ranges::count(board.cells(), no_mark));
  return board.is_full() ? 0 : -best_value(board, opponent(mover));
}

int best_value(const Board& board, Mark mover) {
  // There are only a few thousand positions, so each thread keeps its own and needs no lock.
  thread_local std::unordered_map<std::string, int> solved;
  const std::string key = std::string(board.cells()) + to_char(mover);
  if (const auto found = solved.find(key); found != solved.end()) return found->second;

  int best = std::numeric_limits<int>::min();
  for (const Square square : all_squares) {
    if (board.is_legal_move(square.row(), square.col())) {
      best = std::max(best, value_of(board, mover, square));
    }
  }
  solved.emplace(key, best);
  return best;
}

}  // namespace

Outcome outcome_of(const Board& board, Mark mover, Square square) {
  const int value = value_of(board, mover, square);
  if (value == 0) return Outcome::draw;
  return value > 0 ? Outcome::win : Outcome::loss;
}

std::vector<Square> best_moves(const Board& board, Mark mover) {
  const int best = best_value(board, mover);
  std::vector<Square> moves;
  for (const Square square : all_squares) {
    if (board.is_legal_move(square.row(), square.col()) && value_of(board, mover, square) == best) {
      moves.push_back(square);
    }
  }
  return moves;
}

}  // namespace ttt::engine
