#include "client/arena/roster.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "client/arena/source.hpp"
#include "common/game/typing.hpp"
#include "common/protocol/limits.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

// Finding the bots among the files that a class handed in.

namespace fs = std::filesystem;
using FilePaths = std::vector<fs::path>;

constexpr int max_folder_depth = 10;

bool is_hidden_file(const fs::path& path) {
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

bool is_a_source(const fs::path& file) { return language_of(file).has_value(); }
bool is_executable(const fs::path& file) { return ::access(file.c_str(), X_OK) == 0; }

/// Throws fs::filesystem_error if the folder cannot be read.
FilePaths visible_in(const fs::path& folder) {
  FilePaths paths(fs::directory_iterator(folder), {});
  std::erase_if(paths, is_hidden_file);
  std::ranges::sort(paths);
  return paths;
}

void collect_files(const fs::path& folder, int depth, FilePaths& files) {
  for (const fs::path& path : visible_in(folder)) {
    std::error_code broken_link;
    if (fs::is_regular_file(path, broken_link)) {
      files.push_back(path);
    } else if (fs::is_directory(fs::symlink_status(path)) && depth > 0 && !is_generated(path)) {
      collect_files(path, depth - 1, files);
    }
  }
}

FilePaths those_that(const std::function<bool(const fs::path&)>& test, FilePaths paths) {
  std::erase_if(paths, [&](const fs::path& path) { return !test(path); });
  return paths;
}

/// Those nearest to the top, since deeper ones are old copies and tests.
FilePaths shallowest(const FilePaths& paths) {
  if (paths.empty()) return {};
  const auto depth = [](const fs::path& path) { return std::ranges::distance(path); };
  const auto least = depth(std::ranges::min(paths, {}, depth));
  return those_that([&](const fs::path& path) { return depth(path) == least; }, paths);
}

/// The sources that only serve another: those without `main`, and scripts that another loads.
FilePaths helpers_among(const FilePaths& sources) {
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
  const FilePaths helpers = those_that(is_helper, sources);
  // Something was handed in, so let the compiler say what it lacks.
  return helpers == sources ? FilePaths{} : helpers;
}

struct FoundBots : Roster {
  std::vector<std::string> strays;  ///< Files that are no bots, and folders with none.

  void add(const fs::path& name, HandIn hand_in) {
    bots.push_back({.name = printable(trim_spaces(name.string())), .hand_in = std::move(hand_in)});
  }
};

/// One student's folder: its `run`, or else its one source with a start, or else its one program.
void find_in_folder(const fs::path& folder, FoundBots& found) {
  FilePaths files;
  collect_files(folder, max_folder_depth, files);
  const FilePaths executables = those_that(is_executable, files);
  FilePaths starts =
      those_that([](const auto& file) { return file.filename() == "run"; }, executables);
  FilePaths helpers;
  if (starts.empty()) {
    starts = those_that(is_a_source, files);
    helpers = helpers_among(starts);
    std::erase_if(starts, [&](const auto& file) { return std::ranges::count(helpers, file) > 0; });
  }
  if (starts.empty()) starts = those_that(looks_like_a_program, executables);
  starts = shallowest(starts);

  if (starts.empty()) {
    found.strays.push_back(folder / "");
  } else if (starts.size() == 1) {
    found.add(folder.filename(),
              {.file = starts.front(), .helpers = helpers, .has_own_folder = true});
  } else {
    found.notes.push_back(fmt::format(
        "Left out {}, which holds {} bots, such as {} and {}. Keep one, add an executable \"run\" "
        "that starts one, or name the folder itself to enter them all.",
        folder.string(), starts.size(), starts[0].lexically_relative(folder).string(),
        starts[1].lexically_relative(folder).string()));
  }
}

void find_in_file(const fs::path& file, bool is_among_others, FoundBots& found) {
  std::error_code broken_link;
  const auto is_a_program = [&] {
    const bool is_named_as_one = !is_among_others && !file.has_extension();
    return is_executable(file) && (is_named_as_one || looks_like_a_program(file));
  };
  if (fs::is_regular_file(file, broken_link) && (is_a_source(file) || is_a_program())) {
    found.add(file.stem(), {.file = file, .is_among_others = is_among_others});
  } else {
    found.strays.push_back(file);
  }
}

void find_hand_ins(const fs::path& path, bool is_among_others, FoundBots& found) try {
  std::error_code broken_link;
  if (!fs::is_directory(path, broken_link)) {
    find_in_file(path, is_among_others, found);
  } else if (is_among_others) {
    find_in_folder(path, found);
  } else {
    for (const fs::path& inner : visible_in(path)) find_hand_ins(inner, true, found);
  }
} catch (const fs::filesystem_error& error) {
  found.notes.push_back(fmt::format("Left out {}, which cannot be read ({}).", path.string(),
                                    error.code().message()));
}

// Naming them.

Bot read_named_command(const std::string& word) {
  // From the second character, since a name may start with anything.
  const auto equals = word.find('=', 1);
  const std::string name(trim(word.substr(0, equals)));
  const std::string command(
      equals == std::string::npos ? "" : trim(std::string_view(word).substr(equals + 1)));
  if (name.empty() || command.empty()) {
    throw std::invalid_argument(fmt::format(
        "\"{}\" is not a bot: there is no such file or folder. Give a path, a level ({}), or "
        "NAME=COMMAND, such as \"ada=python3 ada.py\".",
        word, fmt::join(engine::level_names, ", ")));
  }
  if (const auto fault = text_fault(name, protocol::max_name_characters)) {
    throw std::invalid_argument(fmt::format("The name \"{}\" {}.", name, *fault));
  }
  return {.name = name, .command = command};
}

/// Drops what a course site puts around every student's name, from names that need shortening.
void drop_site_wording(std::vector<Bot>& bots) {
  std::vector<std::string*> long_names;
  for (Bot& bot : bots) {
    if (first_characters(bot.name, protocol::max_name_characters) == bot.name) continue;
    // Moodle: "Ada Lovelace_123456_assignsubmission_file_".
    if (const auto at = bot.name.find("_assignsubmission_"); at != std::string::npos && at > 0) {
      bot.name.erase(std::min(at, bot.name.rfind('_', at - 1)));
    } else {
      long_names.push_back(&bot.name);
    }
  }
  if (long_names.size() < 2) return;

  // Blackboard: "Homework 3_alovelace_attempt_2024-03-01-12-00-00_bot".
  constexpr std::size_t least_left = 16;
  std::string_view shared = *long_names.front();
  for (const std::string* name : long_names) {
    const std::size_t same = std::ranges::mismatch(shared, *name).in1 - shared.begin();
    shared = shared.substr(0, std::min(same, name->size() - least_left));
  }
  const std::size_t size = shared.rfind('_') + 1;  // 0 if there is none.
  const bool leaves_names = std::ranges::any_of(long_names, [&](const std::string* name) {
    return name->compare(size, least_left, *long_names.front(), size, least_left) != 0;
  });
  if (!leaves_names) return;
  for (std::string* name : long_names) name->erase(0, size);
}

std::string fitted_name(std::string_view name, std::string_view suffix) {
  const auto start =
      trim_spaces(first_characters(name, protocol::max_name_characters - suffix.size()));
  return fmt::format("{}{}", start.empty() ? "bot" : start, suffix);
}

/// A name that was typed stays as it is. The others are cut to size, and numbered if they clash.
void settle_names(Roster& roster) {
  std::set<std::string> typed;
  std::set<std::string> taken;
  for (const Bot& bot : roster.bots) {
    if (bot.command.empty()) continue;
    if (!typed.insert(bot.name).second) {
      throw std::invalid_argument(
          fmt::format("Two bots are named \"{}\"; give each its own name.", bot.name));
    }
    taken.insert(fold_case(bot.name));
  }
  drop_site_wording(roster.bots);
  for (Bot& bot : roster.bots) {
    if (!bot.command.empty()) continue;
    std::string name = fitted_name(bot.name, "");
    int copy = 1;
    while (!taken.insert(fold_case(name)).second) {
      name = fitted_name(bot.name, fmt::format("-{}", ++copy));
    }
    bot.name = name;
    if (bot.hand_in && copy > 1) {
      roster.notes.push_back(fmt::format("{} plays as {}.", bot.hand_in->file.string(), name));
    }
  }
}

}  // namespace

