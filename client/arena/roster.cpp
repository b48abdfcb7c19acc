#include "client/arena/roster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "client/arena/output_file.hpp"
#include "client/arena/parallel.hpp"
#include "client/arena/recipe.hpp"
#include "client/arena/source.hpp"
#include "common/game/typing.hpp"
#include "common/protocol/limits.hpp"
#include "common/text/sentences.hpp"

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
  return {.name = name, .command = command};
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
    if (bot.command.empty()) continue;
    if (!typed.insert(bot.name).second) {
      throw std::invalid_argument(
          fmt::format("Two bots are named \"{}\"; give each its own name.", bot.name));
    }
    taken.insert(fold_case(bot.name));
  }
  drop_site_wording(roster.bots);
  keep_what_differs(roster.bots);
  for (Bot& bot : roster.bots) {
    if (!bot.command.empty()) continue;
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
      std::error_code gone;
      return bot.is_opponent && bot.hand_in &&
             equivalent(bot.hand_in->origin, hand_in.origin, gone);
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

constexpr std::string_view codingame_globals = R"(
globalThis.print = console.log;
globalThis.printErr = console.error;
globalThis.readline = () => {
  const line = [];
  const byte = Buffer.alloc(1);
  while (require("fs").readSync(0, byte) === 1 && byte[0] !== 10) line.push(byte[0]);
  return Buffer.from(line).toString();
};
)";

/// The sources that a typed command names, as in "python3 bot.py".
FilePaths sources_in(const std::string& command) {
  FilePaths sources;
  for (const std::string_view word : split_words(command)) {
    if (is_a_source(word) && is_a_file(word)) sources.emplace_back(word);
  }
  return sources;
}

/// Two versions of one helper are a guess too, though no flag can settle it.
std::optional<std::string> note_on_spares(const Bot& bot) {
  if (!bot.hand_in || bot.compile_error || bot.hand_in->spares.empty()) return std::nullopt;
  const auto language = language_of(bot.hand_in->start);
  if (language != Language::c && language != Language::cpp) return std::nullopt;
  std::vector<std::string> names;
  for (const fs::path& spare : bot.hand_in->spares) {
    names.push_back(printable(spare.lexically_relative(bot.hand_in->folder).string()));
  }
  return fmt::format("{} is built without {}, which it does not need.", bot.name,
                     join_with(names, ", "));
}

/// All by way of the environment, so that it holds for a bot that is given as a command too.
std::string as_on_codingame(const std::string& command, const fs::path& globals) {
  return fmt::format("PYTHONUNBUFFERED=1 NODE_OPTIONS={} exec /usr/bin/stdbuf -oL /bin/sh -c {}",
                     shell_word(fmt::format("--require \"{}\"", globals.string())),
                     shell_word(shell_command(command)));
}

}  // namespace

bool is_a_path(const std::string& word) {
  std::error_code no_such_path;
  return exists(fs::symlink_status(word, no_such_path));
}

bool Roster::has_hand_ins() const {
  return std::ranges::any_of(bots, [](const Bot& bot) { return bot.hand_in.has_value(); });
}

/// It is made when something is first put in it.
struct Roster::TemporaryFolder {
  ~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  const fs::path& made() const {
    make_output_folder(path);
    fs::permissions(path, fs::perms::owner_all);
    return path;
  }

  fs::path path = fs::absolute(environment("TMPDIR").value_or("/tmp")) / ("ttt-" + random_token());
};

Roster read_roster(const std::vector<std::string>& words, const std::vector<std::string>& mains,
                   const std::vector<std::string>& opponents) {
  Roster roster{.folder = std::make_shared<const Roster::TemporaryFolder>()};
  HandInFinder finder(mains, [&] { return roster.folder->made(); });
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
  HandInFinder finder({}, nullptr);
  enter_hand_ins(finder.find_one(path), roster);
  roster.notes = finder.notes();
  settle_names(roster);
  return roster;
}

void Roster::prepare(bool codingame, unsigned jobs, const std::stop_token& stop) {
  for (Bot& bot : bots) {
    if (const auto cause = utf16_among(sources_in(bot.command))) bot.warnings = *cause + '\n';
  }
  if (!codingame && !has_hand_ins()) return;
  if (!folder) folder = std::make_shared<const TemporaryFolder>();
  const fs::path globals = folder->made() / "codingame.cjs";
  if (codingame) OutputFile(globals).write(codingame_globals);

  std::vector<Bot> waiting = std::exchange(bots, {});
  in_parallel(waiting.size(), jobs, stop, [&](std::size_t index) -> FollowUp {
    Bot& bot = waiting[index];
    const fs::path scratch = folder->path / std::to_string(index);
    if (const auto missing = bot.hand_in ? prepare_hand_in(bot, scratch, stop) : std::nullopt) {
      return [this, &bot, missing] { left_out[*missing].push_back(bot.name); };
    }
    if (codingame && !bot.level) bot.command = as_on_codingame(bot.command, globals);
    return [this, &bot] {
      if (const auto note = note_on_spares(bot)) notes.push_back(*note);
      bots.push_back(bot);
    };
  });
}

}  // namespace ttt::client
