#include "client/sandbox/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "common/system/os.hpp"

namespace ttt::client {

namespace fs = std::filesystem;

bool is_a_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool is_a_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

bool is_executable(const fs::path& file) {
  return is_a_file(file) && ::access(file.c_str(), X_OK) == 0;
}

bool is_hidden(const fs::path& path) {
  return path.filename().string().starts_with('.') || path.filename() == "__MACOSX";
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return (path.native() + '/').starts_with(folder.native() + '/');
}

FilePaths entries_of(const fs::path& folder) {
  FilePaths paths;
  std::error_code ignored;
  if (::access(folder.c_str(), X_OK) != 0) return paths;  // It would give only names.
  for (fs::directory_iterator at(folder, ignored); at != end(at); at.increment(ignored)) {
    paths.push_back(at->path());
  }
  std::ranges::sort(paths);
  return paths;
}

FilePaths visible_entries_of(const fs::path& folder) {
  FilePaths paths = entries_of(folder);
  std::erase_if(paths, is_hidden);
  return paths;
}

std::string contents_of(const char* file) {
  const Descriptor opened(::open(file, O_RDONLY | O_CLOEXEC));
  std::string text;
  for (std::string piece; !(piece = read_some(opened.get())).empty();) text += piece;
  return text;
}

std::string own_name_of(const fs::path& path) {
  std::error_code gone;
  return (fs::current_path(gone) / path / "").lexically_normal().parent_path().filename();
}

bool is_same_file(const fs::path& one, const fs::path& other) {
  std::error_code unknown;
  const auto full = weakly_canonical(absolute(one, unknown), unknown);
  return equivalent(one, other, unknown) ||
         (!full.empty() && full == weakly_canonical(absolute(other, unknown), unknown));
}

TemporaryFolder::TemporaryFolder()
    : path_(canonical(fs::temp_directory_path()) / ("ttt-" + random_token())) {
  if (::mkdir(path_.c_str(), S_IRWXU) != 0) {
    throw std::system_error(errno, std::generic_category(), "Cannot make " + path_.string());
  }
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace ttt::client
