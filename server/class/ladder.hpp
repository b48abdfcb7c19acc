// Who meets whom on a class's ladder, and the ratings that come of it. It has no I/O.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/protocol/class_work.hpp"

namespace ttt::server {

using protocol::work::BotId;

/// A game's result, with the ratings that its players had before it.
struct LadderResult {
  ByMark<BotId> bots;
  ByMark<int> ratings;
  std::optional<Mark> winner;
};

struct Rung {
  BotId bot = 0;
  std::string name;
  int place = 0;
  int rating = 0;
  int wins = 0;
  int draws = 0;
  int losses = 0;
  bool is_provisional = false;  ///< It has yet to meet every level.

  int games() const { return wins + draws + losses; }
};

/// The computer's levels have fixed ratings. Each version of a student's bot starts afresh at the
/// bottom, and has the Elo rating that best explains its own games.
class Ladder {
 public:
  /// A version asks for no more games after so many, though newcomers may still meet it.
  static constexpr int games_wanted = 100;

  explicit Ladder(const Variant& variant);

  void enter(BotId bot, std::string name);
  void withdraw(BotId bot) { entries_.erase(bot); }

  /// One that is hidden keeps its games, but is neither listed nor paired.
  void set_hidden(BotId bot, bool is_hidden) { entries_.at(bot).is_hidden = is_hidden; }

  /// Pairs the version that has played least: with each level, and then with those near it.
  /// Neither is paired again until their result is added. Nothing if nobody wants a game.
  std::optional<ByMark<BotId>> pair();

  /// The result of a game that `pair` gave.
  LadderResult result_of(ByMark<BotId> bots, std::optional<Mark> winner) const;

  /// Each counts for those of its players who are still entered.
  void add(std::span<const LadderResult> results);

  /// The best first.
  std::vector<Rung> standings() const;

 private:
  struct Entry {
    Rung rung;
    std::map<BotId, int> meetings;
    std::vector<int> opponents_ratings;  ///< For each game of a student's.
    bool is_hidden = false;

    int times_met(BotId other) const { return meetings.contains(other) ? meetings.at(other) : 0; }
  };

  static std::optional<BotId> unmet_level(const Entry& entry);
  std::optional<BotId> opponent_for(const Entry& entry) const;
  bool is_available(const Entry& entry) const;
  int rating_for(const Entry& entry) const;

  int lowest_rating_;
  std::map<BotId, Entry> entries_;
  std::map<BotId, int> in_play_;  ///< The rating that each had when it was paired.
};

}  // namespace ttt::server
