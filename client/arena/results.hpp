#pragma once

#include <cstdint>
#include <map>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "client/arena/tournament.hpp"

namespace ttt::client {

/// How one bot fared.
struct Tally {
  /// Its forfeits of one kind. With no games, the example is from a trial after the tournament.
  struct Forfeits {
    Bout example;
    std::int64_t games = 0;
  };

  std::string name;
  std::int64_t wins = 0;
  std::int64_t draws = 0;
  std::int64_t losses = 0;
  std::int64_t forfeits = 0;
  std::int64_t mistakes = 0;
  std::vector<std::int64_t> half_points;  ///< By the opponent's place.
  std::map<Fault, Forfeits> faults;
  bool has_moved = false;

  std::int64_t games() const { return wins + draws + losses; }
  double points() const { return static_cast<double>(2 * wins + draws) / 2; }
};

/// What a tournament's games add up to. A bot's place is its index in the tournament's entrants.
class Results {
 public:
  explicit Results(const Tournament& tournament);

  void add(const Tournament::Pairing& pairing, const Bout& bout);

  /// Turns the wins of each bot that made no legal move into losses. One that was never asked for a
  /// move, because all its opponents forfeited first, gets a trial game in which to make one.
  void settle(const std::stop_token& stop);

  const Tournament& tournament() const { return *tournament_; }
  const Tally& operator[](std::size_t place) const { return tallies_[place]; }
  const std::vector<Tally>& tallies() const { return tallies_; }
  std::size_t games_played() const { return games_played_; }
  bool counts_mistakes() const { return tournament_->variant->is_classic(); }

  /// Places: by points, then those that ran, then fewer forfeits, fewer mistakes, and as entered.
  std::vector<std::size_t> ranking() const;

  /// The pairs of programs whose games were the same every time that the same one opened.
  std::vector<Tournament::Pairing> repeating_pairs() const;

 private:
  /// The games, other than forfeits, that one bot opened against another.
  struct Series {
    std::vector<Cell> first_game;
    std::int64_t games = 0;
    bool varies = false;
  };

  const Tournament* tournament_;
  std::vector<Tally> tallies_;
  std::map<std::pair<std::size_t, std::size_t>, Series> series_;
  std::size_t games_played_ = 0;
};

}  // namespace ttt::client
