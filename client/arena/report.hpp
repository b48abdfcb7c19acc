// A folder of pages about a tournament: index.html, and one for each bot. Each page is complete in
// itself, and holds no error output but that of its own bot.
#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <vector>

#include "client/arena/tournament.hpp"

namespace ttt::client {

/// The index holds every game, and past this many a browser would be slow to open it.
inline constexpr std::size_t max_games_in_a_report = 100'000;

/// How much of its standard error a bot's page holds, over all its games.
inline constexpr std::size_t note_bytes_on_a_page = 200'000;

/// The games that a report will show, gathered as they end.
class ReportedGames {
 public:
  /// Drops a bot's notes once its page is full.
  void add(PlayedGame game);

  std::vector<PlayedGame> games;

 private:
  std::map<std::size_t, std::size_t> note_bytes_;  ///< For each bot.
};

/// Also removes the pages of an earlier report in the folder, and no other file. Throws as
/// OutputFile does.
void write_report(const std::filesystem::path& folder, const Results& results,
                  std::vector<PlayedGame> games);

}  // namespace ttt::client
