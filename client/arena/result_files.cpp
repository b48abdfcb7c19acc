#include "client/arena/result_files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include "client/arena/archive.hpp"
#include "client/arena/csv.hpp"
#include "client/arena/encoding.hpp"
#include "client/arena/marks.hpp"
#include "client/arena/sha256.hpp"
#include "client/arena/source.hpp"
#include "common/protocol/codec.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

namespace fs = std::filesystem;

/// Whether it keeps what is written to it, as /dev/stdout and a pipe do not.
bool is_lasting(const fs::path& file) {
  const fs::path full = absolute(file).lexically_normal();
  return is_a_file(file) && !is_within(full, "/dev/fd") && !is_within(full, "/proc") &&
         full.parent_path() != "/dev";
}

bool has_earlier_text(const fs::path& file) { return is_lasting(file) && file_size(file) > 0; }

/// The first of these that is free: marks-earlier.csv, marks-earlier-2.csv, ...
fs::path free_path(const fs::path& start, const fs::path& extension = {}) {
  fs::path path = start.string() + extension.string();
  for (int copy = 2; is_a_path(path); ++copy) {
    path = fmt::format("{}-{}{}", start.string(), copy, extension.string());
  }
  return path;
}

fs::path aside_of(const fs::path& file) {
  return free_path(file.parent_path() / (file.stem().string() + "-earlier"), file.extension());
}

/// Gives the sentence that says where.
std::string copy_aside(const fs::path& file) {
  const fs::path aside = aside_of(file);
  replace_output_file(aside, contents_of(file.c_str()));
  return fmt::format("The earlier {} is kept as {}.", file.string(), aside.string());
}

/// Gives the sentence that says where. A link stays, and what it leads to is moved.
std::string move_aside(const fs::path& given) {
  const fs::path file = is_symlink(given) ? canonical(given) : given;
  const fs::path aside = aside_of(file);
  move_output_file(file, aside);
  if (is_a_file(stamp_file_of(given))) move_output_file(stamp_file_of(given), stamp_file_of(aside));
  return fmt::format("The earlier {} is now {}.", given.string(), aside.string());
}

std::string move_pages_aside(const fs::path& folder) {
  const fs::path aside = free_path(folder / "earlier");
  make_output_folder(aside);
  for (const fs::path& file : entries_of(folder)) {
    if (is_a_report_page(file) || file.filename() == "index.html") {
      move_output_file(file, aside / file.filename());
    }
  }
  return fmt::format("The earlier report is now in {}.", (aside / "").string());
}

/// The rows of a CSV that has this header, without it.
std::optional<std::vector<Row>> rows_under(const Row& header, const fs::path& file) try {
  std::vector<Row> rows;
  for (const CsvRow& cells : read_csv(contents_of(file.c_str()), ',')) {
    Row& row = rows.emplace_back();
    for (const CsvCell& cell : cells) row.push_back(as_utf8(cell.text, "CP1252"));
  }
  if (rows.empty() || rows.front() != header) return std::nullopt;
  rows.erase(rows.begin());
  return rows;
} catch (const std::invalid_argument&) {
  return std::nullopt;
}

Grade grade_of(const Student& student) {
  return {.label = student.name,
          .name = student.given_name,
          .site = site_named(student.site),
          .id = student.id};
}

/// Of this run's students, and of the `earlier` ones too, so that rows go as in one run of them
/// all.
std::vector<Grade> grades_in(const Results& results, double out_of, const Stamp& earlier) {
  const Tournament& tournament = results.tournament();
  std::vector<Grade> grades;
  for (std::size_t index = tournament.opponent_count(); index < tournament.bots.size(); ++index) {
    Grade& grade = grades.emplace_back(grade_of(student_of(tournament.bots[index])));
    const Student* const before = earlier.student_named(grade.label);
    grade.had_mark = before && before->has_mark;
    if (results.why_unmarked(index)) continue;
    grade.mark = static_cast<double>(results.tallies()[index].total_half_points()) * out_of /
                 static_cast<double>(2 * tournament.games_for_a_mark());
  }
  for (const Student& student : earlier.students) {
    if (std::ranges::count(grades, student.name, &Grade::label) > 0) continue;
    grades.emplace_back(grade_of(student)).is_in_this_run = false;
  }
  return grades;
}

}  // namespace

