#include "client/arena/roster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "client/arena/parallel.hpp"
#include "client/arena/source.hpp"
#include "client/arena/tools.hpp"
#include "client/sandbox/process.hpp"
#include "common/game/typing.hpp"
#include "common/protocol/limits.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

namespace fs = std::filesystem;

// Naming the bots.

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
        word, join_with(engine::level_names, ", ")));
  }
  if (const auto fault = text_fault(name, protocol::max_name_characters)) {
    throw std::invalid_argument(fmt::format("The name \"{}\" {}.", name, *fault));
  }
  return {.name = name, .typed = command};
}

bool fits(const std::string* name) {
  return first_characters(*name, protocol::max_name_characters) == *name;
}

/// The start that the names share, as far as it leaves `least_left` bytes of each.
std::string_view shared_start(const std::vector<std::string*>& names, std::size_t least_left) {
  std::string_view shared = *names.front();
  for (const std::string* name : names) {
    const std::size_t same = std::ranges::mismatch(shared, *name).in1 - shared.begin();
    shared = shared.substr(0, std::min(same, name->size() - least_left));
  }
  return shared;
}

/// Drops what a course site puts around every student's name, from names that need shortening.
void drop_site_wording(std::vector<Bot>& bots) {
  std::vector<std::string*> long_names;
  for (Bot& bot : bots) {
    if (fits(&bot.name)) continue;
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
  const std::size_t size =
      shared_start(long_names, least_left).rfind('_') + 1;  // 0 if there is none.
  const bool leaves_names = std::ranges::any_of(long_names, [&](const std::string* name) {
    return name->compare(size, least_left, *long_names.front(), size, least_left) != 0;
  });
  if (!leaves_names) return;
  for (std::string* name : long_names) name->erase(0, size);
}

/// How much of the start that some names share can go: up to the word in which they differ.
std::size_t droppable_start(const std::vector<std::string*>& names) {
  constexpr std::size_t longest_word = 12;
  const std::string_view shared = shared_start(names, 1);
  const std::size_t word = shared.find_last_of(" -_.,") + 1;  // 0 if there is none.
  std::size_t size = std::max(word, shared.size() - std::min(shared.size(), longest_word));
  while (size > 0 && first_character_size(names.front()->substr(size)) == 0) --size;
  return size;
}

/// Where names start alike for so long that cutting them would leave little else, drops that start.
void keep_what_differs(std::vector<Bot>& bots) {
  constexpr std::size_t long_start = 24;
  for (bool has_dropped = true; std::exchange(has_dropped, false);) {
    std::map<std::string, std::vector<std::string*>> alike;
    for (Bot& bot : bots) {
      if (bot.hand_in) {
        alike[std::string(first_characters(bot.name, long_start))].push_back(&bot.name);
      }
    }
    for (const auto& [start, names] : alike) {
      const auto is_the_first = [&first = *names.front()](auto* name) { return *name == first; };
      if (std::ranges::all_of(names, fits) || std::ranges::all_of(names, is_the_first)) continue;
      const std::size_t size = droppable_start(names);
      for (std::string* name : names) name->erase(0, size);
      has_dropped = has_dropped || size > 0;
    }
  }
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
    if (bot.typed.empty()) continue;
    if (!typed.insert(bot.name).second) {
      throw std::invalid_argument(
          fmt::format("Two bots are named \"{}\"; give each its own name.", bot.name));
    }
    taken.insert(fold_case(bot.name));
  }
  drop_site_wording(roster.bots);
  keep_what_differs(roster.bots);
  for (Bot& bot : roster.bots) {
    if (!bot.typed.empty()) continue;
    std::string name = fitted_name(bot.name, "");
    int copy = 1;
    while (!taken.insert(fold_case(name)).second) {
      name = fitted_name(bot.name, fmt::format("-{}", ++copy));
    }
    bot.name = name;
    if (bot.hand_in && copy > 1) {
      roster.notes.push_back(fmt::format("{} plays as {}.", bot.hand_in->origin.string(), name));
    }
  }
  for (std::string& note : roster.notes) note = printable(note);
}

