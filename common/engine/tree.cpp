#include "common/engine/tree.hpp"

namespace ttt::engine {

Tree::Tree(std::size_t max_nodes) : max_nodes_(max_nodes) {
  // Nodes then never move, so references to them hold and no search pauses to reallocate.
  // Reserving costs only addresses: the system supplies each page when it is first written.
  nodes_.reserve(max_nodes);
  spare_.reserve(max_nodes);
}

void Tree::reset(const PackedPosition& position) {
  nodes_.assign(1, Node{});
  root_position_ = position;
}

void Tree::advance(const PackedPosition& position, const Budget& budget) {
  const Node* known = root_position_ ? find(position, root(), *root_position_, 2) : nullptr;
  if (known == nullptr) {
    reset(position);
  } else if (known != &root()) {
    keep_only(*known, budget);
    root_position_ = position;
  }
}

bool Tree::expand(Node& leaf, const PackedPosition& position) {
  const std::size_t count = position.move_count();
  if (nodes_.size() + count > max_nodes_) return false;
  leaf.first_child = static_cast<std::uint32_t>(nodes_.size());
  leaf.child_count = static_cast<std::uint8_t>(count);
  position.for_each_move([this](Move move) { nodes_.push_back({.move = move}); });
  return true;
}

const Node* Tree::find(const PackedPosition& wanted, const Node& node,
                       const PackedPosition& position, int depth) {
  if (position == wanted) return &node;
  if (depth == 0) return nullptr;
  for (const Node& child : children_of(node)) {
    if (const Node* found = find(wanted, child, position.after(child.move), depth - 1)) {
      return found;
    }
  }
  return nullptr;
}

// The copy goes level by level, so when time or room runs short it is the deepest nodes that are
// lost. Half of the room is left for the search to come.
void Tree::keep_only(const Node& new_root, const Budget& budget) {
  spare_.assign(1, new_root);
  bool copying = true;
  for (std::size_t next = 0; next < spare_.size(); ++next) {
    Node& node = spare_[next];
    if (node.child_count == 0) continue;
    const auto children = children_of(node);
    copying =
        copying && spare_.size() + children.size() <= max_nodes_ / 2 && !budget.is_out_of_time();
    if (copying) {
      node.first_child = static_cast<std::uint32_t>(spare_.size());
      spare_.insert(spare_.end(), children.begin(), children.end());
    } else {
      node.first_child = 0;
      node.child_count = 0;
    }
  }
  nodes_.swap(spare_);
}

}  // namespace ttt::engine
