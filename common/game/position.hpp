#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "common/game/match.hpp"

namespace ttt {

/// A game as it stands at one moment. It never changes, so copies are cheap and any thread may
/// read one.
class Position {
 public:
  explicit Position(const Match& match);

  /// The position with these cells, as `Game::cells` gives them. Throws std::invalid_argument if
  /// they do not fit the variant.
  Position(const Variant& variant, std::string_view cells, std::optional<Cell> last,
           std::optional<Mark> turn);

  const Variant& variant() const { return *variant_; }
  const Game& game() const { return *game_; }
  std::optional<Cell> last() const { return last_; }

  /// Who moves next. Nobody does before the game begins, or after it ends.
  std::optional<Mark> turn() const { return turn_; }

  std::vector<Cell> legal() const { return turn_ ? game_->legal() : std::vector<Cell>(); }

  /// The position that a legal move leads to.
  Position after(Cell move) const;

  /// The same marks, with nobody to move.
  Position halted() const;

  bool operator==(const Position& other) const;

 private:
  const Variant* variant_;
  std::shared_ptr<const Game> game_;
  std::optional<Cell> last_;
  std::optional<Mark> turn_;
};

/// `what()` is a clause, such as "cannot be replayed past move 3: TL is taken."
struct IllegalMove : std::invalid_argument {
  IllegalMove(std::size_t moves_before, const std::string& sentence);
  std::size_t index;
  std::string why;
};

/// Replays a game: the empty board, and then the position after each move. Throws IllegalMove.
std::vector<Position> positions_in(const Variant& variant, Mark first,
                                   const std::vector<Move>& moves);

}  // namespace ttt
