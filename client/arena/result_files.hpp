// The files that a run of the arena writes, and what becomes of those that an earlier run wrote.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "client/arena/earlier_marks.hpp"
#include "client/arena/gradebook.hpp"
#include "client/arena/output_file.hpp"
#include "client/arena/report.hpp"

namespace ttt::client {

struct ResultOptions {
  std::optional<std::filesystem::path> report;
  std::optional<std::filesystem::path> csv;
  std::optional<std::filesystem::path> record;
  std::optional<std::filesystem::path> gradebook;
  std::optional<std::string> column;
  std::optional<double> out_of;
};

/// What a run with --against says of itself in its files.
struct Marking {
  std::string conditions;  ///< As in a Stamp.
  std::string options;     ///< As they would be typed, but for the seed.
};

/// Marks are added to earlier ones that were made in the same way. Other files that hold marks, or
/// that marks would replace, are moved aside. A file that fails stops neither games nor the others.
class ResultFiles {
 public:
  using Sentences = std::vector<std::string>;

  /// Finds a path or a gradebook that will not do before any game is played, and changes no file.
  ResultFiles(ResultOptions options, std::optional<Marking> marking);

  /// The seed of earlier marks that were made under these conditions.
  std::optional<std::uint64_t> earlier_seed() const;

  /// The students of the files that a run with this seed adds to.
  std::vector<Student> earlier_students(std::uint64_t seed) const;

  /// Those of the gradebook, if there is one, in lower case.
  std::set<std::string> usernames() const;

  /// Whether a file or folder may tell of a class: results, now or earlier, a gradebook or an
  /// export.
  bool may_tell_of_the_class(const std::filesystem::path& path) const;

  /// Moves aside what has to go, and numbers the games on from those that stay. Says what it did.
  Sentences begin(Tournament& tournament);

  /// After `begin`, copies aside what is about to be replaced of these earlier students, who may be
  /// other people than those of this run. Says where.
  Sentences keep_marks_of(const std::vector<std::string>& names) const;

  void add(const PlayedGame& game);

  /// Writes the rest, and returns once it is all on the disk. Says what was written.
  Sentences finish(const Results& results);

  /// Throws std::runtime_error if anything could not be written.
  void check_all_was_written() const;

 private:
  void check_paths() const;
  void read_earlier_marks();
  std::vector<const Stamp*> stamps_like_this_run() const;
  bool fits(const Stamp& stamp, std::uint64_t seed) const;
  void begin_csv(const Tournament& tournament, Sentences& said);
  void begin_report(Tournament& tournament, Sentences& said);
  void write_csv(const Results& results);
  void write_pages(const Results& results);
  void write_gradebook(const Results& results, Sentences& said);
  Stamp stamp_for(const Tournament& tournament, const Stamp* earlier) const;
  std::filesystem::path marked_gradebook() const;

  /// False if it failed, which is kept to be told at the end.
  bool attempt(const std::function<void()>& write);

  ResultOptions options_;
  std::optional<Marking> marking_;
  std::optional<OutputFile> index_;
  std::optional<OutputFile> csv_;
  std::optional<OutputFile> record_;
  std::optional<Gradebook> gradebook_;
  std::string gradebook_conditions_;

  // From `begin` on, the first three are what is added to.
  std::optional<EarlierIndex> earlier_index_;
  std::optional<Stamp> csv_stamp_;
  std::vector<Row> earlier_rows_;
  std::optional<Stamp> gradebook_stamp_;

  ReportedGames reported_;
  Sentences failures_;
};

}  // namespace ttt::client