ResultFiles::ResultFiles(ResultOptions options, std::optional<Marking> marking)
    : options_(std::move(options)), marking_(std::move(marking)) {
  check_paths();
  if (options_.gradebook) {
    gradebook_.emplace(*options_.gradebook, *options_.column);
    gradebook_conditions_ =
        fmt::format("{}; {} out of {} in {}", marking_->conditions, gradebook_->column_header(),
                    options_.out_of.value_or(0), sha256_of_file(*options_.gradebook));
    if (::access(absolute(marked_gradebook()).parent_path().c_str(), W_OK) != 0) {
      throw std::runtime_error(fmt::format("Cannot write {}; put the gradebook in another folder.",
                                           marked_gradebook().string()));
    }
  }
  if (options_.report) {  // First, since the others may lie in the folder that it makes.
    make_output_folder(*options_.report);
    index_.emplace(*options_.report / "index.html");
  }
  if (options_.csv) csv_.emplace(*options_.csv);
  if (options_.record) record_.emplace(*options_.record);
  read_earlier_marks();
}

void ResultFiles::check_paths() const {
  const auto& [report, csv, record, gradebook, column, out_of] = options_;
  for (const auto& path : {csv, record}) {
    // "--csv class/*.py", with the file's name forgotten.
    if (path && (is_a_source(*path) || is_packed(*path))) {
      throw std::invalid_argument(fmt::format(
          "{} is named like a bot's source or a hand-in; give the results another file.",
          path->string()));
    }
    if (path && gradebook &&
        (is_same_file(*path, *gradebook) || is_same_file(*path, marked_gradebook()))) {
      throw std::invalid_argument(fmt::format(
          "{} is for the gradebook; give the other results another file.", path->string()));
    }
  }
  if (csv && record && is_same_file(*csv, *record)) {
    throw std::invalid_argument("Give --csv and --record a file each.");
  }
}

void ResultFiles::read_earlier_marks() {
  if (index_) earlier_index_ = EarlierIndex::read(index_->path());
  if (csv_ && has_earlier_text(csv_->path())) csv_stamp_ = read_stamp_of(csv_->path());
  if (gradebook_ && has_earlier_text(marked_gradebook())) {
    gradebook_stamp_ = read_stamp_of(marked_gradebook());
  }
}

fs::path ResultFiles::marked_gradebook() const {
  return options_.gradebook->parent_path() / (options_.gradebook->stem().string() + "-marked.csv");
}

std::vector<const Stamp*> ResultFiles::stamps_like_this_run() const {
  std::vector<const Stamp*> stamps;
  if (csv_stamp_ && fits(*csv_stamp_, csv_stamp_->seed)) stamps.push_back(&*csv_stamp_);
  if (earlier_index_ && fits(earlier_index_->stamp, earlier_index_->stamp.seed)) {
    stamps.push_back(&earlier_index_->stamp);
  }
  // A fresh export of the gradebook is still for the same class.
  if (gradebook_stamp_ && gradebook_stamp_->conditions.starts_with(marking_->conditions + "; ")) {
    stamps.push_back(&*gradebook_stamp_);
  }
  return stamps;
}

bool ResultFiles::fits(const Stamp& stamp, std::uint64_t seed) const {
  return marking_ && stamp.conditions == marking_->conditions && stamp.seed == seed;
}

std::optional<std::uint64_t> ResultFiles::earlier_seed() const {
  const auto stamps = stamps_like_this_run();
  return stamps.empty() ? std::nullopt : std::optional(stamps.front()->seed);
}

std::vector<Student> ResultFiles::earlier_students(std::uint64_t seed) const {
  std::vector<Student> students;
  for (const Stamp* stamp : stamps_like_this_run()) {
    if (stamp->seed != seed) continue;
    for (const Student& student : stamp->students) {
      if (std::ranges::count(students, student.name, &Student::name) == 0) {
        students.push_back(student);
      }
    }
  }
  return students;
}

std::set<std::string> ResultFiles::usernames() const {
  return gradebook_ ? gradebook_->usernames() : std::set<std::string>();
}

bool ResultFiles::may_tell_of_the_class(const fs::path& path) const {
  const auto is_this = [&](const auto& own) { return own && is_same_file(*own, path); };
  return std::ranges::any_of(std::array{options_.csv, options_.record, options_.gradebook},
                             is_this) ||
         is_a_file(stamp_file_of(path)) || contains(path.stem().string(), "-earlier") ||
         is_a_report_page(is_a_folder(path) ? path / "index.html" : path) || is_packed(path) ||
         (is_a_folder(path) && is_an_export(path));
}

