// One student's folder: which file starts the bot, and which of the others belong to it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ttt::client {

using FilePaths = std::vector<std::filesystem::path>;

struct Layout {
  /// Empty if there is no bot, or no telling which of the rivals it is.
  std::filesystem::path start;
  FilePaths rivals;       ///< Other files that might be the start.
  bool is_guess = false;  ///< The start may be the wrong one.
  FilePaths helpers;      ///< The bot's other sources.
  FilePaths spares;       ///< Perhaps copies or tests, and so for a bot that is not whole without.
  FilePaths headers;
};

/// `mains` name files that start a bot, the likeliest first. If the folder has none of them, its
/// start is its executable `run`, or else its likeliest source, or else its one program.
/// Throws std::filesystem::filesystem_error if it cannot be read.
Layout layout_of(const std::filesystem::path& folder, const std::vector<std::string>& mains);

/// Whether the folder holds one bot of several files, and so is not a class's.
bool is_one_students(const std::filesystem::path& folder, const std::vector<std::string>& mains);

/// Whether the file's path ends in these parts, in any letter case.
bool is_named(const std::filesystem::path& file, const std::string& name);

/// Whether a source that lies among a class's bots is surely a test.
bool is_a_loose_test(const std::filesystem::path& file);

/// Whether the file is executable, and a Linux binary or has a "#!" line. Its permissions alone
/// cannot tell: every file that has been on a memory stick is executable.
bool is_a_program(const std::filesystem::path& file);
bool is_executable(const std::filesystem::path& file);

/// In order of name. Throws std::filesystem::filesystem_error if the folder cannot be read.
FilePaths visible_in(const std::filesystem::path& folder);

}  // namespace ttt::client
