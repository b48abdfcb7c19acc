// A disk whose power can be cut, for the simulation.
#pragma once

#include <sqlite3.h>

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "tests/support/temp_folder.hpp"

namespace ttt::server {

/// While it lives, it stands between SQLite and the real files. It notes each write, and counts it
/// as being on the disk only once SQLite has synced that file. There may be one at a time.
class SimulatedDisk {
 public:
  SimulatedDisk() {
    the_one = this;
    vfs_.zName = "simulated";
    vfs_.xOpen = open;
    vfs_.xDelete = remove;
    sqlite3_vfs_register(&vfs_, 1);
  }
  ~SimulatedDisk() {
    sqlite3_vfs_register(real_vfs_, 1);
    sqlite3_vfs_unregister(&vfs_);
    the_one = nullptr;
  }
  SimulatedDisk(const SimulatedDisk&) = delete;
  SimulatedDisk& operator=(const SimulatedDisk&) = delete;

  /// Puts in this folder what would be left of each file if the power went now. A write that has
  /// not been synced is there only if `lands` says so, and the last of them never is.
  void cut_power(const std::filesystem::path& folder, const std::function<bool()>& lands) const {
    for (const auto& [path, file] : files_) {
      std::string left = file.synced;
      for (const Write& write : file.unsynced) {
        if (&write != &file.unsynced.back() && lands()) write.apply_to(left);
      }
      test::write_file(folder / std::filesystem::path(path).filename(), left);
    }
  }

  /// Call it when no file is open. Whatever is found in one afterwards is on the disk.
  void settle() { files_.clear(); }

  std::function<void()> before_sync = [] {};

 private:
  /// With no bytes, it cuts the file short at the offset.
  struct Write {
    std::size_t offset = 0;
    std::string bytes;

    void apply_to(std::string& file) const {
      file.resize(bytes.empty() ? offset : std::max(file.size(), offset + bytes.size()));
      file.replace(offset, bytes.size(), bytes);
    }
  };

  struct File {
    std::string synced;
    std::vector<Write> unsynced;
  };

  /// A file that SQLite has open: the real methods, and the same with three replaced.
  struct Handle {
    std::string path;
    const sqlite3_io_methods* real = nullptr;
    sqlite3_io_methods methods{};
  };

  static int open(sqlite3_vfs* /*vfs*/, const char* path, sqlite3_file* file, int flags, int* out) {
    const int outcome = the_one->real_vfs_->xOpen(the_one->real_vfs_, path, file, flags, out);
    if (outcome != SQLITE_OK || path == nullptr) return outcome;
    if (!the_one->files_.contains(path)) {
      // Opening and closing it here would drop SQLite's locks, had it taken any yet.
      the_one->files_[path].synced = test::read_file(path);
    }
    Handle& handle = the_one->handles_[file] = {path, file->pMethods, *file->pMethods};
    handle.methods.xWrite = write;
    handle.methods.xTruncate = truncate;
    handle.methods.xSync = sync;
    file->pMethods = &handle.methods;
    return outcome;
  }

  static int remove(sqlite3_vfs* /*vfs*/, const char* path, int /*sync_folder*/) {
    the_one->files_.erase(path);
    return the_one->real_vfs_->xDelete(the_one->real_vfs_, path, 0);
  }

  static File& contents_of(sqlite3_file* file) {
    return the_one->files_[the_one->handles_.at(file).path];
  }

  static int write(sqlite3_file* file, const void* bytes, int size, sqlite3_int64 offset) {
    contents_of(file).unsynced.push_back(
        {static_cast<std::size_t>(offset),
         {static_cast<const char*>(bytes), static_cast<std::size_t>(size)}});
    return the_one->handles_.at(file).real->xWrite(file, bytes, size, offset);
  }

  static int truncate(sqlite3_file* file, sqlite3_int64 size) {
    contents_of(file).unsynced.push_back({.offset = static_cast<std::size_t>(size)});
    return the_one->handles_.at(file).real->xTruncate(file, size);
  }

  static int sync(sqlite3_file* file, int /*flags*/) {
    the_one->before_sync();
    File& contents = contents_of(file);
    for (const Write& one : std::exchange(contents.unsynced, {})) one.apply_to(contents.synced);
    return SQLITE_OK;
  }

  static inline SimulatedDisk* the_one = nullptr;  ///< SQLite's callbacks have no other way here.
  sqlite3_vfs* real_vfs_ = sqlite3_vfs_find(nullptr);
  sqlite3_vfs vfs_ = *real_vfs_;
  std::map<std::string, File> files_;  ///< By path.
  std::map<sqlite3_file*, Handle> handles_;
};

}  // namespace ttt::server
