// The transposition table: what the search has learnt about positions that it may meet again.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "common/engine/grid.hpp"

namespace ttt::engine {

class Table {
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

}  // namespace ttt::engine
