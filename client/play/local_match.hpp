#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "client/system/saved_file.hpp"
#include "common/engine/level.hpp"
#include "common/game/match.hpp"

namespace ttt::client {

/// A match at one keyboard, as plain data.
struct LocalMatch {
  const Variant* variant = &default_variant();
  First first = First::x;
  ByMark<std::string> names{.x = "Player X", .o = "Player O"};
  std::optional<engine::Level> computer;  ///< Nothing for two people.
  Mark person = Mark::X;                  ///< Who plays against the computer.
  Progress progress;
  bool resumed = false;  ///< An earlier run of the program began it.
};

/// A local match that was interrupted, and the file that holds it.
struct SavedMatch {
  LocalMatch match;
  SavedFile file;
};

/// Throws std::system_error.
void save(const LocalMatch& match, const SavedFile& file);

/// The latest that no running client is playing.
std::optional<SavedMatch> claim_saved_match(const std::filesystem::path& folder);

}  // namespace ttt::client
