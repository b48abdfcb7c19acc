#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "common/game/game.hpp"
#include "common/game/player.hpp"
#include "common/game/variant.hpp"

namespace ttt {

/// Who opens each game of a match: X always, or X and O by turns.
enum class First : std::uint8_t { x, alternate };

std::string_view name_of(First first);
std::optional<First> first_named(std::string_view name);

/// A Match is never `waiting`; a room is, until it has its second player.
enum class Status : std::uint8_t { waiting, playing, over, closed };

std::string_view name_of(Status status);
std::optional<Status> status_named(std::string_view name);

/// A move as a player gives it: as text, or as a row and a column.
using Move = std::variant<std::string, Cell>;

struct Score {
  ByMark<std::int64_t> wins;
  std::int64_t draws = 0;

  bool operator==(const Score&) const = default;
};

/// All that changes in a match, as plain data: enough to rebuild it.
struct Progress {
  std::int64_t game = 1;
  Score score;
  std::vector<std::string> moves;
  std::optional<Result> result;
  ByMark<bool> again;
  bool closed = false;

  bool operator==(const Progress&) const = default;
};

/// A series of games between X and O: turns, results, the score, and the rematch.
class Match {
 public:
  explicit Match(const Variant& variant = default_variant(), First first = First::x);

  /// Carries on a saved match. Throws std::invalid_argument if its moves break the rules.
  Match(const Variant& variant, First first, const Progress& saved);

  Refused play(Mark mark, const Move& move);

  /// Takes back this side's last move, and any reply to it.
  Refused undo(Mark mark);

  /// Gives the game in play to the other side, for this reason.
  Refused concede(Mark loser, std::string_view why);

  /// Answers "another game?". Two yeses start it; one no closes the match.
  Refused answer(Mark mark, bool again);

  /// Takes back a yes, if there was one.
  Refused withdraw(Mark mark);

  /// Closes the match. A game in play goes to the other side.
  void leave(Mark mark);

  /// Closes the match, and leaves a game in play without a result.
  void close() { closed_ = true; }

  const Variant& variant() const { return *variant_; }
  const Game& game() const { return *game_; }
  First first() const { return first_; }
  Status status() const;
  std::int64_t game_number() const { return game_number_; }
  Mark opener() const;

  /// Who moves next, if the game goes on.
  Mark turn() const { return moves_.size() % 2 == 0 ? opener() : opponent(opener()); }

  const std::vector<Cell>& moves() const { return moves_; }
  const std::optional<Result>& result() const { return result_; }
  const ByMark<bool>& again() const { return again_; }
  Score score() const;
  Progress progress() const;

 private:
  Refused check_playing() const;
  Refused check_over() const;
  void finish(Result result);

  const Variant* variant_;
  First first_;
  ByMark<Player> players_{.x = Player(Mark::X), .o = Player(Mark::O)};
  std::int64_t draws_ = 0;
  std::int64_t game_number_ = 1;
  std::unique_ptr<Game> game_;
  std::vector<Cell> moves_;
  std::optional<Result> result_;
  ByMark<bool> again_;
  bool closed_ = false;
};

}  // namespace ttt
