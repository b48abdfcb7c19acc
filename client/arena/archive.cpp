#include "client/arena/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <clocale>
#include <cstring>
#include <memory>
#include <regex>

#include "client/arena/encoding.hpp"
#include "common/game/typing.hpp"
#include "common/system/os.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

namespace fs = std::filesystem;

/// libarchive gives names in the thread's encoding, and drops those that it cannot hold.
class Utf8Locale {
 public:
  Utf8Locale() {
    static const locale_t utf8 = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    before_ = ::uselocale(utf8);
  }
  ~Utf8Locale() { ::uselocale(before_); }
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;

 private:
  locale_t before_;
};

[[noreturn]] void fail_to_read_archive(archive* reader) {
  const char* const cause = ::archive_error_string(reader);
  throw ArchiveError(fmt::format("is damaged, or is no zip or tar archive ({})",
                                 printable(trim(cause ? cause : "it is cut short"))));
}

[[noreturn]] void fail_to_unpack(const fs::path& name, int error) {
  throw ArchiveError(
      fmt::format("cannot be unpacked ({}: {})", printable(name.string()), std::strerror(error)));
}

/// Windows writes a zip's names in the code page of DOS, and sometimes with backslashes.
std::string name_of_entry(archive* reader, archive_entry* entry) {
  const char* const bytes = ::archive_entry_pathname(entry);
  const bool is_zip = ::archive_format(reader) == ARCHIVE_FORMAT_ZIP;
  std::string name = as_utf8(bytes ? bytes : "", is_zip ? "CP850" : "CP1252");
  std::ranges::replace(name, '\\', '/');
  return name;
}

/// A site puts its own words before a file's name, which may then be longer than a disk allows.
fs::path cut_to_fit(const fs::path& name) {
  const std::string extension = name.extension();
  std::string stem = name.stem();
  if (stem.size() + extension.size() <= NAME_MAX || extension.size() > NAME_MAX / 2) return name;
  std::size_t size = NAME_MAX - extension.size();
  while (size > 0 && first_character_size(std::string_view(stem).substr(size)) == 0) --size;
  return name.parent_path() / stem.erase(size).append(extension);
}

}  // namespace

bool is_an_archive(const fs::path& file) {
  static const std::regex ending(R"(\.(zip|tar|tgz|tbz2?|txz|tar[^.]*\.(gz|bz2|xz))$)",
                                 std::regex::icase);
  return std::regex_search(file.filename().string(), ending);
}

bool is_packed(const fs::path& file) {
  const std::string extension = lowercase(file.extension().string());
  return is_an_archive(file) || extension == ".rar" || extension == ".7z";
}

std::string name_without_ending(const fs::path& file) {
  const fs::path stem = file.stem();
  return lowercase(stem.extension().string()) == ".tar" ? stem.stem() : stem;
}

void Unpacker::unpack(const fs::path& file, const fs::path& folder) {
  const Utf8Locale locale;
  const std::unique_ptr<archive, int (*)(archive*)> owner(::archive_read_new(),
                                                          ::archive_read_free);
  archive* const reader = owner.get();
  // No other formats, since each is more code that a stranger's bytes can reach.
  ::archive_read_support_format_zip(reader);
  ::archive_read_support_format_tar(reader);
  ::archive_read_support_filter_gzip(reader);
  ::archive_read_support_filter_bzip2(reader);
  ::archive_read_support_filter_xz(reader);
  if (::access(file.c_str(), R_OK) != 0) fail_to_unpack(file.filename(), errno);
  if (::archive_read_open_filename(reader, file.c_str(), 1U << 16U) != ARCHIVE_OK) {
    fail_to_read_archive(reader);
  }
  std::error_code error;
  create_directories(folder, error);
  if (error) fail_to_unpack(folder, error.value());
  archive_entry* entry = nullptr;
  for (int status = 0; (status = ::archive_read_next_header(reader, &entry)) != ARCHIVE_EOF;) {
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) fail_to_read_archive(reader);
    take(reader, entry, folder);
  }
}

void Unpacker::take(archive* reader, archive_entry* entry, const fs::path& folder) {
  if (::archive_entry_is_encrypted(entry)) throw ArchiveError("is locked with a password");
  require_room(::archive_entry_size(entry));
  const std::string given = name_of_entry(reader, entry);
  const fs::path name = cut_to_fit(fs::path(given).lexically_normal());
  if (std::ranges::distance(name.parent_path()) > limits_.depth) {
    throw ArchiveError(fmt::format("has folders more than {} deep", limits_.depth));
  }
  const bool is_inside = !name.empty() && name.is_relative() && *name.begin() != "..";
  const bool is_folder = ::archive_entry_filetype(entry) == AE_IFDIR || given.ends_with('/');
  const bool is_file =
      ::archive_entry_filetype(entry) == AE_IFREG && !::archive_entry_hardlink(entry);
  if (!is_inside || !is_folder || !make_folders(folder, name)) count_entry();
  Descriptor file;
  if (is_inside && is_file && !is_folder) {
    make_folders(folder, name.parent_path());
    const mode_t mode = (::archive_entry_perm(entry) & S_IXUSR) != 0 ? 0755 : 0644;
    file = Descriptor(::open((folder / name).c_str(),
                             O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, mode));
    if (!file.is_open()) fail_to_unpack(name, errno);
  } else if (!is_folder) {
    left_out_.push_back(given);
  }
  // An entry may understate its size, and even one that is left out takes time to pass over.
  std::array<char, 1U << 16U> piece;
  while (const la_ssize_t size = ::archive_read_data(reader, piece.data(), piece.size())) {
    if (size < 0) fail_to_read_archive(reader);
    require_room(size);
    bytes_ += size;
    const std::string_view bytes(piece.data(), size);
    if (file.is_open() && !write_whole(file.get(), bytes)) fail_to_unpack(name, errno);
  }
}

/// Each counts as an entry, even if the archive only implies it. False if they were all there.
bool Unpacker::make_folders(const fs::path& folder, const fs::path& name) {
  const std::size_t entries_before = entries_;
  fs::path made = folder;
  for (const fs::path& part : name) {
    made /= part;
    std::error_code error;
    if (create_directory(made, error)) count_entry();
    if (error) fail_to_unpack(name, error.value());
  }
  return entries_ > entries_before;
}

void Unpacker::count_entry() {
  if (++entries_ <= limits_.entries) return;
  throw ArchiveError(fmt::format("holds more than {} files and folders", limits_.entries));
}

void Unpacker::require_room(std::uint64_t bytes) const {
  if (bytes <= (limits_.mebibytes << 20U) - bytes_) return;
  throw ArchiveError(fmt::format("unpacks to more than {} MiB", limits_.mebibytes));
}

}  // namespace ttt::client
