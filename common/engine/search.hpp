// Alpha-beta search for Ultimate, which asks the network about the positions where it stops.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>
#include <stop_token>

#include "common/engine/effort.hpp"
#include "common/engine/network.hpp"
#include "common/engine/random.hpp"
#include "common/engine/table.hpp"

namespace ttt::engine {

/// What a search found, for the side to move.
struct Finding {
  Spot move;
  int score = 0;        ///< As the network's, or far beyond its range for a forced win or loss.
  bool proved = false;  ///< The score is then a forced win, a forced loss, or 0 for a draw.

  /// The points to expect, where a win is 1 and a draw is a half.
  double chances() const;
};

/// It serves any positions in turn, and is quicker when they come from one game.
class Search {
 public:
  /// Each move gets a random bonus of up to `whim` on its score, so that games differ.
  explicit Search(std::uint64_t seed, int whim = 0, const Network& network = trained_network());

  /// Searches a game that is not over. Whatever the limits, it looks at every move once.
  Finding run(const Grid& grid, const Effort& effort, const std::stop_token& stop = {});

  std::uint64_t positions_seen() const { return positions_seen_; }
  const Table& table() const { return table_; }

 private:
  struct Node {
    Grid grid;
    Evaluation evaluation;
  };

  struct RootMove {
    Spot move;
    int bonus = 0;
  };

  // Scores are for the mover of the node given. Only a score between `alpha` and `beta` is exact:
  // one at or below `alpha` is an upper bound, and one at or above `beta` is a lower bound.
  void search_root(const Node& root, std::span<RootMove> moves, int depth, Finding& finding);
  int search(const Node& node, int depth, int alpha, int beta);
  int search_last_move(const Node& node, int beta);
  int score_move(const Node& node, Spot move, int depth, int alpha, int beta);
  int score_rival(const Node& node, Spot move, int trial_depth, int depth, int alpha, int beta);
  int glance_at(const Node& node, Spot move);
  bool must_give_up();

  const Network* network_;
  Random random_;
  int whim_;
  Table table_;

  // The run in progress.
  std::uint64_t max_positions_ = 0;
  std::chrono::steady_clock::time_point deadline_;
  std::stop_token stop_;
  std::uint64_t positions_seen_ = 0;
  bool given_up_ = false;
};

}  // namespace ttt::engine
