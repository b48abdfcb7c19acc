// Judging a position, for a hint, and a whole game, to learn from it.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "common/engine/level.hpp"
#include "common/game/position.hpp"

namespace ttt::engine {

/// For a person who waits. The longest game takes under ten seconds, even on a slow machine.
inline constexpr Effort thorough{.positions = 600'000, .time = std::chrono::milliseconds(110)};

/// For many games at once. A game takes a few milliseconds, and its review is always the same.
inline constexpr Effort quick{.positions = 400};

/// For a server, which others share. The longest game takes under half a second, with the good
/// moves for its mistakes, and its review is always the same.
inline constexpr Effort brisk{.positions = 15'000, .second_look = 100'000};

struct Assessment {
  /// Each side's chances in percent, where a draw counts half. Only a proof gives 100 or 0.
  ByMark<int> chances{.x = 50, .o = 50};

  /// Whether the chances are the outcome of perfect play. If not, they are an estimate.
  bool proved = false;

  std::optional<Cell> best;  ///< None, if it is nobody's turn.

  std::optional<Mark> forced_winner() const;
  bool operator==(const Assessment&) const = default;
};

/// Whether the engine knows this variant. In another, an assessment is only a legal move and
/// even chances.
bool can_assess(const Variant& variant);

/// Classic is always proved. A stop cuts the search short, and the answer is then rougher.
/// A game that was halted before its end gets even chances.
Assessment assess(const Position& position, const Effort& effort = thorough,
                  const std::stop_token& stop = {});

/// A move that lost some of its side's chances.
struct Mistake {
  std::size_t move = 0;  ///< Its index in the game's moves.
  Mark mover = Mark::X;
  Cell played;
  Cell better;
  Assessment before;
  Assessment after;
  std::string cells;  ///< What the mover faced, as `Game::cells` gives it.

  /// In points of the mover's chances.
  int cost() const { return before.chances[mover] - after.chances[mover]; }

  /// Whether it changed the outcome of perfect play, beyond doubt.
  bool is_proved() const { return before.proved && after.proved; }

  /// "win" if the mover had a forced one, and "draw" if a proved draw became a proved loss.
  std::optional<std::string_view> thrown_away() const;
};

struct Review {
  std::vector<Assessment> assessments;  ///< Of the empty board, and then after each move.

  /// In the order of play. Classic has every win or draw that was thrown away, and Ultimate has
  /// its four costliest mistakes at most.
  std::vector<Mistake> mistakes;
};

using ReviewProgress = std::function<void(std::size_t done, std::size_t total)>;

/// Reviews a game, finished or not, as `positions_in` gives it. It spends the effort on each
/// position, and gives nothing if it is stopped.
std::optional<Review> review(const std::vector<Position>& positions,
                             const Effort& effort = thorough, const std::stop_token& stop = {},
                             const ReviewProgress& progress = {});

/// The legal moves that would have been no mistake, in the position where this one was made. It
/// takes up to nine times the effort.
std::vector<Cell> good_moves(const Position& position, const Mistake& mistake, Effort effort);

}  // namespace ttt::engine
