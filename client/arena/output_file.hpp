#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "common/system/os.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {

/// A file that results go to. It is opened early, so that a wrong path is found out before any
/// game, and keeps what it held until the first write.
/// Failures throw std::runtime_error, with the cause and what to do about it.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);

  const std::filesystem::path& path() const { return path_; }

  /// Whether the first write will replace something.
  bool holds_something() const;

  /// Returns once all that was written, and the file's name, are on the disk.
  void write(std::string_view text);

  /// Does not wait for the disk: the next `write` does.
  void write_unsynced(std::string_view text);

 private:
  std::filesystem::path path_;
  Descriptor file_;
  bool is_emptied_ = false;
};

/// Makes the folder and its parents, on the disk, or throws as OutputFile does.
void make_output_folder(const std::filesystem::path& folder);

/// Replaces what a file holds in one step, so that neither a full disk nor a power cut can lose
/// both the old text and the new. Throws as OutputFile does.
void replace_output_file(const std::filesystem::path& path, std::string_view text);

/// Renames it, on the disk, or throws as OutputFile does.
void move_output_file(const std::filesystem::path& from, const std::filesystem::path& to);

/// With an apostrophe in front if a spreadsheet would take it for a formula or a number.
std::string as_csv_text(const std::string& text);

/// The rows as a file that spreadsheets open. The first column holds names, which stay text there;
/// the others hold numbers, words that start with a letter, or what `as_csv_text` gave.
std::string as_csv(std::vector<Row> rows);

}  // namespace ttt::client
