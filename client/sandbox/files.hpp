// Looking at files that may be missing, unreadable or broken links. None of the functions throws.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ttt::client {

using FilePaths = std::vector<std::filesystem::path>;

bool is_a_file(const std::filesystem::path& path);
bool is_a_folder(const std::filesystem::path& path);
bool is_executable(const std::filesystem::path& file);
bool is_hidden(const std::filesystem::path& path);

/// Whether the path is that folder or lies in it, by their names alone.
bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder);

/// In order of name.
FilePaths entries_of(const std::filesystem::path& folder);
FilePaths visible_entries_of(const std::filesystem::path& folder);
std::string contents_of(const char* file);

/// The last part of a path, even if that is "." or ends in "/".
std::string own_name_of(const std::filesystem::path& path);

/// Whether two paths lead to one file, which need not exist yet.
bool is_same_file(const std::filesystem::path& one, const std::filesystem::path& other);

/// A new folder for this user alone, which is removed with all that it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace ttt::client