ResultFiles::Sentences ResultFiles::begin(Tournament& tournament) {
  Sentences said;
  if (index_) begin_report(tournament, said);
  if (csv_) begin_csv(tournament, said);
  if (record_ && marking_ && has_earlier_text(record_->path())) {
    said.push_back(move_aside(record_->path()));
    record_.emplace(*options_.record);
  } else if (record_ && record_->holds_something()) {
    said.push_back(fmt::format("Replacing {}.", record_->path().string()));
  }
  return said;
}

void ResultFiles::begin_report(Tournament& tournament, Sentences& said) {
  if (earlier_index_ && fits(earlier_index_->stamp, tournament.seed)) {
    tournament.first_game = earlier_index_->last_game + 1;
    said.push_back(fmt::format("Adding to the marks in {}.", index_->path().string()));
  } else if (earlier_index_ || (marking_ && index_->holds_something())) {
    said.push_back(move_pages_aside(*options_.report));
    earlier_index_.reset();
    index_.emplace(*options_.report / "index.html");
  } else if (index_->holds_something()) {
    said.push_back(fmt::format("Replacing {}.", index_->path().string()));
  }
}

void ResultFiles::begin_csv(const Tournament& tournament, Sentences& said) {
  const fs::path& path = *options_.csv;
  std::optional<std::vector<Row>> rows;
  if (csv_stamp_ && fits(*csv_stamp_, tournament.seed)) {
    rows = rows_under(rows_of_marks(Results(tournament)).front(), path);
  }
  if (rows) {
    earlier_rows_ = *rows;
    said.push_back(fmt::format("Adding to the marks in {}.", path.string()));
  } else if (csv_stamp_ || (marking_ && has_earlier_text(path))) {
    said.push_back(move_aside(path));
    csv_stamp_.reset();
    csv_.emplace(path);
  } else if (csv_->holds_something()) {
    said.push_back(fmt::format("Replacing {}.", path.string()));
  }
}

ResultFiles::Sentences ResultFiles::keep_marks_of(const std::vector<std::string>& names) const {
  if (names.empty()) return {};
  Sentences said{
      fmt::format("Only the name says that these are students who were marked before: {}",
                  join_with(names, ", "))};
  const auto has_any = [&](const Stamp& stamp) {
    return std::ranges::any_of(names,
                               [&](auto& name) { return stamp.student_named(name) != nullptr; });
  };
  if (csv_stamp_ && has_any(*csv_stamp_)) said.push_back(copy_aside(csv_->path()));
  if (gradebook_stamp_ && gradebook_stamp_->conditions == gradebook_conditions_ &&
      has_any(*gradebook_stamp_)) {
    said.push_back(copy_aside(marked_gradebook()));
  }
  if (earlier_index_ && has_any(earlier_index_->stamp)) {
    const fs::path aside = free_path(*options_.report / "earlier");
    make_output_folder(aside);
    for (const auto& [name, link] : earlier_index_->pages) {
      const fs::path page = *options_.report / fs::path(link).filename();
      if (std::ranges::count(names, name) == 0 || !is_a_file(page)) continue;
      replace_output_file(aside / page.filename(), contents_of(page.c_str()));
    }
    said.push_back(fmt::format("Their earlier pages are kept in {}.", (aside / "").string()));
  }
  return said;
}

void ResultFiles::add(const PlayedGame& game) {
  if (index_) reported_.add(game);
  if (record_ && !attempt([&] { record_->write_unsynced(protocol::encode_game(game.record)); })) {
    record_.reset();
  }
}

ResultFiles::Sentences ResultFiles::finish(const Results& results) {
  Sentences said;
  if (record_) attempt([&] { record_->write(""); });  // Empties it if no game was finished.
  const bool is_whole = results.games_played() == results.tournament().game_count();
  if (!is_whole && (csv_stamp_ || earlier_index_)) {
    said.emplace_back("The earlier marks stay as they were, with none of these added.");
  }
  if (csv_ && (is_whole || !csv_stamp_) && attempt([&] { write_csv(results); }) && marking_ &&
      !results.counts_mistakes()) {
    said.emplace_back("The CSV's column of mistakes is empty: they are counted only in classic.");
  }
  if (index_ && (is_whole || !earlier_index_) && attempt([&] { write_pages(results); })) {
    said.push_back(fmt::format("The report is in {}", index_->path().string()));
    if (marking_) {
      said.emplace_back(
          "That page has every mark. Give each student only their own page, from the same folder.");
    }
  }
  if (gradebook_ && is_whole) attempt([&] { write_gradebook(results, said); });
  return said;
}

