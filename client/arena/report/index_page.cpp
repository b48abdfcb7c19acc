#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "client/arena/report/pages.hpp"
#include "client/arena/standings.hpp"

namespace ttt::client {
namespace {

std::string link_to_bot(const Contents& contents, std::size_t place) {
  return fmt::format(R"(<a href="{}"><bdi>{}</bdi></a>)", html_text(contents.page_names[place]),
                     html_text(contents.results[place].name));
}

std::string standings_section(const Contents& contents) {
  const Results& results = contents.results;
  std::string rows;
  for (std::size_t rank = 0; rank < contents.ranking.size(); ++rank) {
    const Tally& tally = results[contents.ranking[rank]];
    std::vector<std::string_view> faults;
    faults.reserve(tally.faults.size());
    for (const auto& [fault, forfeits] : tally.faults) faults.push_back(words_for(fault).label);
    rows += fmt::format(
        R"(<tr><td>{}</td><th scope="row">{} <small class="fault">{}</small></th>)"
        R"(<td class="points">{}</td><td class="share"><div aria-hidden="true">)"
        R"(<i class="win" style="flex:{wins}"></i><i class="draw" style="flex:{draws}"></i>)"
        R"(<i class="loss" style="flex:{losses}"></i></div></td>)"
        "<td>{wins}</td><td>{draws}</td><td>{losses}</td><td>{forfeits}</td>{mistakes}</tr>\n",
        rank + 1, link_to_bot(contents, contents.ranking[rank]), fmt::join(faults, ", "),
        tally.points(), fmt::arg("wins", tally.wins), fmt::arg("draws", tally.draws),
        fmt::arg("losses", tally.losses), fmt::arg("forfeits", tally.forfeits),
        fmt::arg("mistakes",
                 results.counts_mistakes() ? fmt::format("<td>{}</td>", tally.mistakes) : ""));
  }
  return fmt::format(
      R"(<section><h2>Standings</h2>
<p class="note">A win is 1 point and a draw is half. A bot that made no legal move wins nothing.
Each name leads to that bot's own page.</p>
<div class="sheet"><table id="standings"><thead><tr><th>#</th><th class="name">Bot</th>
<th>Points</th><td class="share"></td><th>Won</th><th>Drawn</th><th>Lost</th><th>Forfeits</th>{}</tr>
</thead><tbody>
{}</tbody></table></div></section>
)",
      results.counts_mistakes() ? "<th>Mistakes</th>" : "", rows);
}

/// Each cell links to the first game between the two, and is tinted by who had the better of them.
std::string cross_table_row(const Contents& contents, std::size_t place) {
  std::vector<std::int64_t> first_game(contents.ranking.size());
  std::vector<int> games(contents.ranking.size());
  for (const std::size_t index : contents.games_of[place]) {
    const Report::Game& game = contents.games[index];
    const std::size_t other = game.pairing[opponent(side_of(place, game))];
    if (games[other]++ == 0) first_game[other] = game.bout.record.id;
  }
  std::string cells;
  for (const std::size_t other : contents.ranking) {
    const double points = contents.results[place].points_against[other];
    std::string_view tint = 2 * points > games[other] ? "win" : "loss";
    if (2 * points == games[other]) tint = "draw";
    cells += games[other] == 0 ? "<td></td>"
                               : fmt::format(R"(<td class="{}"><a href="#game-{}">{}</a></td>)",
                                             tint, first_game[other], points);
  }
  return cells;
}

std::string cross_table_section(const Contents& contents) {
  std::string headings;
  std::string rows;
  for (std::size_t rank = 0; rank < contents.ranking.size(); ++rank) {
    const std::size_t place = contents.ranking[rank];
    headings += fmt::format(R"(<th scope="col" title="{}">{}</th>)",
                            html_text(contents.results[place].name), rank + 1);
    rows += fmt::format("<tr><th scope=\"row\"><span>{}</span> {}</th>{}</tr>\n", rank + 1,
                        link_to_bot(contents, place), cross_table_row(contents, place));
  }
  return fmt::format(R"(<section class="cross"><h2>Cross table</h2>
<p class="note">Each row has one bot's points against each of the others. Choose a score to watch
those games.</p>
<div class="sheet"><table id="cross"><thead><tr><td></td>{}</tr></thead><tbody>
{}</tbody></table></div>
<form id="find"><label>Watch game number <input name="game" type="number" min="1" required></label>
<button>Watch</button></form></section>
)",
                     headings, rows);
}

}  // namespace

std::string index_page(const Contents& contents) {
  const std::string warning = repeat_warning(contents.results);
  const std::string body = fmt::format(
      R"(<header><p class="kicker">Tic-tac-toe</p><h1>Tournament results</h1><p>{}</p></header>
{}{}{})",
      conditions_of(contents.results), standings_section(contents),
      warning.empty() ? "" : fmt::format(R"(<p class="note">{}</p>)", html_text(warning)),
      cross_table_section(contents));
  std::vector<std::size_t> all_games(contents.games.size());
  std::iota(all_games.begin(), all_games.end(), 0);
  return framed_page(contents, "Tournament results", body, all_games);
}

}  // namespace ttt::client
