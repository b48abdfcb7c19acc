// What one student handed in, and which of its files may start a bot.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include "client/sandbox/files.hpp"

namespace ttt::client {

struct Site;

/// Where each of some files lies, by its name within a hand-in.
using NamedFiles = std::map<std::filesystem::path, std::filesystem::path>;

/// A bot as it lies on disk.
struct HandIn {
  enum class Kind : std::uint8_t {
    folder,
    uploads,  ///< One student's files from a course site, or an archive.
    loose,    ///< A file in a class's folder.
    named,    ///< A file that the command line names.
  };

  std::string name;  ///< The student, the folder's name or the file's stem, however long or odd.
  Kind kind = Kind::folder;
  std::filesystem::path origin;  ///< Its folder, or its first file.
  std::string place;             ///< `origin` as the teacher knows it: export.zip/ada.py.

  const Site* site = nullptr;
  std::string id;   ///< The site's, for the student.
  std::string key;  ///< This and the next are as in an Upload.
  bool is_id_a_guess = false;
  bool is_late = false;

  /// The files and folders that its own folder is made of, unless it is one file.
  NamedFiles parts;
  NamedFiles files;   ///< The visible ones.
  NamedFiles packed;  ///< What `files` were before any archive was opened, if one was.
  std::vector<std::shared_ptr<const TemporaryFolder>> unpacked;  ///< In which some of them lie.

  /// Printable sentences on its files that could hold the bot, but cannot be opened or run.
  std::vector<std::string> obstacles;
  std::vector<std::string> remarks;  ///< Others, on what its teacher should know.

  /// The names of those that may start it, in order of trial. Once it is ready, the one that does.
  FilePaths starts;
  bool may_be_no_bot = false;  ///< It is entered only if it answers: it may be a module or a test.
  bool is_guess = false;       ///< Another start answers too.
  std::string started_as;      ///< The command that runs it, as a person would type it.

  bool is_one_file() const { return kind == Kind::loose || kind == Kind::named; }
  const std::filesystem::path& start_file() const { return files.at(starts.front()); }
  const NamedFiles& as_handed_in() const { return packed.empty() ? files : packed; }

  /// Adds a file or a folder under a name. A folder with no name gives what it holds.
  void add_part(const std::filesystem::path& part, const std::filesystem::path& source);

  /// Unpacks each archive into a folder beside it, but one that is all there is in its place.
  void open_archives();

  /// Fills `starts`. `mains` name files that start a bot.
  void find_starts(const std::vector<std::string>& mains);

  /// The file that runs, as the student or the teacher would know it. Printable.
  std::string file_name() const;

  /// Sentences that say why it has no start.
  std::string why_no_bot() const;

  /// The SHA-256 of its one file as it was handed in; of several, that of what sha256sum prints.
  std::string hash() const;
};

/// The nearest to the top; then `run`, a Makefile, `bot` or `main`; then the shortest name.
std::tuple<std::ptrdiff_t, int, std::size_t, bool, std::string> order_of_trial(
    const std::filesystem::path& name);

bool is_a_makefile(const std::filesystem::path& file);
bool is_a_notebook(const std::filesystem::path& file);
bool is_named_as_a_test(const std::filesystem::path& file);

/// Whether it is `run`, a Makefile, or named `bot` or `main`.
bool is_named_as_a_start(const std::filesystem::path& file);

/// Whether the file's path ends in one of these names, in any letter case.
bool is_named_any(const std::filesystem::path& file, const std::vector<std::string>& names);

/// Whether a tool filled the folder, with code that is not a student's.
bool is_a_tools_folder(const std::filesystem::path& folder);

}  // namespace ttt::client
