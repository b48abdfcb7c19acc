// A folder of pages about a tournament: index.html, and one for each bot. Each page is complete in
// itself, and holds no error output but that of its own bot. In a report of marks, a student's page
// holds nothing of any other student.
#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "client/arena/earlier_marks.hpp"
#include "client/arena/tournament.hpp"

namespace ttt::client {

/// The index holds every game, and past this many a browser would be slow to open it.
inline constexpr std::size_t max_games_in_a_report = 100'000;

/// How much of its standard error a bot's page holds, over all its games.
inline constexpr std::size_t note_bytes_on_a_page = 200'000;

/// The games that a report will show, gathered as they end.
class ReportedGames {
 public:
  /// Once a bot's page is full, drops its notes from wins, then from draws, the latest first.
  void add(PlayedGame game);

  std::vector<PlayedGame> games;

 private:
  struct KeptNotes {
    std::size_t bytes = 0;
    std::array<std::vector<std::size_t>, 3> games;  ///< Those that it won, drew and lost.
  };

  std::map<std::size_t, KeptNotes> notes_;  ///< For each bot.
};

/// What a report needs besides, if the tournament has opponents.
struct ReportOfMarks {
  std::string options;  ///< Of the run, as they would be typed, but for the seed.
  Stamp stamp;
  const EarlierIndex* earlier = nullptr;  ///< Whose other students keep their pages and places.
};

bool is_a_report_page(const std::filesystem::path& file);

/// That of a round robin also removes the pages of an earlier report in the folder, and no other
/// file. Throws as OutputFile does.
void write_report(const std::filesystem::path& folder, const Results& results,
                  std::vector<PlayedGame> games, const ReportOfMarks& marks = {});

}  // namespace ttt::client
