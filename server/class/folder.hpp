// A class's files. Nothing that a student chose is ever taken for a path.
//
//   DIR/NAME/FILE                        the hand-in, which `ttt arena DIR` marks
//   DIR/.class/uploads/ID-NAME/FILE      every upload
//   DIR/.class/set-aside/                what somebody else put where a hand-in had to go
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace ttt::server {

/// A name as one visible folder's. Different names give different folders.
std::string folder_name_for(std::string_view student);

inline constexpr std::size_t max_file_name_bytes = 120;

/// The last part of what a student called their file, printable and neither hidden nor an option.
/// Nothing if none is left, or too much.
std::optional<std::string> file_name_in(std::string_view sent);

/// One upload's file.
struct UploadFile {
  std::int64_t id = 0;
  std::string student;
  std::string name;

  /// From the class's folder.
  std::filesystem::path folder() const;
};

/// Every change is on the disk when its method returns. They throw std::system_error.
class ClassFolder {
 public:
  explicit ClassFolder(std::filesystem::path path) : path_(std::move(path)) {}

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path own_path() const;

  /// Whether anything lies where this student's hand-in goes.
  bool has_entry_for(std::string_view student) const;

  bool has(const UploadFile& file) const;

  /// Leaves nothing if it fails.
  void save(const UploadFile& file, std::string_view bytes) const;
  std::string read(const UploadFile& file) const;

  /// Makes the student's folder hold this upload alone, in one step; or with none, removes it.
  /// If it held anything but `old`, that is set aside.
  void hand_in(std::string_view student, const std::optional<UploadFile>& file,
               const std::optional<UploadFile>& old) const;

 private:
  bool holds_only(const std::filesystem::path& folder, const std::optional<UploadFile>& file) const;

  std::filesystem::path path_;
};

}  // namespace ttt::server
