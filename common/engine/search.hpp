// Alpha-beta search for Ultimate, which asks the network about the positions where it stops.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <random>
#include <span>
#include <stop_token>
#include <vector>

#include "common/engine/grid.hpp"
#include "common/engine/level.hpp"
#include "common/engine/network.hpp"

namespace ttt::engine {

/// Knuth's MMIX generator, which is small and quick to seed.
using Random =
    std::linear_congruential_engine<std::uint64_t, 6364136223846793005U, 1442695040888963407U, 0>;

/// A number from 0 to `count` - 1, for a small count.
inline std::size_t random_below(std::size_t count, Random& random) {
  // Only this generator's high bits are good, and a standard distribution might use the low ones.
  return ((random() >> 32) * count) >> 32;
}

template <typename T>
T random_among(const std::vector<T>& choices, Random& random) {
  return choices[random_below(choices.size(), random)];
}

/// What the search has learnt about positions that it may meet again.
class TranspositionTable {
 public:
  /// Searched `depth` moves ahead, the position scored from `lowest` to `highest`.
  struct Entry {
    std::uint64_t hash = 0;
    std::int16_t lowest = 0;
    std::int16_t highest = 0;
    std::int16_t depth = 0;
    Spot best_move;
  };

  static constexpr std::size_t max_bytes = 4 << 20;

  const Entry* find(std::uint64_t hash) const {
    const Entry& entry = entries_[index_of(hash)];
    return entry.hash == hash ? &entry : nullptr;
  }

  /// Replaces whatever had the same place.
  void store(const Entry& entry) { entries_[index_of(entry.hash)] = entry; }

  /// Grows towards this many entries, so that short searches take little memory.
  void grow_to(std::uint64_t count) {
    while (entries_.size() < count && bytes() < max_bytes) {
      // An entry now belongs in one half or the other, so both get a copy.
      const auto half = std::ssize(entries_);
      entries_.resize(2 * entries_.size());
      std::copy_n(entries_.begin(), half, entries_.begin() + half);
    }
  }

  std::size_t bytes() const { return entries_.size() * sizeof(Entry); }

 private:
  std::size_t index_of(std::uint64_t hash) const { return hash & (entries_.size() - 1); }

  std::vector<Entry> entries_ = std::vector<Entry>(256);  ///< Always a power of two.
};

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

  /// Searches a game that is not over. Whatever the limits, it looks at every move once. If
  /// `among` has any moves, it chooses between those alone.
  Finding run(const Grid& grid, const Effort& effort, const std::stop_token& stop = {},
              std::span<const Cell> among = {});

  std::uint64_t positions_seen() const { return positions_seen_; }
  const TranspositionTable& table() const { return table_; }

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
  TranspositionTable table_;

  // The run in progress.
  std::uint64_t max_positions_ = 0;
  std::chrono::steady_clock::time_point deadline_;
  std::stop_token stop_;
  std::uint64_t positions_seen_ = 0;
  bool given_up_ = false;
};

}  // namespace ttt::engine
