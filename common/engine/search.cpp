#include "common/engine/search.hpp"

#include <array>
#include <cmath>
#include <optional>
#include <utility>

namespace ttt::engine {
namespace {

constexpr int win = 10'000;  ///< The least score of a forced win. A sooner one scores more.
constexpr int infinity = 30'000;

/// The mover's score, if it is plain without a search.
std::optional<int> plain_score(const Grid& grid) {
  if (grid.mover_can_win_by_line()) return win + grid.squares_left();
  if (!grid.can_still_win(Mark::X) && !grid.can_still_win(Mark::O)) return 0;
  if (!grid.is_over()) return std::nullopt;
  return grid.winner() == grid.mover() ? win : -2 * win;
}

/// The score that an earlier search found, if it settles this one.
std::optional<int> known_score(const TranspositionTable::Entry& entry, int depth, int alpha,
                               int beta) {
  const bool is_deep_enough = entry.depth >= depth;
  if (entry.lowest >= beta && (is_deep_enough || entry.lowest >= win)) return entry.lowest;
  if (entry.highest <= alpha && (is_deep_enough || entry.highest <= -win)) return entry.highest;
  return std::nullopt;
}

/// A search that reaches the end of every line takes no short cuts, so that its score is a proof.
bool reaches_the_end(const Grid& grid, int depth) { return depth >= grid.squares_left(); }

/// The depth at which to try a later move: the further it seems to fall short, the less.
int shortened(int depth, int shortfall) {
  constexpr int shortfall_per_move = unit / 8;
  return depth - 1 - (std::max(shortfall, 0) / shortfall_per_move);
}

/// The moves that are still to be tried, each with its score at a glance.
class Candidates {
 public:
  struct Candidate {
    Spot move;
    int promise;
  };

  bool empty() const { return count_ == 0; }
  void add(Spot move, int promise) { all_[count_++] = {move, promise}; }

  /// Most lists are dropped after a move or two, so this is quicker than sorting them.
  Candidate take_most_promising() {
    Candidate& most =
        *std::ranges::max_element(std::span(all_).first(count_), {}, &Candidate::promise);
    return std::exchange(most, all_[--count_]);
  }

