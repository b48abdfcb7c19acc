#include "common/engine/search.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "common/engine/playout.hpp"

namespace ttt::engine {
namespace {

/// Any more could overflow a node's half points.
constexpr std::uint32_t max_visits = 2'000'000'000;

/// What is plain, with no search, about the move that led to this position.
Proof proof_at_a_glance(const PackedPosition& position) {
  if (!position.is_over()) return position.mover_can_win_by_line() ? Proof::loss : Proof::unknown;
  const auto winner = position.winner();
  if (!winner) return Proof::draw;
  return winner == position.mover() ? Proof::loss : Proof::win;
}

Proof for_opponent(Proof proof) {
  if (proof == Proof::win) return Proof::loss;
  return proof == Proof::loss ? Proof::win : proof;
}

std::uint32_t half_points_for(Mark mark, std::optional<Mark> winner) {
  if (!winner) return 1;
  return winner == mark ? 2 : 0;
}

/// A proven win first and a proven loss last; otherwise, the move that the search dwelt on.
auto merit(const Node& node) {
  return std::tuple(node.proof == Proof::win, node.proof != Proof::loss, node.visits);
}

}  // namespace

Search::Search(std::uint64_t seed, const SearchOptions& options)
    : options_(options), random_(seed), tree_(options.max_nodes) {}

Move Search::choose(const PackedPosition& position, const Budget& budget) {
  if (options_.reuses_tree) {
    tree_.advance(position, budget);
  } else {
    tree_.reset(position);
  }
  Node& root = tree_.root();
  if (root.child_count == 0) expand(root, position);

  for (std::uint64_t playouts = 0; playouts < budget.playouts; ++playouts) {
    const bool is_settled = root.child_count == 1 || root.proof != Proof::unknown;
    if (is_settled || root.visits == max_visits || budget.is_out_of_time()) break;
    PackedPosition scratch = position;
    explore(root, scratch);
  }
  return std::ranges::max(tree_.children_of(root), {}, merit).move;
}

/// One round: down the tree to a leaf, a playout from there, and its winner back up the path.
std::optional<Mark> Search::explore(Node& node, PackedPosition& position) {
  const Mark moved = opponent(position.mover());
  const bool is_ripe = node.child_count == 0 && node.visits >= options_.visits_to_expand;
  if (is_ripe && node.proof == Proof::unknown && !position.is_over()) expand(node, position);

  std::optional<Mark> winner;
  if (node.child_count == 0 || node.proof != Proof::unknown) {
    winner = evaluate(node, position);
  } else {
    Node& child = most_promising_child(node);
    position.play(child.move);
    winner = explore(child, position);
    if (child.proof != Proof::unknown) prove_from_children(node);
  }
  ++node.visits;
  node.half_points += half_points_for(moved, winner);
  return winner;
}

std::optional<Mark> Search::evaluate(const Node& leaf, const PackedPosition& position) {
  if (leaf.proof == Proof::win) return opponent(position.mover());
  if (leaf.proof == Proof::loss) return position.mover();
  if (leaf.proof == Proof::draw) return std::nullopt;
  return options_.informed_playouts ? informed_playout(position, random_)
                                    : random_playout(position, random_);
}

/// UCB1: a move's average result, plus a bonus that is larger the less it has been tried.
Node& Search::most_promising_child(const Node& parent) {
  const float bonus =
      options_.exploration * std::sqrt(std::log(static_cast<float>(parent.visits + 1)));
  const auto children = tree_.children_of(parent);
  Node* best = &children.front();
  float best_promise = -1;
  for (Node& child : children) {
    if (child.proof == Proof::loss) continue;
    if (child.visits == 0) return child;
    const auto visits = static_cast<float>(child.visits);
    const float points = static_cast<float>(child.half_points) / 2;
    const float promise = (points + bonus * std::sqrt(visits)) / visits;
    if (promise > best_promise) {
      best = &child;
      best_promise = promise;
    }
  }
  return *best;
}

void Search::expand(Node& leaf, const PackedPosition& position) {
  if (!tree_.expand(leaf, position) || !options_.proves) return;
  for (Node& child : tree_.children_of(leaf)) {
    child.proof = proof_at_a_glance(position.after(child.move));
  }
  prove_from_children(leaf);
}

/// A move is as bad as the best reply is good. That is unknown while any reply might yet win.
void Search::prove_from_children(Node& node) {
  node.proof = for_opponent(std::ranges::max(tree_.children_of(node), {}, &Node::proof).proof);
}

}  // namespace ttt::engine
