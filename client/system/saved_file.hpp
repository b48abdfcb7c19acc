// Small files that one run of the client leaves for the next. Every change is on the disk when its
// function returns.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/system/os.hpp"

namespace ttt::client {

/// Replaces a file atomically, so a power cut leaves the old text or the new. It makes the folder
/// if need be, and gives the new file, locked. Throws std::system_error.
Descriptor replace_file(const std::filesystem::path& path, std::string_view text);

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
  /// A new one, which the first `write` makes.
  explicit SavedFile(const std::filesystem::path& folder)
      : path_(folder / random_token().substr(0, 16)) {}

  /// Nothing if the file is in use, or gone.
  static std::optional<SavedFile> claim(const std::filesystem::path& path);

  /// Replaces what it holds. Throws std::system_error.
  void write(std::string_view heading, const std::vector<std::string>& lines);

  /// Sets the time when it was written to now. Unlike the rest, it does not wait for the disk.
  void touch() const;

  void remove() const;

 private:
  SavedFile(std::filesystem::path path, Descriptor lock)
      : path_(std::move(path)), lock_(std::move(lock)) {}

  std::filesystem::path path_;
  Descriptor lock_;
};

}  // namespace ttt::client
