#include "client/arena/hand_in.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <map>
#include <regex>
#include <tuple>
#include <utility>

#include "client/arena/source.hpp"
#include "common/game/typing.hpp"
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
  if (!std::regex_match(name, parts, form) || !is_a_file(file) || is_symlink(file)) return {};
  return CanvasFile{parts[1], parts[2], parts[3], parts[4], parts.str(5) + parts.str(6)};
}

/// Whether it is a link that leads out of the folder, and so for a hand-in nowhere.
bool leads_out_of(const fs::path& folder, const fs::path& path) {
  std::error_code broken;
  return is_symlink(symlink_status(path, broken)) &&
         (read_symlink(path).is_absolute() ||
          !is_within(canonical(path, broken), canonical(folder)));
}

/// Leaves out the folders that a tool filled with code which is not the student's.
void list_files(const fs::path& folder, int depth, HandIn& bot) {
  for (const fs::path& path : entries_of(folder)) {
    if (is_hidden(path) || leads_out_of(bot.origin, path)) continue;
    if (is_a_file(path)) {
      bot.files[path.lexically_relative(bot.origin)] = path;
    } else if (is_a_folder(path) && !is_symlink(path) && depth > 0 &&
               path.filename() != "node_modules" && path.filename() != "CMakeFiles" &&
               !is_a_file(path / "pyvenv.cfg")) {
      list_files(path, depth - 1, bot);
    }
  }
}

/// Whether the file's path ends in these parts, in any letter case.
bool is_named(const fs::path& file, const std::string& name) {
  const fs::path parts = fs::path(trim(name)).lexically_normal().relative_path();
  return fold_case('/' + file.string()).ends_with(fold_case('/' + parts.string()));
}

bool is_named_any(const fs::path& file, const std::vector<std::string>& names) {
  return std::ranges::any_of(names, [&](const auto& name) { return is_named(file, name); });
}

enum class NameRank : std::uint8_t { run, makefile, bot_or_main, other };

NameRank rank_of_name(const fs::path& file) {
  const std::string stem = lowercase(file.stem().string());
  if (file.filename() == "run") return NameRank::run;
  if (is_a_makefile(file)) return NameRank::makefile;
  return stem == "bot" || stem == "main" || stem == "__main__" ? NameRank::bot_or_main
                                                               : NameRank::other;
}

/// The files that could start a program, in order. A file that `mains` name is the only one, but
/// for a Makefile, which may know how to build it.
FilePaths starts_of(const HandIn& bot, const std::vector<std::string>& mains) {
  const auto those = [&](const auto& test) {
    FilePaths names;
    for (const auto& [name, file] : bot.files) {
      if (test(name, file)) names.push_back(name);
    }
    std::ranges::sort(names, {}, order_of_trial);
    return names;
  };
  for (const std::string& main : mains) {
    const FilePaths named = those([&](auto& name, auto& file) {
      return is_named(bot.origin / name, main) && (is_a_source(name) || is_executable(file));
    });
    if (named.empty()) continue;
    FilePaths starts =
        those([&](auto& name, auto&) { return is_a_makefile(name) && is_c_or_cpp(named.front()); });
    starts.insert(starts.begin(), named.front());
    return starts;
  }
  const FilePaths sources = those([](auto& name, auto&) { return is_a_source(name); });
  const FilePaths starts = those([&](const fs::path& name, const fs::path& file) {
    if (needs_compiling(name)) return outline_of(read_source(file)).has_main;
    if (is_a_source(name)) return name.stem() != "__init__";
    if (is_a_makefile(name)) return std::ranges::any_of(sources, is_c_or_cpp);
    if (name.filename() == "run") return is_executable(file);
    return is_a_program(file) && (sources.empty() || !is_a_binary(file));
  });
  // With no start, something was still handed in: let the compiler say what it lacks.
  return starts.empty() ? sources : starts;
}

/// Whether a folder holds one bot of several files, and so is not a class's: it has a plain start
/// at its top, and no other program that is a stranger to that one.
bool is_one_students(const HandIn& bot, const std::vector<std::string>& mains) {
  static const std::regex leftover("test|old|backup|copy", std::regex::icase);
  const auto is_plain = [&](const fs::path& name) {
    const fs::path top = *name.begin();
    return top == "src" || rank_of_name(top) != NameRank::other || is_named_any(top, mains);
  };
  const auto first = std::ranges::find_if(bot.starts, is_plain);
  if (first == bot.starts.end()) return false;
  if (bot.files.size() == 1) return first->has_parent_path() || is_named_any(*first, mains);
  return std::ranges::all_of(bot.starts, [&](const fs::path& name) {
    return is_plain(name) || std::regex_search(name.string(), leftover) ||
           imports(bot.files.at(name), *first) ||
           std::ranges::any_of(bot.files, [&](const auto& other) {
             return imports(other.second, name) || imports(other.second, *name.begin());
           });
  });
}

}  // namespace

std::tuple<std::ptrdiff_t, int, std::size_t, bool, std::string> order_of_trial(
    const fs::path& name) {
  const NameRank rank = rank_of_name(name);
  return {std::ranges::distance(name), static_cast<int>(rank), name.stem().native().size(),
          *name.begin() != "src", name};
}

