#include "client/sandbox/workspace.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "client/sandbox/files.hpp"

namespace ttt::client {
namespace {

namespace fs = std::filesystem;

/// Every copy bears this time, so that a file with another was written by the program.
constexpr timespec time_of_copies{.tv_sec = 1'000'000'000};

fs::recursive_directory_iterator all_under(const fs::path& folder) {
  std::error_code unreadable;
  return {folder, fs::directory_options::skip_permission_denied, unreadable};
}

/// The room that a copy takes, or any number above `most`. In a folder each file counts for at
/// least 32 KiB, since thousands of small ones would take long to copy for every game.
std::uintmax_t weight_of(const fs::directory_entry& source, std::uintmax_t most) {
  const auto size_of = [](const fs::directory_entry& file) -> std::uintmax_t {
    struct stat status{};
    return ::lstat(file.path().c_str(), &status) == 0 && S_ISREG(status.st_mode) ? status.st_size
                                                                                 : 0;
  };
  std::uintmax_t weight = size_of(source) + 4096;
  if (source.is_symlink()) return weight;
  for (const fs::directory_entry& entry : all_under(source)) {
    weight += std::max<std::uintmax_t>(size_of(entry), 32U << 10U);
    if (weight > most) break;
  }
  return weight;
}

}  // namespace

bool is_system_path(const fs::path& path) {
  static const FilePaths folders{"/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives"};
  return std::ranges::any_of(folders, [&](const auto& folder) { return is_within(path, folder); });
}

void Workspace::add(const fs::path& source, const fs::path& name, const fs::path& start) {
  const fs::directory_entry entry(source);
  const bool is_readable = !entry.is_symlink() && ::access(source.c_str(), R_OK) == 0;
  if (entry.is_symlink()) {
    copies[name] = {source};
  } else if (is_readable && entry.is_regular_file() && !copies.contains(name)) {
    if (weight_of(entry, room) > room) {
      mount(source, name);
    } else {
      room -= weight_of(entry, room);
      copies[name] = {source};
    }
  } else if (is_readable && entry.is_directory()) {
    copies[name] = {source};
    std::multimap<std::uintmax_t, fs::path> lightest_first;
    for (const fs::path& path : entries_of(source)) {
      if (path.filename() == ".git" || (!shows_hidden_files && is_hidden(path))) continue;
      lightest_first.emplace(weight_of(fs::directory_entry(path), room), path);
    }
    for (const auto& [weight, path] : lightest_first) {
      is_within(start, path) ? add(path, name / path.filename(), start)
                             : add_whole(path, name / path.filename());
    }
  }
}

void Workspace::add_whole(const fs::path& source, const fs::path& name) {
  const fs::directory_entry entry(source);
  const bool is_large = is_directory(entry.symlink_status()) && weight_of(entry, room) > room;
  is_large ? mount(source, name) : add(source, name);
}

/// Each mount slows every start, and each folder must be searched for what to hide, so both have
/// a limit. Node's packages hold many hidden files, and none of the user's.
void Workspace::mount(const fs::path& source, const fs::path& name) {
  constexpr std::size_t most_mounts = 100;
  int entries_left = 50'000;
  std::map<fs::path, fs::path> added{{name, fs::absolute(source)}};
  const auto fits = [&] { return entries_left > 0 && mounts.size() + added.size() <= most_mounts; };
  if (!shows_hidden_files && source.filename() != "node_modules") {
    for (auto entry = all_under(source); entry != end(entry) && fits(); ++entry, --entries_left) {
      if (entry->is_symlink() || !(is_hidden(entry->path()) || entry->is_other())) continue;
      added[name / entry->path().lexically_relative(source)] = "";
      entry.disable_recursion_pending();
    }
  }
  fits() ? mounts.merge(added) : left_out.push_back(source);
}

void Workspace::add_text(const fs::path& name, std::string text) {
  copies[name] = {.text = std::make_shared<const std::string>(std::move(text))};
}

bool Workspace::is_mounted(const fs::path& name) const {
  return is_system_path(name) || std::ranges::any_of(mounts, [&](const auto& mount) {
           return !mount.second.empty() && is_within(name, mount.first);
         });
}

void Workspace::copy_into(const fs::path& root) const {
  // Links come last, so that nothing is written through one.
  std::map<fs::path, fs::path> links;
  std::error_code ignored;  // A file that has gone since the plan was made is simply missing.
  for (const auto& [name, copy] : copies) {
    if (is_mounted(name)) continue;
    const fs::path target = root / (home / name).relative_path();
    const fs::file_status status = symlink_status(copy.source, ignored);
    create_directories(is_directory(status) ? target : target.parent_path(), ignored);
    if (is_symlink(status)) links[target] = read_symlink(copy.source);
    if (copy.text) {
      std::ofstream(target) << *copy.text;
    } else if (!is_regular_file(status) || !copy_file(copy.source, target, ignored)) {
      continue;
    }
    const auto mode = copy.text ? fs::perms::owner_all : fs::perms::owner_write;
    permissions(target, mode, fs::perm_options::add, ignored);
    ::utimensat(AT_FDCWD, target.c_str(), std::array{time_of_copies, time_of_copies}.data(), 0);
  }
  for (const auto& [link, target] : links) create_symlink(target, link, ignored);
}

FilePaths Workspace::take_changes(const fs::path& folder, std::uintmax_t most_bytes) {
  FilePaths names;
  for (const fs::directory_entry& entry : all_under(folder)) {
    const fs::path name = entry.path().lexically_relative(folder);
    struct stat status{};
    if (::lstat(entry.path().c_str(), &status) != 0 || !S_ISREG(status.st_mode) ||
        status.st_mtim.tv_sec == time_of_copies.tv_sec || is_mounted(name) ||
        entry.file_size() > most_bytes) {
      continue;
    }
    most_bytes -= entry.file_size();
    add_text(name, contents_of(entry.path().c_str()));
    names.push_back(name);
  }
  return names;
}

}  // namespace ttt::client
