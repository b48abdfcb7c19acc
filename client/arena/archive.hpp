// Opening the zip and tar archives of people who need not be trusted.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

struct archive;
struct archive_entry;

namespace ttt::client {

/// The defaults are for one student, and leave room for a virtual environment.
struct ArchiveLimits {
  std::uint64_t mebibytes = 256;  ///< Once unpacked.
  std::size_t entries = 20'000;   ///< Files and folders.
  std::ptrdiff_t depth = 40;      ///< Of folders within folders.
};

/// `what()` is the cause, and goes on from the archive's name: "is locked with a password".
class ArchiveError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Whether the file is named as a zip or tar archive, compressed or not, in any letter case.
bool is_an_archive(const std::filesystem::path& file);

/// The same, or as an archive of a kind that is not opened, such as .rar.
bool is_packed(const std::filesystem::path& file);

/// "ada" for ada.zip, and for ada.tar.gz.
std::string name_without_ending(const std::filesystem::path& file);

/// Unpacks archives, within one set of limits for them all.
class Unpacker {
 public:
  explicit Unpacker(ArchiveLimits limits = {}) : limits_(limits) {}

  /// Makes the folder, which must hold no links, and writes only plain files and folders in it.
  /// Their names are UTF-8. Throws ArchiveError, and leaves what it wrote until then.
  void unpack(const std::filesystem::path& file, const std::filesystem::path& folder);

  /// The entries that were links or devices, or whose names led outside.
  const std::vector<std::string>& left_out() const { return left_out_; }

 private:
  void take(archive* reader, archive_entry* entry, const std::filesystem::path& folder);
  bool make_folders(const std::filesystem::path& folder, const std::filesystem::path& name);
  void count_entry();
  void require_room(std::uint64_t bytes) const;

  ArchiveLimits limits_;
  std::uint64_t bytes_ = 0;
  std::size_t entries_ = 0;
  std::vector<std::string> left_out_;
};

}  // namespace ttt::client
