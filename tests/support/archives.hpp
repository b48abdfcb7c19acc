// Archives made in memory.
#pragma once

#include <archive.h>
#include <archive_entry.h>

#include <string>
#include <vector>

namespace ttt::test {

struct ArchiveEntry {
  std::string name;
  std::string text;  ///< Of a link, where it leads.
  unsigned mode = AE_IFREG | 0644;
};

using ArchiveEntries = std::vector<ArchiveEntry>;

/// The ending, such as ".tar.gz", chooses the format. `options` are libarchive's.
inline std::string archive_of(const ArchiveEntries& entries, const char* ending,
                              const char* options = "") {
  std::string bytes;
  archive* const writer = ::archive_write_new();
  ::archive_write_set_format_filter_by_ext(writer, ending);
  ::archive_write_set_options(writer, options);
  ::archive_write_set_bytes_in_last_block(writer, 1);
  const auto append = [](archive*, void* text, const void* piece, std::size_t size) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(piece), size);
    return static_cast<la_ssize_t>(size);
  };
  ::archive_write_set_passphrase(writer, "for the option that locks it");
  ::archive_write_open(writer, &bytes, nullptr, append, nullptr);
  for (const auto& [name, text, mode] : entries) {
    archive_entry* const entry = ::archive_entry_new();
    const bool is_a_link = (mode & AE_IFMT) == AE_IFLNK;
    ::archive_entry_set_pathname(entry, name.c_str());
    ::archive_entry_set_mode(entry, mode);
    ::archive_entry_set_size(entry, is_a_link ? 0 : std::ssize(text));
    if (is_a_link) ::archive_entry_set_symlink(entry, text.c_str());
    ::archive_write_header(writer, entry);
    if (!is_a_link) ::archive_write_data(writer, text.data(), text.size());
    ::archive_entry_free(entry);
  }
  ::archive_write_free(writer);
  return bytes;
}

inline std::string zip_of(const ArchiveEntries& entries) { return archive_of(entries, ".zip"); }

}  // namespace ttt::test
