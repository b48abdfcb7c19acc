#include "client/arena/standings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "client/arena/csv.hpp"

namespace ttt::client {
namespace {

const Row headings{"name", "games", "wins", "draws", "losses", "points", "forfeits", "mistakes"};

}  // namespace

Standings::Standings(const Tournament& tournament)
    : counts_mistakes_(tournament.variant->is_classic()) {
  for (const Entrant& entrant : tournament.entrants) {
    tallies_.push_back(
        {.name = entrant.name, .points_against = std::vector<double>(tournament.entrants.size())});
  }
}

void Standings::add(const Tournament::Pairing& pairing, const Bout& bout) {
  const auto& winner = bout.record.result.winner;
  for (const Mark mark : both_marks) {
    Tally& tally = tallies_[pairing[mark]];
    double& points = tally.points_against[pairing[opponent(mark)]];
    tally.mistakes += std::ranges::count(bout.slips, mark, &Bout::Slip::by);
    if (!winner) {
      ++tally.draws;
      points += 0.5;
    } else if (winner == mark) {
      ++tally.wins;
      points += 1;
    } else {
      ++tally.losses;
      if (!bout.forfeit_report.empty()) ++tally.forfeits;
    }
  }
}

std::string Standings::table() const {
  std::vector<Row> rows{headings};
  rows.front().insert(rows.front().begin(), "#");
  for (const std::size_t place : ranking()) {
    Row row = row_of(tallies_[place]);
    row.insert(row.begin(), std::to_string(rows.size()));
    rows.push_back(std::move(row));
  }
  if (!counts_mistakes_) rows.front().pop_back();
  return in_columns(rows, "rl", 'r');
}

std::string Standings::crosstable() const {
  const std::vector<std::size_t> order = ranking();
  std::vector<Row> rows{{"#", "points against"}};
  for (const std::size_t place : order) {
    const Tally& tally = tallies_[place];
    Row row{std::to_string(rows.size()), tally.name};
    for (const std::size_t other : order) {
      row.push_back(other == place ? "-" : fmt::format("{}", tally.points_against[other]));
    }
    rows.front().push_back(row.front());
    rows.push_back(std::move(row));
  }
  return in_columns(rows, "rl", 'r');
}

std::string Standings::csv() const {
  std::vector<Row> rows{headings};
  for (const std::size_t place : ranking()) rows.push_back(row_of(tallies_[place]));
  return as_csv(rows);
}

std::vector<std::size_t> Standings::ranking() const {
  std::vector<std::size_t> order(tallies_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t place) {
    const Tally& tally = tallies_[place];
    return std::tuple(-tally.points(), tally.forfeits, tally.mistakes, place);
  });
  return order;
}

Row Standings::row_of(const Tally& tally) const {
  using std::to_string;
  return {tally.name,
          to_string(tally.wins + tally.draws + tally.losses),
          to_string(tally.wins),
          to_string(tally.draws),
          to_string(tally.losses),
          fmt::format("{}", tally.points()),
          to_string(tally.forfeits),
          counts_mistakes_ ? to_string(tally.mistakes) : ""};
}

}  // namespace ttt::client
