// The memory of a search: its nodes, and which of them last from one move to the next.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "common/engine/budget.hpp"
#include "common/engine/packed_position.hpp"

namespace ttt::engine {

/// What a move is known to lead to, in order of preference.
enum class Proof : std::uint8_t { loss, draw, unknown, win };

/// A move, and what has been learnt about it for the side that makes it.
struct Node {
  std::uint32_t visits = 0;
  std::uint32_t half_points = 0;  ///< Two for each playout won, and one for each drawn.
  std::uint32_t first_child = 0;
  std::uint8_t child_count = 0;
  Move move;
  Proof proof = Proof::unknown;
};

class Tree {
 public:
  /// `max_nodes` must leave room for the root and its 81 moves, twice over.
  explicit Tree(std::size_t max_nodes);

  /// Starts again from this position.
  void reset(const PackedPosition& position);

  /// As `reset`, but keeps what is known if the position is the root or up to two moves below.
  void advance(const PackedPosition& position, const Budget& budget);

  /// Gives a leaf a child for each move in its position. False if the tree is full.
  bool expand(Node& leaf, const PackedPosition& position);

  Node& root() { return nodes_.front(); }
  const Node& root() const { return nodes_.front(); }
  std::size_t size() const { return nodes_.size(); }

  std::span<Node> children_of(const Node& node) {
    return std::span(nodes_).subspan(node.first_child, node.child_count);
  }

 private:
  const Node* find(const PackedPosition& wanted, const Node& node, const PackedPosition& position,
                   int depth);
  void keep_only(const Node& new_root, const Budget& budget);

  std::size_t max_nodes_;
  std::optional<PackedPosition> root_position_;
  std::vector<Node> nodes_;  ///< The root comes first, and siblings lie together.
  std::vector<Node> spare_;  ///< Where `keep_only` builds the next tree.
};

}  // namespace ttt::engine