 private:
  std::array<Candidate, 81> all_;
  std::size_t count_ = 0;
};

}  // namespace

double Finding::chances() const { return 1 / (1 + std::exp(-static_cast<double>(score) / unit)); }

Search::Search(std::uint64_t seed, int whim, const Network& network)
    : network_(&network), random_(seed), whim_(whim) {}

Finding Search::run(const Grid& grid, const Effort& effort, const std::stop_token& stop,
                    std::span<const Cell> among) {
  max_positions_ = effort.positions;
  deadline_ = std::chrono::steady_clock::now() + effort.time;
  stop_ = stop;
  positions_seen_ = 0;
  given_up_ = false;

  const Node root{grid, Evaluation(*network_, grid)};
  std::vector<RootMove> moves;
  grid.for_each_move([&](Spot move) {
    if (!among.empty() && std::ranges::count(among, move.cell()) == 0) return;
    moves.push_back({move, static_cast<int>(random_below(whim_ + 1, random_))});
  });

  // Each depth leaves the best moves in the table, and trying those first speeds up the next.
  Finding finding;
  for (int depth = 1;; ++depth) {
    search_root(root, moves, depth, finding);
    if (finding.proved || depth >= effort.depth || must_give_up()) return finding;
    table_.grow_to(positions_seen_);
  }
}

/// Improves on the finding, and brings the best move to the front.
void Search::search_root(const Node& root, std::span<RootMove> moves, int depth, Finding& finding) {
  const bool is_exact = reaches_the_end(root.grid, depth);
  int best = -infinity;
  int to_beat = -infinity;
  for (auto tried = moves.begin(); tried != moves.end(); ++tried) {
    const int bonus = is_exact ? 0 : tried->bonus;
    const int alpha = to_beat - bonus;
    const int score = tried == moves.begin()
                          ? score_move(root, tried->move, depth, alpha, infinity)
                          : score_rival(root, tried->move, depth, depth, alpha, infinity);
    if (given_up_) break;
    if (score <= alpha) continue;
    best = score;
    to_beat = score + bonus;
    std::rotate(moves.begin(), tried, tried + 1);
  }
  // One move can prove a win, but it takes all of them to prove a loss or a draw.
  if (given_up_ && best <= -win) return;
  finding = {.move = moves.front().move,
             .score = best,
             .proved = std::abs(best) >= win || (is_exact && !given_up_)};
}

int Search::search(const Node& node, int depth, int alpha, int beta) {
  if (depth == 1) return search_last_move(node, beta);
  if (must_give_up()) return 0;

  // The move that was best before often reaches `beta` again, and then no other matters.
  const std::uint64_t hash = node.evaluation.hash(node.grid);
  std::optional<Spot> best_move;
  int best = -infinity;
  if (const TranspositionTable::Entry* entry = table_.find(hash)) {
    if (const auto score = known_score(*entry, depth, alpha, beta)) return *score;
    best_move = entry->best_move;
    best = score_move(node, *best_move, depth, alpha, beta);
  }

  Candidates candidates;
  if (best < beta) {
    node.grid.for_each_move([&](Spot move) {
      if (move != best_move) candidates.add(move, glance_at(node, move));
    });
  }
  const bool is_exact = reaches_the_end(node.grid, depth);
  while (!candidates.empty() && best < beta && !given_up_) {
    const auto [move, promise] = candidates.take_most_promising();
    const int to_beat = std::max(alpha, best);
    const int trial_depth = is_exact ? depth : shortened(depth, to_beat - promise);
    int score = promise;  // A move that is worth no deeper trial keeps its score at a glance.
    if (!best_move) {
      score = score_move(node, move, depth, to_beat, beta);
    } else if (trial_depth > 1 || promise > to_beat) {
      score = score_rival(node, move, trial_depth, depth, to_beat, beta);
    }
    if (score > best) {
      best = score;
      best_move = move;
    }
  }
  if (given_up_) return 0;

  table_.store({.hash = hash,
                .lowest = static_cast<std::int16_t>(best > alpha ? best : -infinity),
                .highest = static_cast<std::int16_t>(best < beta ? best : infinity),
                .depth = static_cast<std::int16_t>(depth),
                .best_move = *best_move});
  return best;
}

/// With one move to go, sorting the moves or asking the table would cost more than it saved.
int Search::search_last_move(const Node& node, int beta) {
  int best = -infinity;
  node.grid.for_each_move([&](Spot move) {
    if (best < beta) best = std::max(best, glance_at(node, move));
  });
  return best;
}

/// Looks `depth` moves ahead, counting this one.
int Search::score_move(const Node& node, Spot move, int depth, int alpha, int beta) {
  ++positions_seen_;
  const Grid grid = node.grid.after(move);
  if (const auto score = plain_score(grid)) return -*score;
  Node next{grid, node.evaluation};
  next.evaluation.update(grid, move.board);
  return depth <= 1 ? -next.evaluation.score(grid) : -search(next, depth - 1, -beta, -alpha);
}

/// Scores a move that is not expected to beat `alpha`. A cheap trial asks only whether it does.
int Search::score_rival(const Node& node, Spot move, int trial_depth, int depth, int alpha,
                        int beta) {
  const int trial = score_move(node, move, trial_depth, alpha, alpha + 1);
  if (trial <= alpha || (trial >= beta && trial_depth == depth)) return trial;
  return score_move(node, move, depth, alpha, beta);
}

int Search::glance_at(const Node& node, Spot move) {
  return score_move(node, move, 1, -infinity, infinity);
}

bool Search::must_give_up() {
  given_up_ = positions_seen_ >= max_positions_ || stop_.stop_requested() ||
              std::chrono::steady_clock::now() >= deadline_;
  return given_up_;
}

}  // namespace ttt::engine
