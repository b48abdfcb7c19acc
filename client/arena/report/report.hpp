#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

#include "client/arena/results.hpp"

namespace ttt::client {

/// A folder of pages about a tournament: index.html, and one for each bot. Each page is complete in
/// itself, and holds no error output but that of its own bot.
class Report {
 public:
  /// The index holds every game, and past this many a browser would be slow to open it.
  static constexpr std::size_t max_games = 100'000;

  struct Game {
    Tournament::Pairing pairing;
    Bout bout;
  };

  /// Makes the folder. This and `write` throw as OutputFile does.
  explicit Report(std::filesystem::path folder);

  std::filesystem::path index() const { return folder_ / "index.html"; }
  bool replaces_something() const;

  void add(const Tournament::Pairing& pairing, const Bout& bout);

  /// Also removes the pages of an earlier report in the folder, and no other file.
  void write(const Results& results);

 private:
  std::filesystem::path folder_;
  std::vector<Game> games_;
};

}  // namespace ttt::client
