// Games between bots, and what they add up to. A bot is known by its index in the tournament.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "client/arena/bot.hpp"
#include "common/engine/review.hpp"
#include "common/protocol/responses.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {

/// One game between two bots, as it went. X opens.
struct PlayedGame {
  ByMark<std::size_t> bots;
  protocol::GameRecord record;
  std::optional<Forfeit> forfeit;         ///< By the side that was to move next.
  std::vector<engine::Mistake> mistakes;  ///< Found as the game ends, in classic alone.
  ByMark<std::vector<Turn>> turns;        ///< A program's. A level has none.
  bool is_sampled = false;                ///< In another variant, a report reviews a sample.

  const Variant& variant() const { return *find_variant(record.variant); }
  Mark side_of(std::size_t bot) const { return bots.x == bot ? Mark::X : Mark::O; }
  bool has_moved(Mark mark) const { return record.moves.size() > (mark == Mark::X ? 0U : 1U); }

  /// The empty board, and then the position after each move.
  std::vector<Position> positions() const;
};

/// One game outside any tournament, against random moves. Gives nothing if it was stopped.
std::optional<PlayedGame> play_trial(const Bot& bot, Mark side, const Conditions& conditions,
                                     std::uint64_t seed, const std::stop_token& stop);

class Results;

/// A round robin; or, if its first bots are opponents, the marking of each other bot against those.
/// Each pair takes turns to open. Bots that cannot be marked come last, and play no game.
struct Tournament {
  std::vector<Bot> bots;
  Conditions conditions;
  std::size_t games_per_pair = 2;
  std::uint64_t seed = 0;
  unsigned jobs = 1;
  std::int64_t first_game = 1;  ///< Its number.

  std::size_t opponent_count() const;
  std::size_t game_count() const;
  std::size_t games_for_a_mark() const { return opponent_count() * games_per_pair; }

  /// What a mark is and how far chance moves it, in sentences. Empty for a round robin.
  std::string meaning_of_a_mark() const;

  /// The observer sees one finished game at a time, in an order that does not depend on `jobs`.
  Results run(const std::function<void(const PlayedGame&)>& observe,
              const std::stop_token& stop) const;
};

/// How one bot fared.
struct Tally {
  /// Its forfeits of one kind. With no games, the example is from a trial after the tournament.
  struct Forfeits {
    PlayedGame example;
    std::int64_t games = 0;
  };

  std::int64_t wins = 0;
  std::int64_t draws = 0;
  std::int64_t losses = 0;
  std::int64_t forfeits = 0;
  std::int64_t mistakes = 0;
  std::vector<std::int64_t> half_points;                     ///< Against each bot.
  std::map<std::pair<Fault, std::string>, Forfeits> faults;  ///< By kind, and signature.
  bool has_moved = false;

  std::int64_t games() const { return wins + draws + losses; }
  std::int64_t total_half_points() const { return 2 * wins + draws; }

  /// In the order of the faults, and among crashes the most frequent first.
  std::vector<const Forfeits*> kinds_of_forfeit() const;
};

/// What a tournament's games add up to.
class Results {
 public:
  explicit Results(const Tournament& tournament);

  void add(const PlayedGame& game);

  /// Turns the wins of each bot that made no legal move into losses. One that was never asked for a
  /// move, because all its opponents forfeited first, gets a trial game in which to make one.
  void settle(const std::stop_token& stop);

  const Tournament& tournament() const { return *tournament_; }
  const std::vector<Tally>& tallies() const { return tallies_; }
  std::size_t games_played() const { return games_played_; }
  bool counts_mistakes() const { return tournament_->conditions.variant->is_classic(); }

  /// The bots by points, then those that ran, then fewer forfeits, fewer mistakes, and as entered.
  /// Opponents have no place, and those with no mark come last.
  std::vector<std::size_t> ranking() const;

  /// Sentences on why a bot that is to be marked has no mark, or nothing if it has one.
  std::optional<std::string> why_unmarked(std::size_t bot) const;

  // Each table lists the best bot first.
  std::vector<Row> standings_rows() const;
  std::string standings_table() const;
  std::string standings_csv() const;
  std::string cross_table() const;

  /// One line for each kind of fault of each bot.
  std::string fault_lines() const;

  /// A warning if some pairs of programs played the same games again and again, or else nothing.
  std::string repeat_warning() const;

 private:
  /// The games, other than forfeits, that one program opened against another.
  struct Series {
    std::vector<std::string> first_game;
    std::int64_t games = 0;
    bool varies = false;
  };

  const Bot& bot_at(std::size_t index) const { return tournament_->bots[index]; }

  const Tournament* tournament_;
  std::vector<Tally> tallies_;
  std::map<std::pair<std::size_t, std::size_t>, Series> series_;
  std::size_t games_played_ = 0;
};

}  // namespace ttt::client