bool is_a_path(const std::string& word) {
  std::error_code no_such_path;
  return exists(fs::symlink_status(word, no_such_path));
}

bool Roster::has_hand_ins() const {
  return std::ranges::any_of(bots, [](const Bot& bot) { return bot.hand_in.has_value(); });
}

Roster read_roster(const std::vector<std::string>& words) {
  FoundBots found;
  int folders_with_one_bot = 0;
  for (const std::string& word : words) {
    if (const auto level = engine::level_named(lowercase(trim(word)))) {
      found.bots.push_back({.name = std::string(name_of(*level)), .level = level});
    } else if (is_a_path(word)) {
      const std::size_t before = found.bots.size();
      find_hand_ins(word, false, found);
      if (found.bots.size() == before + 1 && found.bots.back().hand_in->is_among_others) {
        ++folders_with_one_bot;
      }
    } else {
      found.bots.push_back(read_named_command(word));
    }
  }
  if (!found.strays.empty()) {
    found.notes.push_back(fmt::format("Passed over, as no bot: {}", fmt::join(found.strays, ", ")));
  }
  if (folders_with_one_bot > 1) {
    found.notes.emplace_back(
        "Bots are named after their files. To name them after their folders, give the one folder "
        "that holds them all.");
  }
  settle_names(found);
  for (std::string& note : found.notes) note = printable(note);
  return {.bots = found.bots, .notes = found.notes};
}

}  // namespace ttt::client
