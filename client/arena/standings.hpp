#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "client/arena/tournament.hpp"

namespace ttt::client {

/// The tally of a tournament, and its three reports. Each lists the best bot first.
class Standings {
 public:
  explicit Standings(const Tournament& tournament);

  void add(const Tournament::Pairing& pairing, const Bout& bout);

  std::string table() const;
  std::string crosstable() const;
  std::string csv() const;

 private:
  struct Tally {
    std::string name;
    std::int64_t wins = 0;
    std::int64_t draws = 0;
    std::int64_t losses = 0;
    std::int64_t forfeits = 0;
    std::int64_t mistakes = 0;
    std::vector<double> points_against;

    double points() const { return static_cast<double>(2 * wins + draws) / 2; }
  };

  /// Places in `tallies_`: by points, then fewer forfeits, then fewer mistakes, then as entered.
  std::vector<std::size_t> ranking() const;
  std::vector<std::string> row_of(const Tally& tally) const;

  std::vector<Tally> tallies_;
  bool counts_mistakes_;
};

}  // namespace ttt::client
