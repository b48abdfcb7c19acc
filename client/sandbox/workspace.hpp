// The files that a sandboxed program finds, besides the system's.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "client/sandbox/files.hpp"

namespace ttt::client {

/// Whether a path is among the system's programs and libraries, which every sandbox has.
bool is_system_path(const std::filesystem::path& path);

/// A plan of files, from which each run gets fresh ones. A file is copied if there is room, and
/// otherwise mounted read-only. A link is copied as a link, and so cannot lead out of the sandbox.
/// Relative names lie in `home`. Absolute ones show a file of this machine where it really is.
struct Workspace {
  static constexpr const char* home = "/ttt";

  /// A file, link or empty folder like `source`, or else a file that holds `text`.
  struct Copy {
    std::filesystem::path source;
    std::shared_ptr<const std::string> text;
  };

  /// Adds a file, or a folder and all in it. The folders on the way to `start` are writable even if
  /// they are too large to copy whole.
  void add(const std::filesystem::path& source, const std::filesystem::path& name,
           const std::filesystem::path& start = {});

  /// The same, but a folder that is too large to copy is mounted whole.
  void add_whole(const std::filesystem::path& source, const std::filesystem::path& name);
  void add_text(const std::filesystem::path& name, std::string text);

  /// Makes the copies, for a sandbox whose "/" is `root`.
  void copy_into(const std::filesystem::path& root) const;

  /// Adds the files that a build wrote in its `home`, which is `folder`, and gives their names.
  FilePaths take_changes(const std::filesystem::path& folder, std::uintmax_t most_bytes);

  bool is_mounted(const std::filesystem::path& name) const;

  bool shows_hidden_files = true;
  std::uintmax_t room = 32U << 20U;  ///< Half of what a program may write.
  std::map<std::filesystem::path, Copy> copies;
  /// By name, their sources. One with no source hides what another mount shows at that name.
  std::map<std::filesystem::path, std::filesystem::path> mounts;
  FilePaths left_out;  ///< What could be neither copied nor mounted.

 private:
  void mount(const std::filesystem::path& source, const std::filesystem::path& name);
};

}  // namespace ttt::client
