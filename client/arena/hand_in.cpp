#include "client/arena/hand_in.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <regex>
#include <tuple>
#include <utility>

#include "client/arena/source.hpp"
#include "common/system/os.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

namespace fs = std::filesystem;

/// Canvas exports a class's files into one folder, each as STUDENT_[LATE_]NUMBER_NUMBER_FILE.
struct CanvasFile {
  std::string student;
  std::string student_number;
  std::string upload_number;
  std::string name;        ///< Such as bot-1.py, for the second upload of bot.py.
  std::string first_name;  ///< Without that "-1", or a browser's " (1)".

  /// The greater, the later. The longer of two numbers is the greater.
  auto lateness() const {
    return std::tuple(upload_number.size(), upload_number, name.size(), name);
  }
};

/// A name that ends in a date, such as ada_2024_03_01.py, is not one.
std::optional<CanvasFile> as_canvas_file(const fs::path& file) {
  static const std::regex form(
      R"re((.+?)_(?:late_)?(\d+)_(\d+)_(?!\d+\.)(([^.].*?)(?:-\d+| ?\(\d+\))*(\.[^.]*)?))re",
      std::regex::icase);
  const std::string name = file.filename();
  std::smatch parts;
  if (!std::regex_match(name, parts, form) || !is_a_file(file)) return {};
  return CanvasFile{parts[1], parts[2], parts[3], parts[4], parts.str(5) + parts.str(6)};
}

/// Copies the latest upload of each file, under its own name. Gives where each copy came from.
std::map<fs::path, fs::path> gather(FilePaths files, const fs::path& folder) {
  std::ranges::sort(files, {}, [](const auto& file) { return as_canvas_file(file)->lateness(); });
  std::map<fs::path, fs::path> origins;
  for (const fs::path& file : files) {
    const CanvasFile upload = *as_canvas_file(file);
    origins[folder / upload.first_name] = file;
    // The student may have chosen such a name as weights-2.txt.
    if (!is_a_source(file)) origins[folder / upload.name] = file;
  }
  fs::create_directories(folder);
  for (const auto& [copy, origin] : origins) fs::copy_file(origin, copy);
  return origins;
}

std::string own_name_of(const fs::path& folder) {
  return (fs::absolute(folder) / "").lexically_normal().parent_path().filename();
}

}  // namespace

std::string HandIn::file_name() const {
  const bool is_in_folder = origin == start && !folder.empty();
  return printable((is_in_folder ? start.lexically_relative(folder) : origin.filename()).string());
}

std::vector<HandIn> HandInFinder::find(const FilePaths& paths) {
  find_among(paths, false);
  return std::exchange(found_, {});
}

std::vector<HandIn> HandInFinder::find_one(const fs::path& path) {
  how_to_choose_ = "the file's own path";
  find_in_path(path, is_a_folder(path));
  return std::exchange(found_, {});
}

std::vector<std::string> HandInFinder::notes() const {
  std::vector<std::string> notes;
  if (!strays_.empty()) {
    notes.push_back(fmt::format("Passed over, as no bot: {}", join_with(strays_, ", ")));
  }
  if (std::ranges::any_of(strays_, [](const auto& stray) { return stray.ends_with(".zip"); })) {
    notes.back() += ". Unpack a student's archive into a folder, to enter it.";
  }
  notes.insert(notes.end(), doubts_.begin(), doubts_.end());
  if (!lacking_main_.empty()) {
    notes.push_back(fmt::format("These have no {}, so --main does not apply to them: {}",
                                join_with(mains_, " or "), join_with(lacking_main_, ", ")));
  }
  if (folders_with_one_bot_ > 1) {
    notes.emplace_back(
        "Bots are named after their files. To name them after their folders, give the one folder "
        "that holds them all.");
  }
  return notes;
}

