#include "client/arena/results.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace ttt::client {

Results::Results(const Tournament& tournament) : tournament_(&tournament) {
  for (const Entrant& entrant : tournament.entrants) {
    tallies_.push_back({.name = entrant.name,
                        .half_points = std::vector<std::int64_t>(tournament.entrants.size())});
  }
}

void Results::add(const Tournament::Pairing& pairing, const Bout& bout) {
  ++games_played_;
  const auto& winner = bout.record.result.winner;
  for (const Mark mark : both_marks) {
    Tally& tally = tallies_[pairing[mark]];
    std::int64_t& half_points = tally.half_points[pairing[opponent(mark)]];
    tally.has_moved = tally.has_moved || bout.has_moved(mark);
    tally.mistakes += std::ranges::count(bout.mistakes, mark, &engine::Mistake::mover);
    if (!winner) {
      ++tally.draws;
      half_points += 1;
    } else if (winner == mark) {
      ++tally.wins;
      half_points += 2;
    } else {
      ++tally.losses;
    }
    if (bout.is_forfeited_by(mark)) {
      ++tally.forfeits;
      Tally::Forfeits& forfeits = tally.faults[bout.forfeit->fault];
      if (forfeits.games++ == 0) forfeits.example = bout;
    }
  }

  const auto is_program = [this](std::size_t place) {
    return std::holds_alternative<std::string>(tournament_->entrants[place].brain);
  };
  if (bout.forfeit || !is_program(pairing.x) || !is_program(pairing.o)) return;
  Series& series = series_[{pairing.x, pairing.o}];
  if (series.games++ == 0) series.first_game = bout.moves;
  series.varies = series.varies || bout.moves != series.first_game;
}

void Results::settle(const std::stop_token& stop) {
  const Tournament& rules = *tournament_;
  for (std::size_t place = 0; place < tallies_.size(); ++place) {
    Tally& tally = tallies_[place];
    if (!tally.has_moved && tally.forfeits == 0) {
      const auto trial =
          spar(rules.entrants[place], Mark::X, *rules.variant, rules.terms, rules.seed, stop);
      if (!trial) continue;
      tally.has_moved = trial->has_moved(Mark::X);
      if (!tally.has_moved) tally.faults[trial->forfeit->fault] = {.example = *trial};
    }
    if (tally.has_moved) continue;
    tally.losses += std::exchange(tally.wins, 0);
    std::ranges::fill(tally.half_points, 0);
  }
}

std::vector<std::size_t> Results::ranking() const {
  std::vector<std::size_t> order(tallies_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t place) {
    const Tally& tally = tallies_[place];
    return std::tuple(-tally.points(), !tally.has_moved, tally.forfeits, tally.mistakes, place);
  });
  return order;
}

std::vector<Tournament::Pairing> Results::repeating_pairs() const {
  std::vector<Tournament::Pairing> pairs;
  for (const auto& [places, series] : series_) {
    const auto [x, o] = places;
    const auto swapped = series_.find({o, x});
    if (x < o && series.games > 1 && !series.varies &&
        (swapped == series_.end() || !swapped->second.varies)) {
      pairs.push_back({.x = x, .o = o});
    }
  }
  return pairs;
}

}  // namespace ttt::client
