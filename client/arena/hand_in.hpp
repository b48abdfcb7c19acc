// The files that a class handed in: which of them are bots, and whose.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "client/arena/layout.hpp"

namespace ttt::client {

/// A bot as it lies on disk: a source file or an executable, and perhaps a folder around it.
struct HandIn : Layout {
  std::string name;  ///< The student, the folder's name or the file's stem, however long or odd.
  std::filesystem::path folder;  ///< Its own, if it has one.
  std::filesystem::path origin;  ///< The start as it was handed in, of which `start` may be a copy.
  bool is_among_others = false;  ///< It lies loose in the class's folder.

  /// The file that runs, as the student or the teacher would know it. Printable.
  std::string file_name() const;
};

/// Finds the bots among files and folders, and changes none of them.
class HandInFinder {
 public:
  /// `mains` are as for `layout_of`. Students' files from Canvas are gathered in the folder that
  /// `scratch` gives.
  HandInFinder(std::vector<std::string> mains, std::function<std::filesystem::path()> scratch)
      : mains_(std::move(mains)), scratch_(std::move(scratch)) {}

  /// The bot that each file is, and those that each folder holds, in order of name.
  std::vector<HandIn> find(const FilePaths& paths);

  /// The bot that a file is, or that one student's folder holds, if there is one.
  std::vector<HandIn> find_one(const std::filesystem::path& path);

  /// Sentences on what was left out, passed over or guessed.
  std::vector<std::string> notes() const;

 private:
  void find_among(const FilePaths& paths, bool is_in_a_class);
  void find_in_path(const std::filesystem::path& path, bool is_in_a_class);
  void find_in_file(const std::filesystem::path& file, bool is_in_a_class);
  void find_in_canvas_files(const FilePaths& files, bool is_in_a_class);
  bool enter(HandIn bot, const std::string& known_as);

  std::vector<std::string> mains_;
  std::function<std::filesystem::path()> scratch_;
  std::string_view how_to_choose_ = "--main FILE";
  std::vector<HandIn> found_;
  std::vector<std::string> doubts_;
  std::vector<std::string> strays_;        ///< Files that are no bots, and folders with none.
  std::vector<std::string> lacking_main_;  ///< Students who have none of the mains.
  int folders_with_one_bot_ = 0;
};

}  // namespace ttt::client
