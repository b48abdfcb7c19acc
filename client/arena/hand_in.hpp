// The files that a class handed in: which of them are bots, and whose.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "client/sandbox/files.hpp"

namespace ttt::client {

/// Where each of some files lies, by its name within a hand-in.
using NamedFiles = std::map<std::filesystem::path, std::filesystem::path>;

/// A bot as it lies on disk.
struct HandIn {
  enum class Kind : std::uint8_t {
    folder,
    uploads,  ///< One student's files from Canvas.
    loose,    ///< A file in a class's folder.
    named,    ///< A file that the command line names.
  };

  std::string name;  ///< The student, the folder's name or the file's stem, however long or odd.
  Kind kind = Kind::folder;
  std::filesystem::path origin;  ///< Its folder, or its first file.
  NamedFiles files;              ///< The visible ones.
  /// The names of those that may start it, in order of trial. Once it is ready, the one that does.
  FilePaths starts;
  bool may_be_no_bot = false;  ///< It is entered only if it answers: it may be a module or a test.
  bool is_guess = false;       ///< Another start answers too.
  std::string started_as;      ///< The command that runs it, as a person would type it.

  bool is_one_file() const { return kind == Kind::loose || kind == Kind::named; }
  const std::filesystem::path& start_file() const { return files.at(starts.front()); }

  /// The file that runs, as the student or the teacher would know it. Printable.
  std::string file_name() const;
};

/// The nearest to the top; then `run`, a Makefile, `bot` or `main`; then the shortest name.
std::tuple<std::ptrdiff_t, int, std::size_t, bool, std::string> order_of_trial(
    const std::filesystem::path& name);

bool is_a_makefile(const std::filesystem::path& file);
bool is_named_as_a_test(const std::filesystem::path& file);

/// The last part of a path, even if that is "." or ends in "/".
std::string own_name_of(const std::filesystem::path& path);

/// Finds the bots among files and folders, and changes none of them.
class HandInFinder {
 public:
  /// `mains` name files that start a bot. What is `shared` with every bot is no bot itself.
  HandInFinder(std::vector<std::string> mains, std::vector<std::string> shared)
      : mains_(std::move(mains)), shared_(std::move(shared)) {}

  /// The bot that each file is, and those that each folder holds, in order of name.
  std::vector<HandIn> find(const FilePaths& paths);

  /// The bot that a file is, or that one student's folder holds, if there is one.
  std::vector<HandIn> find_one(const std::filesystem::path& path);

  /// Sentences on what was left out or passed over.
  std::vector<std::string> notes() const;

 private:
  void find_among(const FilePaths& paths, bool is_in_a_class);
  void find_in_path(const std::filesystem::path& path, bool is_in_a_class);
  void find_in_canvas_files(FilePaths files, bool is_in_a_class);
  bool enter(HandIn bot);

  std::vector<std::string> mains_;
  std::vector<std::string> shared_;
  std::vector<HandIn> found_;
  std::vector<std::string> unreadable_;
  std::vector<std::string> strays_;        ///< Files that are no bots, and folders with none.
  std::vector<std::string> lacking_main_;  ///< Students who have none of the mains.
  int folders_with_one_bot_ = 0;
};

}  // namespace ttt::client
