// Monte Carlo tree search for Ultimate.
#pragma once

#include <cstdint>
#include <optional>

#include "common/engine/budget.hpp"
#include "common/engine/packed_position.hpp"
#include "common/engine/random.hpp"
#include "common/engine/tree.hpp"

namespace ttt::engine {

/// The defaults are the engine's. The benchmark switches them off to get textbook UCT.
struct SearchOptions {
  float exploration = 0.5F;  ///< UCB1's constant, for results from 0 to 1.
  std::uint32_t visits_to_expand = 3;
  bool proves = true;
  bool reuses_tree = true;
  bool informed_playouts = true;
  std::size_t max_nodes = 3 << 20;  ///< 48 MiB, and as much again for the tree's spare.
};

class Search {
 public:
  explicit Search(std::uint64_t seed, const SearchOptions& options = {});

  /// The best move found in a game that is not over. A forced or proven one comes early.
  Move choose(const PackedPosition& position, const Budget& budget);

  const Tree& tree() const { return tree_; }

 private:
  std::optional<Mark> explore(Node& node, PackedPosition& position);
  std::optional<Mark> evaluate(const Node& leaf, const PackedPosition& position);
  Node& most_promising_child(const Node& parent);
  void expand(Node& leaf, const PackedPosition& position);
  void prove_from_children(Node& node);

  SearchOptions options_;
  Random random_;
  Tree tree_;
};

}  // namespace ttt::engine
