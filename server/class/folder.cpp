#include "server/class/folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <iterator>
#include <system_error>

#include "common/net/address.hpp"
#include "common/protocol/class_work.hpp"
#include "common/system/os.hpp"
#include "common/text/unicode.hpp"

namespace ttt::server {
namespace {

namespace fs = std::filesystem;

/// An upload is refused rather than take the room that its verdict and people's games need.
constexpr std::uintmax_t spare_disk_bytes = std::uintmax_t{8} * 1024 * 1024;

[[noreturn]] void fail_with(int error) { throw std::system_error(error, std::generic_category()); }

bool is_present(const fs::path& path) {
  std::error_code absent;
  return exists(symlink_status(path, absent));
}

std::string bytes_in(const fs::path& path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.is_open()) fail_with(errno);
  std::string bytes;
  for (std::string piece; !(piece = read_some(file.get())).empty();) bytes += piece;
  return bytes;
}

/// Makes a folder afresh, with one file in it.
void make_folder_of_one(const fs::path& path, std::string_view bytes) {
  remove_all(path.parent_path());
  make_private_folder(path.parent_path());
  const Descriptor file(
      ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!file.is_open() || !write_whole(file.get(), bytes) || !sync_file(file)) fail_with(errno);
  sync_folder_of(path);
}

/// A network drive, or Windows' drive under WSL, cannot do it in one step.
void swap_folders(const fs::path& own, const fs::path& other) {
  if (::renameat2(AT_FDCWD, own.c_str(), AT_FDCWD, other.c_str(), RENAME_EXCHANGE) == 0) return;
  if (errno != EINVAL) fail_with(errno);
  const fs::path between = own.string() + '-' + random_token();
  rename(other, between);
  rename(own, other);
  rename(between, own);
}

}  // namespace

std::string folder_name_for(std::string_view student) {
  const bool is_hidden = student.starts_with('.') || student == "__MACOSX";
  const bool looks_escaped = net::percent_decoded(student) != student;
  std::string folder;
  for (const char c : student) {
    const bool is_escaped =
        c == '/' || (c == '%' && looks_escaped) || (is_hidden && folder.empty());
    folder += is_escaped ? fmt::format("%{:02X}", c) : std::string(1, c);
  }
  return folder;
}

std::optional<std::string> file_name_in(std::string_view sent) {
  sent.remove_prefix(sent.find_last_of("/\\") + 1);  // 0 if there is none.
  std::string name(trim_spaces(printable(sent)));
  name.erase(0, name.find_first_not_of(".-@ "));
  if (name.empty() || name.size() > max_file_name_bytes) return std::nullopt;
  return name;
}

fs::path UploadFile::folder() const {
  return fs::path(protocol::work::own_folder) / "uploads" /
         fmt::format("{}-{}", id, folder_name_for(student));
}

fs::path ClassFolder::own_path() const { return path_ / protocol::work::own_folder; }

bool ClassFolder::has_entry_for(std::string_view student) const {
  return is_present(path_ / folder_name_for(student));
}

bool ClassFolder::has(const UploadFile& file) const {
  return is_present(path_ / file.folder() / file.name);
}

void ClassFolder::save(const UploadFile& file, std::string_view bytes) const try {
  if (space(own_path()).available < 2 * bytes.size() + spare_disk_bytes) fail_with(ENOSPC);
  make_folder_of_one(path_ / file.folder() / file.name, bytes);
} catch (const std::system_error&) {
  std::error_code ignored;
  remove_all(path_ / file.folder(), ignored);
  throw;
}

std::string ClassFolder::read(const UploadFile& file) const {
  return bytes_in(path_ / file.folder() / file.name);
}

void ClassFolder::hand_in(std::string_view student, const std::optional<UploadFile>& file,
                          const std::optional<UploadFile>& old) const {
  const fs::path place = path_ / folder_name_for(student);
  // What is swapped out lands here, so even a crash cannot lose the teacher's own changes.
  const fs::path spare =
      own_path() / "set-aside" / (place.filename().string() + '-' + random_token().substr(0, 8));
  make_private_folder(spare.parent_path());
  if (file) make_folder_of_one(spare / file->name, read(*file));
  if (is_present(place)) {
    file ? swap_folders(spare, place) : rename(place, spare);
  } else if (file) {
    rename(spare, place);
  }
  sync_folder_of(own_path());
  if (holds_only(spare, old) || holds_only(spare, file)) remove_all(spare);
}

bool ClassFolder::holds_only(const fs::path& folder, const std::optional<UploadFile>& file) const {
  return file && has(*file) && is_regular_file(folder / file->name) &&
         std::distance(fs::directory_iterator(folder), {}) == 1 &&
         bytes_in(folder / file->name) == read(*file);
}

}  // namespace ttt::server