void enter_hand_ins(const std::vector<HandIn>& found, Roster& roster) {
  for (const HandIn& hand_in : found) {
    // The teacher's own bot may lie in the class's folder.
    const auto is_that_opponent = [&](const Bot& bot) {
      return bot.is_opponent && bot.hand_in &&
             std::ranges::any_of(hand_in.files, [&](const auto& file) {
               std::error_code gone;
               return equivalent(bot.hand_in->start_file(), file.second, gone);
             });
    };
    if (std::ranges::any_of(roster.bots, is_that_opponent)) continue;
    roster.bots.push_back({.name = printable(trim_spaces(hand_in.name)), .hand_in = hand_in});
  }
}

std::optional<engine::Level> level_in(const std::string& word) {
  return engine::level_named(lowercase(trim(word)));
}

void enter_words(const std::vector<std::string>& words, HandInFinder& finder, Roster& roster) {
  FilePaths paths;  // Those in a row go together, since one student may have several.
  for (const std::string& word : words) {
    const auto level = level_in(word);
    if (!level && is_a_path(word)) {
      paths.emplace_back(word);
      continue;
    }
    enter_hand_ins(finder.find(std::exchange(paths, {})), roster);
    roster.bots.push_back(level ? Bot{.name = std::string(name_of(*level)), .level = level}
                                : read_named_command(word));
  }
  enter_hand_ins(finder.find(paths), roster);
}

/// Splits at commas, but for those in a path or a command.
std::vector<std::string> split_opponents(const std::string& list) {
  if (is_a_path(list)) return {list};
  std::vector<std::string> words;
  bool is_in_a_command = false;
  for (const std::string& piece : split_at(list, ',')) {
    const std::string word(trim(piece));
    const bool is_known = level_in(word) || is_a_path(word);
    const bool is_a_command = !is_known && word.find('=') != std::string::npos;
    if (is_in_a_command && !is_known && !is_a_command) {
      words.back() += ',' + piece;
    } else if (!word.empty()) {
      words.push_back(word);
      is_in_a_command = is_a_command;
    }
  }
  if (words.empty()) throw std::invalid_argument("--against: name a bot, such as best.");
  return words;
}

// Making them ready to play.

/// The same path for one hand-in, however its folder was named.
fs::path place_of(const HandIn& hand_in) { return canonical(hand_in.origin); }

/// The modules that a hand-in of one file imports from its folder.
FilePaths modules_of(const Bot& bot) {
  if (!bot.hand_in || !bot.hand_in->is_one_file()) return {};
  FilePaths modules = imported_beside(bot.hand_in->start_file());
  // A classmate's random.py is not the random that it means.
  if (bot.hand_in->kind == HandIn::Kind::loose &&
      language_of(bot.hand_in->origin) == Language::python) {
    std::erase_if(modules,
                  [](const auto& module) { return is_installed_in_python(module.stem()); });
  }
  return modules;
}

/// Gives a hand-in of one file its modules. For one that is named by itself, returns the other
/// files beside it, the smallest first, and the folders that it mentions. It gets none of the
/// `entered`.
FilePaths give_neighbours(Bot& bot, const FilePaths& modules, const std::set<fs::path>& entered) {
  const bool is_named = bot.hand_in && bot.hand_in->kind == HandIn::Kind::named;
  for (const fs::path& module : modules) {
    if (is_named || !entered.contains(module)) bot.hand_in->files[module.filename()] = module;
  }
  if (!is_named) return {};
  std::string text;
  for (const auto& [name, file] : bot.hand_in->files) text += contents_of(file.c_str());
  FilePaths paths = entries_of(bot.hand_in->start_file().parent_path());
  std::erase_if(paths, [&](const fs::path& path) {
    return is_hidden(path) || entered.contains(path) ||
           (is_a_folder(path) && !has_whole_word(text, path.filename().string()));
  });
  std::ranges::sort(paths, {}, [](const fs::path& path) {
    std::error_code is_no_file;
    return std::pair(file_size(path, is_no_file), path);
  });
  return paths;
}

}  // namespace