bool is_a_makefile(const fs::path& file) {
  return lowercase(file.filename().string()) == "makefile" || file.filename() == "GNUmakefile";
}

bool is_named_as_a_test(const fs::path& file) {
  static const std::regex word("(^|[^A-Za-z])([Tt]est(s|er)?|conftest|spec)([^a-z]|$)|Tests?$");
  return std::regex_search(file.stem().string(), word);
}

std::string own_name_of(const fs::path& path) {
  return (fs::current_path() / path / "").lexically_normal().parent_path().filename();
}

std::string HandIn::file_name() const {
  return printable((kind == Kind::uploads ? start_file().filename() : starts.front()).string());
}

std::vector<HandIn> HandInFinder::find(const FilePaths& paths) {
  find_among(paths, false);
  return std::exchange(found_, {});
}

std::vector<HandIn> HandInFinder::find_one(const fs::path& path) {
  find_in_path(is_a_folder(path) ? path / "" : path, is_a_folder(path));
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
  if (!unreadable_.empty()) {
    notes.push_back(
        fmt::format("Left out, as they cannot be read: {}", join_with(unreadable_, ", ")));
  }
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
    const auto is_this = [&](const std::string& shared) {
      std::error_code gone;
      return equivalent(path, shared, gone);
    };
    if ((is_in_a_class && is_hidden(path)) || std::ranges::any_of(shared_, is_this)) continue;
    std::size_t group = groups.size();
    if (const auto file = as_canvas_file(path)) {
      group = group_of.try_emplace({file->student, file->student_number}, group).first->second;
    }
    if (group == groups.size()) groups.emplace_back();
    groups[group].push_back(path);
  }
  for (const FilePaths& group : groups) {
    if (as_canvas_file(group.front())) {
      find_in_canvas_files(group, is_in_a_class);
    } else {
      find_in_path(group.front(), is_in_a_class);
    }
  }
}

void HandInFinder::find_in_path(const fs::path& path, bool is_in_a_class) {
  const bool is_named_as_a_program = !is_in_a_class && !path.has_extension() && is_executable(path);
  if (::access(path.c_str(), is_a_folder(path) ? R_OK | X_OK : R_OK) != 0 && errno == EACCES) {
    unreadable_.push_back(path);
  } else if (is_in_a_class && is_symlink(path)) {  // It may have come out of a student's archive.
    strays_.push_back(path.string() + " (a link)");
  } else if (is_a_folder(path)) {
    HandIn bot{.name = own_name_of(path), .origin = path};
    constexpr int max_folder_depth = 10;
    list_files(path, max_folder_depth, bot);
    bot.starts = starts_of(bot, mains_);
    if (is_in_a_class || is_one_students(bot, mains_)) {
      if (!enter(bot)) strays_.push_back(path / "");
      return;
    }
    const std::size_t before = found_.size();
    find_among(entries_of(path), true);
    if (found_.size() == before + 1 && found_.back().is_one_file()) ++folders_with_one_bot_;
  } else if (is_a_file(path) &&
             (is_a_source(path) || is_named_as_a_program || is_a_program(path))) {
    found_.push_back({.name = path.stem(),
                      .kind = is_in_a_class ? HandIn::Kind::loose : HandIn::Kind::named,
                      .origin = path,
                      .files = {{path.filename(), canonical(path)}},
                      .starts = {path.filename()}});
  } else {
    strays_.push_back(path);
  }
}

/// Takes the latest upload of each file, under its own name.
void HandInFinder::find_in_canvas_files(FilePaths files, bool is_in_a_class) {
  const CanvasFile first = *as_canvas_file(files.front());
  HandIn bot{.name = first.student, .kind = HandIn::Kind::uploads, .origin = files.front()};
  std::ranges::sort(files, {}, [](const auto& file) { return as_canvas_file(file)->lateness(); });
  for (const fs::path& file : files) {
    const CanvasFile upload = *as_canvas_file(file);
    bot.files[upload.first_name] = file;
    // The student may have chosen such a name as weights-2.txt.
    if (!is_a_source(file)) bot.files[upload.name] = file;
  }
  bot.starts = starts_of(bot, mains_);
  // Canvas numbers every upload, so hw_1_2_ada.py and hw_1_2_lin.py are not from there.
  const bool is_one_upload = std::ranges::all_of(files, [&](const fs::path& file) {
    return as_canvas_file(file)->upload_number == first.upload_number;
  });
  const auto is_imported = [&](const fs::path& name) {
    return std::ranges::any_of(files, [&](const fs::path& file) { return imports(file, name); });
  };
  if (is_one_upload && bot.starts.size() > 1 &&
      rank_of_name(bot.starts.front()) == NameRank::other &&
      std::ranges::none_of(bot.starts, is_imported)) {
    for (const fs::path& file : files) find_in_path(file, is_in_a_class);
  } else if (!enter(bot)) {
    strays_.insert(strays_.end(), files.begin(), files.end());
  }
}

/// False if it holds nothing like a bot.
bool HandInFinder::enter(HandIn bot) {
  if (bot.starts.empty()) return false;
  if (!mains_.empty() && !is_named_any(bot.origin / bot.starts.front(), mains_)) {
    lacking_main_.push_back(bot.name);
  }
  found_.push_back(std::move(bot));
  return true;
}

}  // namespace ttt::client
