// The report's HTML. All that a page says is written here; report.js adds boards and the viewer.
#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "client/arena/report/report.hpp"
#include "common/embed.hpp"

namespace ttt::client {

/// The frame, styles and scripts, which the build compiles in.
EmbeddedFiles report_files();

/// Near the top of every page, by which a later run knows it.
inline constexpr std::string_view report_signature =
    R"(<meta name="generator" content="ttt arena">)";

/// What the pages are made from. Games are given by their index in `games`.
struct Contents {
  const Results& results;
  const std::vector<Report::Game>& games;
  std::vector<std::size_t> ranking;
  std::vector<std::string> page_names;             ///< By the bot's place.
  std::vector<std::vector<std::size_t>> games_of;  ///< Likewise.
  std::set<std::size_t> reviewed;                  ///< Unused in classic, where all games are.
};

inline Mark side_of(std::size_t place, const Report::Game& game) {
  return game.pairing.x == place ? Mark::X : Mark::O;
}

std::string index_page(const Contents& contents);
std::string bot_page(const Contents& contents, std::size_t place);

/// Anybody's text, made safe for an element or a quoted attribute.
std::string html_text(std::string_view text);

/// A whole page around this HTML, with the style, the script, and these games for its viewer.
std::string framed_page(const Contents& contents, std::string_view title, std::string_view body,
                        std::span<const std::size_t> games);

/// "classic, 12 bots, 132 games, 100 ms a move, seed 7"
std::string conditions_of(const Results& results);

}  // namespace ttt::client
