#include "client/arena/hand_in.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "client/arena/source.hpp"

namespace ttt::client {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

constexpr int max_folder_depth = 10;

bool is_hidden(const fs::path& path) {
  const std::string name = path.filename().string();
  return (name.starts_with('.') && name != "." && name != "..") || name == "__MACOSX";
}

/// A folder that a tool filled with code which is not the student's.
bool is_generated(const fs::path& folder) {
  const fs::path name = folder.filename();
  std::error_code unreadable;
  return name == "node_modules" || name == "CMakeFiles" ||
         fs::exists(folder / "pyvenv.cfg", unreadable);
}

bool is_executable(const fs::path& file) { return ::access(file.c_str(), X_OK) == 0; }

/// Throws fs::filesystem_error if the folder cannot be read.
Paths visible_in(const fs::path& folder) {
  Paths paths(fs::directory_iterator(folder), {});
  std::erase_if(paths, is_hidden);
  std::ranges::sort(paths);
  return paths;
}

void collect_files(const fs::path& folder, int depth, Paths& files) {
  for (const fs::path& path : visible_in(folder)) {
    std::error_code broken_link;
    if (fs::is_regular_file(path, broken_link)) {
      files.push_back(path);
    } else if (fs::is_directory(fs::symlink_status(path)) && depth > 0 && !is_generated(path)) {
      collect_files(path, depth - 1, files);
    }
  }
}

template <typename Test>
Paths those_that(Test test, Paths paths) {
  std::erase_if(paths, [&](const fs::path& path) { return !test(path); });
  return paths;
}

/// Those nearest to the top, since deeper ones are old copies and tests.
Paths shallowest(const Paths& paths) {
  if (paths.empty()) return {};
  const auto depth = [](const fs::path& path) { return std::ranges::distance(path); };
  const auto least = depth(std::ranges::min(paths, {}, depth));
  return those_that([&](const fs::path& path) { return depth(path) == least; }, paths);
}

/// The sources that only serve another: those without `main`, and scripts that another loads.
Paths helpers_among(const Paths& sources) {
  std::map<fs::path, std::string> code;
  for (const fs::path& source : sources) code[source] = read_source(source);
  const auto is_helper = [&](const fs::path& source) {
    const auto language = language_of(source);
    if (is_compiled(language)) return !outline_of(code[source]).has_main;
    const std::string stem = source.stem().string();
    return stem == "__init__" || std::ranges::any_of(sources, [&](const fs::path& other) {
             return other != source && language_of(other) == language && imports(code[other], stem);
           });
  };
  const Paths helpers = those_that(is_helper, sources);
  // Something was handed in, so let the compiler say what it lacks.
  return helpers == sources ? Paths{} : helpers;
}

/// One student's folder: its `run`, or else its one source with a start, or else its one program.
void add_folder(const fs::path& folder, HandIns& found) {
  Paths files;
  collect_files(folder, max_folder_depth, files);
  const Paths executables = those_that(is_executable, files);
  Paths starts = those_that([](const auto& file) { return file.filename() == "run"; }, executables);
  Paths helpers;
  if (starts.empty()) {
    starts = those_that(language_of, files);
    helpers = helpers_among(starts);
    std::erase_if(starts, [&](const auto& file) { return std::ranges::count(helpers, file) > 0; });
  }
  if (starts.empty()) starts = those_that(looks_like_a_program, executables);
  starts = shallowest(starts);

  if (starts.empty()) {
    found.strays.push_back(folder / "");
  } else if (starts.size() == 1) {
    found.bots.push_back({.name = folder.filename().string(),
                          .file = starts.front(),
                          .helpers = helpers,
                          .has_own_folder = true});
  } else {
    found.doubts.push_back(fmt::format(
        "Left out {}, which holds {} bots, such as {} and {}. Keep one, add an executable \"run\" "
        "that starts one, or name the folder itself to enter them all.",
        folder.string(), starts.size(), starts[0].lexically_relative(folder).string(),
        starts[1].lexically_relative(folder).string()));
  }
}

void add_file(const fs::path& file, bool is_among_others, HandIns& found) {
  std::error_code broken_link;
  const auto is_a_program = [&] {
    const bool is_named_as_one = !is_among_others && !file.has_extension();
    return is_executable(file) && (is_named_as_one || looks_like_a_program(file));
  };
  if (fs::is_regular_file(file, broken_link) && (language_of(file) || is_a_program())) {
    found.bots.push_back(
        {.name = file.stem().string(), .file = file, .is_among_others = is_among_others});
  } else {
    found.strays.push_back(file);
  }
}

void add_path(const fs::path& path, bool is_among_others, HandIns& found) try {
  std::error_code broken_link;
  if (!fs::is_directory(path, broken_link)) {
    add_file(path, is_among_others, found);
  } else if (is_among_others) {
    add_folder(path, found);
  } else {
    for (const fs::path& inner : visible_in(path)) add_path(inner, true, found);
  }
} catch (const fs::filesystem_error& error) {
  found.doubts.push_back(fmt::format("Left out {}, which cannot be read ({}).", path.string(),
                                     error.code().message()));
}

}  // namespace

HandIns find_hand_ins(const fs::path& path) {
  HandIns found;
  add_path(path, false, found);
  return found;
}

}  // namespace ttt::client
