// What all of the report's pages share.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "client/arena/report/pages.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {

namespace {

std::string report_file(std::string_view name) {
  const EmbeddedFiles files = report_files();
  return std::string(std::ranges::find(files, name, &EmbeddedFile::name)->bytes);
}

/// A page on disk may not import modules, so they are joined into one, without their imports.
std::string joined_script() {
  std::string script;
  std::istringstream lines(report_file("board.js") + report_file("report.js"));
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("import ")) script += line + '\n';
  }
  return script;
}

/// A `PackedGame` of report.js. It holds numbers and ttt's own words alone, so nothing is escaped.
std::string packed_game(const Report::Game& game, const Variant& variant) {
  const protocol::GameRecord& record = game.bout.record;
  std::vector<std::string> mistakes;
  mistakes.reserve(game.bout.mistakes.size());
  for (const engine::Mistake& mistake : game.bout.mistakes) {
    mistakes.push_back(fmt::format(R"([{},"{}"])", mistake.move, variant.name_of(mistake.better)));
  }
  return fmt::format(
      R"([{},{},{},"{}","{}","{}","{}",[{}]])", record.id, game.pairing.x, game.pairing.o,
      fmt::join(record.moves, ","), record.result.winner ? name_of(*record.result.winner) : "",
      fmt::join(record.result.line, ","),
      game.bout.forfeit ? words_for(game.bout.forfeit->fault).label : "", fmt::join(mistakes, ","));
}

}  // namespace

std::string html_text(std::string_view text) {
  std::string html;
  for (const char c : printable_lines(text)) {
    const bool is_markup = std::string_view("<>&\"'").find(c) != std::string_view::npos;
    html += is_markup ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return html;
}

std::string conditions_of(const Results& results) {
  const Tournament& tournament = results.tournament();
  const auto total = static_cast<std::int64_t>(tournament.game_count());
  const bool is_whole = results.games_played() == tournament.game_count();
  return fmt::format(
      "{} · {} bots · {}{} · {} ms a move{} · seed {}", tournament.variant->name,
      tournament.entrants.size(),
      is_whole ? "" : fmt::format("interrupted after {} of ", results.games_played()),
      count_of(total, "game"), tournament.terms.move_time.count(),
      tournament.terms.shuffle ? " · shuffled moves" : "", tournament.seed);
}

std::string framed_page(const Contents& contents, std::string_view title, std::string_view body,
                        std::span<const std::size_t> games) {
  static const std::string frame = report_file("frame.html");
  static const std::string style = report_file("board.css") + report_file("report.css");
  static const std::string script = joined_script();

  const Tournament& tournament = contents.results.tournament();
  std::string bots;
  for (std::size_t place = 0; place < tournament.entrants.size(); ++place) {
    const Tally& tally = contents.results[place];
    bots += fmt::format("<li{}>{}</li>", tally.has_moved ? "" : " data-never-moved",
                        html_text(tally.name));
  }
  std::vector<std::string> packed;
  for (const std::size_t index : games) {
    packed.push_back(packed_game(contents.games[index], *tournament.variant));
  }
  return fmt::format(
      fmt::runtime(frame), fmt::arg("signature", report_signature),
      fmt::arg("title", html_text(title)), fmt::arg("style", style),
      fmt::arg("variant", tournament.variant->name), fmt::arg("body", body), fmt::arg("bots", bots),
      fmt::arg("games", fmt::to_string(fmt::join(packed, ",\n"))), fmt::arg("script", script));
}

}  // namespace ttt::client
