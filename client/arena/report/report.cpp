#include "client/arena/report/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <fstream>
#include <set>

#include "client/arena/output_file.hpp"
#include "client/arena/parallel.hpp"
#include "client/arena/report/pages.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

namespace fs = std::filesystem;

/// In Ultimate a review takes a search, so the bots share this many between them.
constexpr std::size_t games_to_review = 400;

bool is_a_report_page(const fs::directory_entry& file) {
  std::error_code broken_link;
  if (file.path().extension() != ".html" || !file.is_regular_file(broken_link)) return false;
  std::array<char, 256> start{};
  std::ifstream(file.path()).read(start.data(), start.size() - 1);
  return std::string_view(start.data()).find(report_signature) != std::string_view::npos;
}

/// A file name for each bot that is safe on any system and in a link, and is no other file's.
std::vector<std::string> page_names(const std::vector<Entrant>& entrants, const fs::path& folder) {
  std::vector<std::string> names;
  std::set<std::string> taken{"index", "con", "prn", "aux", "nul"};  // Windows keeps the last four.
  for (const auto& file : fs::directory_iterator(folder)) {
    if (file.path().extension() == ".html" && !is_a_report_page(file)) {
      taken.insert(fold_case(file.path().stem().string()));
    }
  }
  for (const Entrant& entrant : entrants) {
    std::string stem;
    for (const char c : entrant.name) {
      const auto byte = static_cast<unsigned char>(c);
      const bool is_safe = std::isalnum(byte) != 0 || byte >= 0x80 || c == '_';
      if (is_safe || (!stem.empty() && stem.back() != '-')) stem += is_safe ? c : '-';
    }
    if (stem.ends_with('-')) stem.pop_back();
    if (stem.empty()) stem = "bot";
    std::string name = stem;
    for (int copy = 2; !taken.insert(fold_case(name)).second; ++copy) {
      name = fmt::format("{}-{}", stem, copy);
    }
    names.push_back(name + ".html");
  }
  return names;
}

/// Finds the mistakes in a share of each bot's games, spread over its losses and draws if it has
/// any.
void review_some(std::vector<Report::Game>& games, Contents& contents) {
  const Tournament& tournament = contents.results.tournament();
  const std::size_t share =
      std::clamp<std::size_t>(games_to_review / contents.games_of.size(), 1, 20);
  std::set<std::size_t> chosen;
  for (std::size_t place = 0; place < contents.games_of.size(); ++place) {
    std::vector<std::size_t> played;
    std::vector<std::size_t> not_won;
    for (const std::size_t index : contents.games_of[place]) {
      const Report::Game& game = games[index];
      if (game.bout.moves.size() < 2) continue;
      played.push_back(index);
      if (game.bout.record.result.winner != side_of(place, game)) not_won.push_back(index);
    }
    const std::vector<std::size_t>& pool = not_won.empty() ? played : not_won;
    const std::size_t count = std::min(share, pool.size());
    for (std::size_t at = 0; at < count; ++at) chosen.insert(pool[at * pool.size() / count]);
  }

  const std::vector<std::size_t> list(chosen.begin(), chosen.end());
  const auto review = [&](std::size_t at) {
    const std::vector<Cell>& moves = games[list[at]].bout.moves;
    return engine::review(positions_in(*tournament.variant, Mark::X, {moves.begin(), moves.end()}),
                          engine::quick);
  };
  in_parallel(list.size(), tournament.jobs, review, [&](std::size_t at, const auto& found) {
    games[list[at]].bout.mistakes = found.mistakes;
  });
  contents.reviewed = chosen;
}

}  // namespace

Report::Report(fs::path folder) : folder_(std::move(folder)) {
  make_output_folder(folder_);
  const OutputFile can_be_written(index());
}

bool Report::replaces_something() const { return OutputFile(index()).holds_something(); }

void Report::add(const Tournament::Pairing& pairing, const Bout& bout) {
  games_.push_back({.pairing = pairing, .bout = bout});
}

void Report::write(const Results& results) {
  const std::vector<Entrant>& entrants = results.tournament().entrants;
  Contents contents{.results = results,
                    .games = games_,
                    .ranking = results.ranking(),
                    .page_names = page_names(entrants, folder_)};
  contents.games_of.resize(entrants.size());
  for (std::size_t index = 0; index < games_.size(); ++index) {
    for (const Mark mark : both_marks) {
      contents.games_of[games_[index].pairing[mark]].push_back(index);
    }
  }
  if (!results.counts_mistakes()) review_some(games_, contents);

  std::set<fs::path> stale;
  for (const auto& file : fs::directory_iterator(folder_)) {
    if (is_a_report_page(file)) stale.insert(file.path().filename());
  }
  const auto write_page = [&](const std::string& name, const std::string& html) {
    OutputFile(folder_ / name).write(html);
    stale.erase(name);
  };
  write_page("index.html", index_page(contents));
  for (std::size_t place = 0; place < entrants.size(); ++place) {
    write_page(contents.page_names[place], bot_page(contents, place));
  }
  for (const fs::path& name : stale) fs::remove(folder_ / name);
}

}  // namespace ttt::client
