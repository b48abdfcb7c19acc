// Judging a position, and the moves in it.
#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "common/engine/level.hpp"
#include "common/game/position.hpp"

namespace ttt::engine {

class Search;

/// For a hint's choice between good moves.
inline constexpr Effort thorough{.positions = 600'000, .time = std::chrono::milliseconds(110)};

/// For telling a good move from a mistake, in hints and reviews alike. It has no limit of time, so
/// every machine gives the same verdict.
inline constexpr Effort brisk{.positions = 25'000};

/// For many games at once. A game takes a few milliseconds.
inline constexpr Effort quick{.positions = 400};

/// In points of chances. A smaller loss may be only the error in two estimates.
inline constexpr int least_mistake = 8;

struct Assessment {
  /// Each side's chances in percent, where a draw counts half. Only a proof gives 100 or 0.
  ByMark<int> chances{.x = 50, .o = 50};

  /// Whether the chances are the outcome of perfect play. If not, they are an estimate.
  bool proved = false;

  std::optional<Cell> best;  ///< None, if it is nobody's turn.

  static Assessment estimate(Mark mark, int percent, std::optional<Cell> best);

  std::optional<Mark> forced_winner() const;
  bool is_lost_for(Mark mark) const { return forced_winner() == opponent(mark); }
  bool operator==(const Assessment&) const = default;
};

/// Whether the engine knows this variant. In another, an assessment is only a legal move and
/// even chances.
bool can_assess(const Variant& variant);

/// What one search makes of a position. Classic is always proved. A game that was halted before its
/// end gets even chances.
Assessment assess_with(Search& search, const Position& position, const Effort& effort,
                       const std::stop_token& stop);

/// Tells good moves from bad ones, in one variant. Every search starts afresh, so an answer depends
/// only on the position: any two judges with the same effort agree, whatever they were asked
/// before.
class Judge {
 public:
  /// A stop cuts every search short, and the answers are then rougher.
  explicit Judge(const Effort& effort, std::stop_token stop = {})
      : effort_(effort), stop_(std::move(stop)) {}

  /// One search of the position.
  const Assessment& look(const Position& position);

  /// The same, checked by a look at the position after its best move. If that move fails the check,
  /// another is chosen, and the chances may fall. So its best move is always good.
  Assessment advise(const Position& position);

  /// Whether the move costs less than a mistake, and does not newly allow a forced loss.
  bool is_good(const Position& position, Cell move);

  /// In the order of `legal`. Of a free choice of board, only the likeliest moves are tried.
  std::vector<Cell> good_moves(const Position& position);

  /// The advised moves of both sides in turn, until there are this many or the game ends.
  std::vector<Cell> best_line(Position position, std::size_t length);

 private:
  Effort effort_;
  std::stop_token stop_;
  std::map<std::string, Assessment> seen_;
};

/// A hint: the chances that a review's judge gives, and the best of the moves that it calls good.
/// The effort goes on choosing between those.
Assessment assess(const Position& position, const Effort& effort = thorough,
                  const std::stop_token& stop = {});

}  // namespace ttt::engine
