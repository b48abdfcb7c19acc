#include "client/system/saved_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <fstream>
#include <system_error>

#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::days time_to_keep{30};
constexpr std::uintmax_t max_file_bytes = 65'536;

/// Of a file that is being written, and may be cut short.
constexpr const char* temporary_extension = ".new";

}  // namespace

Descriptor replace_file(const fs::path& path, std::string_view text) {
  make_private_folder(path.parent_path());
  const fs::path temporary = path.string() + temporary_extension;
  Descriptor file(
      ::open(temporary.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR));
  // The lock comes before the name, so there is no moment at which another client could claim it.
  if (!file.is_open() || !try_lock(file) || !write_whole(file.get(), text) || !sync_file(file)) {
    throw std::system_error(errno, std::generic_category());
  }
  fs::rename(temporary, path);
  sync_folder_of(path);
  return file;
}

std::vector<SavedText> read_saved(const fs::path& folder, std::string_view heading) {
  std::vector<SavedText> files;
  std::error_code ignored;  // No folder is no files, and one may vanish while they are listed.
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.path().extension() == temporary_extension) continue;
    if (!entry.is_regular_file(ignored) || entry.file_size(ignored) > max_file_bytes) continue;
    std::ifstream file(entry.path());
    std::string line;
    if (!std::getline(file, line) || line != heading) continue;
    SavedText saved{.path = entry.path(), .written = entry.last_write_time(ignored)};
    while (std::getline(file, line)) saved.lines.push_back(line);
    while (!saved.lines.empty() && saved.lines.back().empty()) saved.lines.pop_back();
    files.push_back(std::move(saved));
  }
  std::ranges::sort(files, std::greater(), &SavedText::written);
  return files;
}

void remove_if_forgotten(const SavedText& saved) {
  if (saved.written + time_to_keep > fs::file_time_type::clock::now()) return;
  if (const auto file = SavedFile::claim(saved.path)) file->remove();
}

std::optional<SavedFile> SavedFile::claim(const fs::path& path) {
  Descriptor file(::open(path.c_str(), O_RDWR | O_CLOEXEC));
  struct stat status{};
  if (!file.is_open() || !try_lock(file) || ::fstat(file.get(), &status) != 0) return std::nullopt;
  if (status.st_nlink == 0) return std::nullopt;  // Its owner has just replaced or removed it.
  return SavedFile(path, std::move(file));
}

void SavedFile::write(std::string_view heading, const std::vector<std::string>& lines) {
  lock_ = replace_file(path_, fmt::format("{}\n{}\n", heading, join_with(lines, "\n")));
}

void SavedFile::touch() const { ::futimens(lock_.get(), nullptr); }

void SavedFile::remove() const try {
  fs::remove(path_.string() + temporary_extension);
  if (fs::remove(path_)) sync_folder_of(path_);
} catch (const fs::filesystem_error&) {
  return;  // At worst, a match that is over is offered once more.
}

}  // namespace ttt::client
