// Judging a whole game, to learn from it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "common/engine/judge.hpp"
#include "common/game/position.hpp"

namespace ttt::engine {

/// A move that lost some of its side's chances.
struct Mistake {
  std::size_t move = 0;  ///< Its index in the game's moves.
  Mark mover = Mark::X;
  Cell played;
  Cell better;
  Assessment before;
  Assessment after;
  std::string cells;  ///< What the mover faced, as `Game::cells` gives it.

  // Only a review has these.
  std::vector<Cell> good;   ///< The moves that would have been no mistake.
  std::vector<Cell> reply;  ///< Best play from there, beginning with the opponent's.
  bool is_worst = false;    ///< Of its side's.

  /// In points of the mover's chances.
  int cost() const { return before.chances[mover] - after.chances[mover]; }

  /// Whether it changed the outcome of perfect play, beyond doubt.
  bool is_proved() const { return before.proved && after.proved; }

  /// "win" if the mover had a forced one, and "draw" if a proved draw became a proved loss.
  std::optional<std::string_view> thrown_away() const;
};

/// A move that passed over one which would have won at once.
struct MissedWin {
  std::size_t move = 0;
  Cell winning;
};

/// A good move that deserves a word.
struct Highlight {
  enum class Kind : std::uint8_t {
    only_move,  ///< Every other move would have been a mistake.
    punished,   ///< It kept what the opponent's mistake had just given.
  };

  std::size_t move = 0;
  Kind kind = Kind::only_move;
};

/// Its lists are in the order of play.
struct Review {
  std::vector<Assessment> assessments;  ///< Of the empty board, and then after each move.

  /// Classic has every win or draw that was thrown away. Ultimate has each side's three costliest
  /// mistakes, and the one that lost the game.
  std::vector<Mistake> mistakes;

  std::vector<MissedWin> missed_wins;  ///< Those that are not among the mistakes.

  /// The good moves that were played, but for those in a lost position or that missed a win.
  std::vector<std::size_t> sound_moves;

  std::vector<Highlight> highlights;  ///< At most one of each kind for each side.
};

/// Reviews a game for a person, finished or not, as `positions_in` gives it. A move that the judge
/// calls good is never a mistake, and every steep fall in the chances is one. It gives nothing if
/// it is stopped.
std::optional<Review> review(const std::vector<Position>& positions, const Effort& effort = brisk,
                             const std::stop_token& stop = {});

/// Finds a bot's mistakes, for a report on many games: all of them in classic, and the game's four
/// costliest in Ultimate. One search serves the whole game, which is quicker than a judge, but it
/// gives only assessments and bare mistakes, and they need not agree with a hint.
std::optional<Review> survey(const std::vector<Position>& positions, const Effort& effort = quick,
                             const std::stop_token& stop = {});

}  // namespace ttt::engine
