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

fs::path new_path_in(const fs::path& folder) {
  make_private_folder(folder);
  return folder / random_token().substr(0, 16);
}

}  // namespace

std::vector<SavedText> read_saved(const fs::path& folder, std::string_view heading) {
  std::vector<SavedText> files;
  std::error_code ignored;  // No folder is no files, and one may vanish while they are listed.
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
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

SavedFile::SavedFile(fs::path path, int flags)
    : path_(std::move(path)),
      file_(::open(path_.c_str(), O_RDWR | O_CLOEXEC | flags, S_IRUSR | S_IWUSR)) {}

SavedFile::SavedFile(const fs::path& folder) : SavedFile(new_path_in(folder), O_CREAT | O_EXCL) {
  if (!file_.is_open() || !try_lock(file_)) throw std::system_error(errno, std::generic_category());
}

std::optional<SavedFile> SavedFile::claim(const fs::path& path) {
  SavedFile saved(path, 0);
  if (!saved.file_.is_open() || !try_lock(saved.file_)) return std::nullopt;
  return saved;
}

void SavedFile::write(std::string_view heading, const std::vector<std::string>& lines) const {
  std::string text = fmt::format("{}\n{}\n", heading, join_with(lines, "\n"));
  const auto size = std::ssize(text);
  // One write covers all the old text, so a kill before the truncation leaves only empty lines.
  text.resize(std::max(size, ::lseek(file_.get(), 0, SEEK_END)), '\n');
  errno = ENOSPC;  // A short write sets none.
  if (::pwrite(file_.get(), text.data(), text.size(), 0) != std::ssize(text) ||
      ::ftruncate(file_.get(), size) != 0) {
    throw std::system_error(errno, std::generic_category());
  }
}

void SavedFile::remove() const {
  std::error_code ignored;  // At worst, a match that is over is offered once more.
  fs::remove(path_, ignored);
}

}  // namespace ttt::client