Stamp ResultFiles::stamp_for(const Tournament& tournament, const Stamp* earlier) const {
  Stamp stamp = earlier ? *earlier : Stamp{marking_->conditions, tournament.seed};
  stamp.add(tournament.bots);
  return stamp;
}

void ResultFiles::write_csv(const Results& results) {
  const std::string text = marking_ ? marks_csv(results, earlier_rows_) : results.standings_csv();
  csv_stamp_ ? replace_output_file(csv_->path(), text) : csv_->write(text);
  if (marking_ && is_lasting(csv_->path())) {
    write_stamp_of(csv_->path(),
                   stamp_for(results.tournament(), csv_stamp_ ? &*csv_stamp_ : nullptr));
  }
}

void ResultFiles::write_pages(const Results& results) {
  ReportOfMarks marks;
  if (marking_) {
    marks.earlier = earlier_index_ ? &*earlier_index_ : nullptr;
    marks.options = marking_->options;
    marks.stamp = stamp_for(results.tournament(), marks.earlier ? &marks.earlier->stamp : nullptr);
  }
  write_report(*options_.report, results, std::move(reported_.games), marks);
}

/// The same export, filled in before in the same way, is added to.
void ResultFiles::write_gradebook(const Results& results, Sentences& said) {
  const Tournament& tournament = results.tournament();
  const fs::path path = marked_gradebook();
  std::optional<Gradebook> marked;
  try {
    if (gradebook_stamp_ && gradebook_stamp_->conditions == gradebook_conditions_ &&
        gradebook_stamp_->seed == tournament.seed) {
      marked.emplace(path, *options_.column);
    }
  } catch (const std::invalid_argument&) {
    marked.reset();  // It has been changed since.
  }
  const bool is_added_to = marked.has_value();
  if (!is_added_to && has_earlier_text(path)) said.push_back(move_aside(path));

  // A fresh export has rows for the earlier students too, but no marks that are ours to take out.
  Stamp stamp{gradebook_conditions_, tournament.seed, earlier_students(tournament.seed)};
  for (Student& student : stamp.students) {
    const Student* const here =
        is_added_to ? gradebook_stamp_->student_named(student.name) : nullptr;
    student.has_mark = here && here->has_mark;
  }
  const double out_of =
      options_.out_of.value_or(static_cast<double>(tournament.games_for_a_mark()));
  const std::vector<Grade> grades = grades_in(results, out_of, stamp);
  Gradebook::Filled filled = marked ? marked->fill(grades, &*gradebook_) : gradebook_->fill(grades);
  if (!filled.written_over.empty()) said.push_back(copy_aside(path));
  replace_output_file(path, filled.bytes);
  stamp.add(tournament.bots);
  write_stamp_of(path, stamp);

  said.push_back(fmt::format("{} {} out of {} in \"{}\". The file to import is {}",
                             is_added_to ? "Added" : "Filled in", count_of(filled.marks, "mark"),
                             out_of, gradebook_->column_header(), path.string()));
  if (filled.replaced > 0) {
    said.push_back(fmt::format("That replaces {}.", count_of(filled.replaced, "earlier mark")));
  }
  if (is_added_to) filled.marked_rows_with_no_hand_in.clear();
  for (const auto& [heading, names] :
       {std::pair("No hand-in, so left empty", &filled.empty_rows_with_no_hand_in),
        std::pair("No hand-in, so left with the mark they had",
                  &filled.marked_rows_with_no_hand_in),
        std::pair("Could not be marked this time, so their earlier mark is taken out",
                  &filled.withdrawn),
        std::pair("Could not be marked, so left with the mark they had",
                  &filled.unmarked_with_a_mark),
        std::pair("Their row held a mark that was not from their hand-in", &filled.written_over),
        std::pair("Handed in, but no one row of the gradebook is theirs",
                  &filled.students_with_no_row),
        std::pair("Check these, which have the name of a hand-in but another id",
                  &filled.doubtful)}) {
    if (!names->empty()) said.push_back(fmt::format("{}: {}", heading, join_with(*names, ", ")));
  }
}

void ResultFiles::check_all_was_written() const {
  if (!failures_.empty()) throw std::runtime_error(join_with(failures_, " "));
}

bool ResultFiles::attempt(const std::function<void()>& write) try {
  write();
  return true;
} catch (const std::runtime_error& failure) {
  failures_.emplace_back(failure.what());
  return false;
}

}  // namespace ttt::client