/// A student's files from Canvas are one hand-in, in the place of the first of them.
void HandInFinder::find_among(const FilePaths& paths, bool is_in_a_class) {
  std::vector<FilePaths> groups;
  std::map<std::pair<std::string, std::string>, std::size_t> group_of;
  for (const fs::path& path : paths) {
    std::size_t group = groups.size();
    if (const auto file = as_canvas_file(path)) {
      group = group_of.try_emplace({file->student, file->student_number}, group).first->second;
    }
    if (group == groups.size()) groups.emplace_back();
    groups[group].push_back(path);
  }
  for (const FilePaths& group : groups) {
    try {
      if (as_canvas_file(group.front())) {
        find_in_canvas_files(group, is_in_a_class);
      } else {
        find_in_path(group.front(), is_in_a_class);
      }
    } catch (const fs::filesystem_error& error) {
      doubts_.push_back(fmt::format("Left out {}, which cannot be read ({}).",
                                    group.front().string(), error.code().message()));
    }
  }
}

void HandInFinder::find_in_path(const fs::path& path, bool is_in_a_class) {
  if (!is_a_folder(path)) {
    find_in_file(path, is_in_a_class);
  } else if (is_in_a_class || is_one_students(path, mains_)) {
    HandIn bot{layout_of(path, mains_), own_name_of(path), path};
    bot.origin = bot.start;
    if (!enter(bot, path)) strays_.push_back(path / "");
  } else {
    const std::size_t before = found_.size();
    find_among(visible_in(path), true);
    if (found_.size() == before + 1 && found_.back().is_among_others) ++folders_with_one_bot_;
  }
}

void HandInFinder::find_in_file(const fs::path& file, bool is_in_a_class) {
  const bool is_named_as_a_program = !is_in_a_class && !file.has_extension() && is_executable(file);
  if (is_a_file(file) && !(is_in_a_class && is_a_loose_test(file)) &&
      (is_a_source(file) || is_named_as_a_program || is_a_program(file))) {
    found_.push_back({{.start = file}, file.stem(), {}, file, is_in_a_class});
  } else {
    strays_.push_back(file);
  }
}

void HandInFinder::find_in_canvas_files(const FilePaths& files, bool is_in_a_class) {
  const CanvasFile first = *as_canvas_file(files.front());
  const fs::path folder = scratch_() / random_token() / first.student;
  auto origins = gather(files, folder);
  HandIn bot{layout_of(folder, mains_), first.student, folder};
  bot.origin = origins[bot.start];
  // Canvas numbers every upload, so hw_1_2_ada.py and hw_1_2_lin.py are not from there.
  const bool is_one_upload = std::ranges::all_of(files, [&](const fs::path& file) {
    return as_canvas_file(file)->upload_number == first.upload_number;
  });
  if (is_one_upload && bot.start.empty() && !bot.rivals.empty()) {
    for (const fs::path& file : files) find_in_file(file, is_in_a_class);
  } else if (!enter(bot, first.student)) {
    strays_.insert(strays_.end(), files.begin(), files.end());
  }
}

/// Enters a bot that has a folder, or says why not. False if the folder holds nothing like a bot.
bool HandInFinder::enter(HandIn bot, const std::string& known_as) {
  const auto rival = [&](std::size_t at) {
    return bot.rivals[at].lexically_relative(bot.folder).string();
  };
  if (bot.start.empty() && bot.rivals.empty()) return false;
  if (bot.start.empty()) {
    doubts_.push_back(
        fmt::format("Left out {}, which holds {} bots, such as {} and {}. Say which with {}.",
                    known_as, bot.rivals.size(), rival(0), rival(1), how_to_choose_));
    return true;
  }
  if (bot.is_guess) {
    doubts_.push_back(fmt::format(
        "Guessed that {} starts with {}{}. Say otherwise with {}.", known_as, bot.file_name(),
        bot.rivals.empty() ? "" : ", rather than " + rival(0), how_to_choose_));
  }
  const auto is_its_start = [&](const std::string& main) { return is_named(bot.start, main); };
  if (!mains_.empty() && std::ranges::none_of(mains_, is_its_start)) {
    lacking_main_.push_back(bot.name);
  }
  found_.push_back(std::move(bot));
  return true;
}

}  // namespace ttt::client