bool is_a_path(const std::string& word) {
  std::error_code no_such_path;
  return exists(fs::symlink_status(word, no_such_path));
}

bool Roster::has_hand_ins() const {
  return std::ranges::any_of(bots, [](const Bot& bot) { return bot.hand_in.has_value(); });
}

Roster read_roster(const std::vector<std::string>& words, const std::vector<std::string>& mains,
                   const std::vector<std::string>& opponents,
                   const std::vector<std::string>& shared) {
  Roster roster;
  HandInFinder finder(mains, shared);
  for (const std::string& list : opponents) {
    for (const std::string& word : split_opponents(list)) {
      enter_words({word}, finder, roster);
      if (roster.bots.empty() || roster.bots.back().is_opponent) {
        throw std::invalid_argument(
            fmt::format("--against: {} adds no bot to play against.", word));
      }
      for (Bot& bot : roster.bots) bot.is_opponent = true;
    }
  }
  enter_words(words, finder, roster);
  roster.notes = finder.notes();
  settle_names(roster);
  return roster;
}

Roster read_own_bot(const fs::path& path) {
  Roster roster;
  HandInFinder finder({}, {});
  enter_hand_ins(finder.find_one(path), roster);
  roster.notes = finder.notes();
  settle_names(roster);
  return roster;
}

void Roster::prepare(const Provisions& provisions, const Conditions& conditions, unsigned jobs,
                     const std::stop_token& stop) {
  if (std::ranges::all_of(bots, [](const Bot& bot) { return bot.level.has_value(); })) return;
  if (provisions.limits.has_sandbox) check_sandbox();
  std::vector<Bot> waiting = std::exchange(bots, {});
  std::vector<FilePaths> modules;
  std::set<fs::path> imported;
  for (const Bot& bot : waiting) {
    const FilePaths& own = modules.emplace_back(modules_of(bot));
    imported.insert(own.begin(), own.end());
  }

  // First, which of the files that are imported, or named as tests, are bots.
  std::set<fs::path> entered;
  std::vector<std::string> no_bots;
  in_parallel(waiting.size(), jobs, stop, [&](std::size_t index) -> FollowUp {
    Bot bot = waiting[index];
    if (!bot.hand_in) return nullptr;
    const HandIn& hand_in = *waiting[index].hand_in;
    const bool is_a_test =
        hand_in.kind == HandIn::Kind::loose && is_named_as_a_test(hand_in.origin);
    if (!bot.is_opponent && (is_a_test || imported.contains(place_of(hand_in)))) {
      bot.hand_in->may_be_no_bot = true;
      const FilePaths beside = give_neighbours(bot, modules[index], {});
      const Preparation tried = prepare_bot(bot, beside, provisions, conditions, stop);
      if (!tried.answers && !tried.missing_tool) return [&] { no_bots.push_back(hand_in.origin); };
    }
    return [&] { entered.insert(place_of(hand_in)); };
  });
  if (!no_bots.empty()) {
    notes.push_back(printable("Passed over, as modules or tests that answer no turn: " +
                              join_with(no_bots, ", ")));
  }

  in_parallel(waiting.size(), jobs, stop, [&](std::size_t index) -> FollowUp {
    Bot& bot = waiting[index];
    if (bot.hand_in && !entered.contains(place_of(*bot.hand_in))) return nullptr;
    const FilePaths beside = give_neighbours(bot, modules[index], entered);
    return [this, &bot, done = prepare_bot(bot, beside, provisions, conditions, stop)] {
      notes.insert(notes.end(), done.notes.begin(), done.notes.end());
      done.missing_tool ? left_out[*done.missing_tool].push_back(bot.name) : bots.push_back(bot);
    };
  });
}

}  // namespace ttt::client
