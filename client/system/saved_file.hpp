// Small files in which one run of the client leaves a match for the next.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "common/system/os.hpp"

namespace ttt::client {

struct SavedText {
  std::filesystem::path path;
  std::filesystem::file_time_type written;
  std::vector<std::string> lines;  ///< Without the heading, or empty ones at the end.
};

/// The files in the folder whose first line is this heading, newest first.
std::vector<SavedText> read_saved(const std::filesystem::path& folder, std::string_view heading);

/// Removes a file that nobody has used for a month.
void remove_if_forgotten(const SavedText& saved);

/// Such a file, locked for as long as this lives, so that no other client takes the same match.
class SavedFile {
 public:
  /// A new, empty one. Throws std::system_error.
  explicit SavedFile(const std::filesystem::path& folder);

  /// Nothing if the file is in use, or gone.
  static std::optional<SavedFile> claim(const std::filesystem::path& path);

  /// Replaces what it holds. Throws std::system_error.
  void write(std::string_view heading, const std::vector<std::string>& lines) const;

  void remove() const;

 private:
  SavedFile(std::filesystem::path path, int flags);

  std::filesystem::path path_;
  Descriptor file_;
};

}  // namespace ttt::client
