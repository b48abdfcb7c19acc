#include "client/sandbox/files.hpp"

#include <fcntl.h>

#include <algorithm>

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

std::string contents_of(const char* file) {
  const Descriptor opened(::open(file, O_RDONLY | O_CLOEXEC));
  std::string text;
  for (std::string piece; !(piece = read_some(opened.get())).empty();) text += piece;
  return text;
}

}  // namespace ttt::client
