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

/// The rows as a file that spreadsheets open. The first column holds names, which stay text there;
/// the others hold numbers, or words that start with a letter.
std::string as_csv(std::vector<Row> rows);

}  // namespace ttt::client
