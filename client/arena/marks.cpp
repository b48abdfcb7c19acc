#include "client/arena/marks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>

#include "client/arena/output_file.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

/// An id stays a bare number, for a site to import, unless a spreadsheet would change it.
std::string id_cell(const std::string& id) {
  constexpr std::size_t most_digits = 11;
  const bool is_safe = id.size() <= most_digits && !id.starts_with('0') &&
                       id.find_first_not_of("0123456789") == std::string::npos;
  return is_safe ? id : as_csv_text(id);
}

}  // namespace

std::string note_on(const Results& results, std::size_t bot) {
  std::vector<std::string> sentences;
  const Tally& tally = results.tallies()[bot];
  const auto& hand_in = results.tournament().bots[bot].hand_in;
  if (const auto why = results.why_unmarked(bot)) {
    sentences.push_back(*why);
  } else {
    if (const auto kinds = tally.kinds_of_forfeit(); !kinds.empty()) {
      sentences.push_back(fmt::format("Forfeited {}: it {}.", count_of(tally.forfeits, "game"),
                                      kinds.front()->example.forfeit->summary()));
    }
    if (hand_in) std::ranges::copy(hand_in->obstacles, std::back_inserter(sentences));
  }
  if (hand_in) std::ranges::copy(hand_in->remarks, std::back_inserter(sentences));
  return join_with(sentences, " ");
}

std::vector<Row> rows_of_marks(const Results& results) {
  std::vector<Row> rows = results.standings_rows();
  rows.front().insert(rows.front().end(), {"out_of", "id", "late", "file", "note"});
  const Tournament& tournament = results.tournament();
  for (std::size_t rank = 1; const std::size_t bot : results.ranking()) {
    static const HandIn none;
    const auto& own = tournament.bots[bot].hand_in;
    const HandIn& hand_in = own ? *own : none;
    Row& row = rows[rank++];
    row.insert(row.end(), {std::to_string(tournament.games_for_a_mark()), id_cell(hand_in.id),
                           hand_in.is_late ? "yes" : "", as_csv_text(hand_in.file_name()),
                           as_csv_text(note_on(results, bot))});
  }
  return rows;
}

std::string marks_csv(const Results& results, const std::vector<Row>& earlier) {
  const std::vector<Row> rows = rows_of_marks(results);
  const std::size_t points = std::ranges::find(rows.front(), "points") - rows.front().begin();
  std::set<std::string> names;
  for (auto row = rows.begin() + 1; row != rows.end(); ++row) {
    names.insert(as_csv_text(row->front()));
  }

  std::multimap<double, Row, std::greater<>> by_points;  // Equals stay in their order.
  const auto add = [&](const Row& row) {
    const bool has_points = points < row.size() && !row[points].empty();
    by_points.emplace(has_points ? std::strtod(row[points].c_str(), nullptr) : -1, row);
  };
  for (const Row& row : earlier) {
    if (!names.contains(as_csv_text(row.front()))) add(row);
  }
  std::for_each(rows.begin() + 1, rows.end(), add);
  std::vector<Row> all{rows.front()};
  for (const auto& [order, row] : by_points) all.push_back(row);
  return as_csv(all);
}

}  // namespace ttt::client
