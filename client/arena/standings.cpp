#include "client/arena/standings.hpp"

#include <fmt/format.h>

#include "client/arena/csv.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

std::vector<Row> standings_rows(const Results& results) {
  using std::to_string;
  std::vector<Row> rows{
      {"name", "games", "wins", "draws", "losses", "points", "forfeits", "mistakes"}};
  for (const std::size_t place : results.ranking()) {
    const Tally& tally = results[place];
    rows.push_back({tally.name, to_string(tally.games()), to_string(tally.wins),
                    to_string(tally.draws), to_string(tally.losses),
                    fmt::format("{}", tally.points()), to_string(tally.forfeits),
                    results.counts_mistakes() ? to_string(tally.mistakes) : ""});
  }
  return rows;
}

}  // namespace

std::string standings_table(const Results& results) {
  std::vector<Row> rows = standings_rows(results);
  for (std::size_t rank = 0; rank < rows.size(); ++rank) {
    rows[rank].insert(rows[rank].begin(), rank == 0 ? "#" : std::to_string(rank));
  }
  if (!results.counts_mistakes()) rows.front().pop_back();
  return in_columns(rows, "rl", 'r');
}

std::string cross_table(const Results& results) {
  const std::vector<std::size_t> order = results.ranking();
  std::vector<Row> rows{{"#", "points against"}};
  for (const std::size_t place : order) {
    const Tally& tally = results[place];
    Row row{std::to_string(rows.size()), tally.name};
    for (const std::size_t other : order) {
      row.push_back(other == place
                        ? "-"
                        : fmt::format("{}", static_cast<double>(tally.half_points[other]) / 2));
    }
    rows.front().push_back(row.front());
    rows.push_back(std::move(row));
  }
  return in_columns(rows, "rl", 'r');
}

std::string standings_csv(const Results& results) { return as_csv(standings_rows(results)); }

std::string fault_lines(const Results& results) {
  std::vector<Row> rows{{"forfeits", "first in", "cause"}};
  int never_moved = 0;
  for (const std::size_t place : results.ranking()) {
    const Tally& tally = results[place];
    for (const auto& [fault, forfeits] : tally.faults) {
      const Bout& bout = forfeits.example;
      rows.push_back({std::to_string(forfeits.games),
                      forfeits.games > 0 ? fmt::format("game {}", bout.record.id) : "a trial",
                      fmt::format("{} {}", tally.name, bout.forfeit->summary())});
    }
    if (!tally.has_moved && !tally.faults.empty()) ++never_moved;
  }
  if (rows.size() == 1) return "";
  std::string lines = in_columns(rows, "r");
  if (never_moved > 1) {
    lines += fmt::format(
        "{} bots made no legal move, so a game between two of them is a loss for "
        "both.\n",
        never_moved);
  }
  return lines;
}

std::string repeat_warning(const Results& results) {
  const auto pairs = results.repeating_pairs();
  if (pairs.empty()) return "";
  const auto others = static_cast<std::int64_t>(pairs.size()) - 1;
  return fmt::format(
      "{} and {} played the same two games over and over{}, so more games tell nothing new. {}\n",
      results[pairs.front().x].name, results[pairs.front().o].name,
      others > 0 ? fmt::format(", as did {}", count_of(others, "other pair")) : "",
      results.tournament().terms.shuffle
          ? "Even --shuffle cannot vary bots that ignore the order of the legal moves."
          : "--shuffle varies the order in which bots are offered their moves.");
}

}  // namespace ttt::client
