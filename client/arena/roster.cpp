#include "client/arena/roster.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "client/arena/output_file.hpp"
#include "client/arena/parallel.hpp"
#include "client/arena/process.hpp"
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
  for (std::string& note : roster.notes) note = printable(note);
}

void enter_hand_ins(const HandIns& found, Roster& roster) {
  for (const HandIn& bot : found.bots) {
    roster.bots.push_back({.name = printable(trim_spaces(bot.name)), .hand_in = bot});
  }
  roster.notes.insert(roster.notes.end(), found.doubts.begin(), found.doubts.end());
}

void enter_words(const std::vector<std::string>& words, const std::vector<std::string>& mains,
                 Roster& roster) {
  std::vector<std::string> strays;
  int folders_with_one_bot = 0;
  for (const std::string& word : words) {
    if (const auto level = engine::level_named(lowercase(trim(word)))) {
      roster.bots.push_back({.name = std::string(name_of(*level)), .level = level});
    } else if (is_a_path(word)) {
      const HandIns found = find_hand_ins(word, mains);
      enter_hand_ins(found, roster);
      if (found.bots.size() == 1 && found.bots.front().is_among_others) ++folders_with_one_bot;
      strays.insert(strays.end(), found.strays.begin(), found.strays.end());
    } else {
      roster.bots.push_back(read_named_command(word));
    }
  }
  if (!strays.empty()) {
    roster.notes.push_back(fmt::format("Passed over, as no bot: {}", fmt::join(strays, ", ")));
  }
  if (folders_with_one_bot > 1) {
    roster.notes.emplace_back(
        "Bots are named after their files. To name them after their folders, give the one folder "
        "that holds them all.");
  }
}

// Making them ready to play.

constexpr std::chrono::seconds time_to_compile{60};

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

bool is_installed(const std::string& tool) {
  if (tool.find('/') != std::string::npos) return ::access(tool.c_str(), X_OK) == 0;
  std::istringstream folders(environment("PATH").value_or("/usr/bin:/bin"));
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (::access((fs::path(folder) / tool).c_str(), X_OK) == 0) return true;
  }
  return false;
}

/// Runs the compiler, and gives the start of what it said if it failed.
std::optional<Forfeit> compile_error_of(const std::string& command, const std::stop_token& stop) {
  Process compiler(fmt::format("exec 2>&1 </dev/null; {}", command));
  const auto deadline = std::chrono::steady_clock::now() + time_to_compile;
  std::string words;
  while (compiler.output.is_open()) {
    if (stop.stop_requested() || std::chrono::steady_clock::now() >= deadline) {
      return Forfeit::for_compiler(
          fmt::format("The compiler was stopped after {} s.\n", time_to_compile.count()));
    }
    compiler.await_output(deadline, stop);
    words += Process::read_from(compiler.output);
    words.resize(std::min(words.size(), error_bytes_to_keep));
  }
  return compiler.stop() == 0 ? std::nullopt : std::optional(Forfeit::for_compiler(words));
}

/// Gives a hand-in its command, or else names a tool that this machine lacks for it.
std::optional<std::string> prepare_hand_in(Bot& bot, const fs::path& scratch,
                                           const std::stop_token& stop) {
  make_output_folder(scratch);
  const Recipe recipe = recipe_for(*bot.hand_in, scratch);
  const auto missing = std::ranges::find_if_not(recipe.tools, is_installed);
  if (missing != recipe.tools.end()) return *missing;
  if (!recipe.compile.empty()) bot.compile_error = compile_error_of(recipe.compile, stop);
  const std::string folder = shell_word(fs::absolute(bot.hand_in->file).parent_path().string());
  bot.command = bot.hand_in->has_own_folder ? "cd " + folder + " && " + recipe.run : recipe.run;
  return std::nullopt;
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

Roster read_roster(const std::vector<std::string>& words, const std::vector<std::string>& mains,
                   const std::vector<std::string>& opponents) {
  Roster roster;
  enter_words(opponents, mains, roster);
  for (Bot& bot : roster.bots) bot.is_opponent = true;
  enter_words(words, mains, roster);
  settle_names(roster);
  return roster;
}

Roster read_own_bot(const fs::path& path) {
  Roster roster;
  enter_hand_ins(find_one_hand_in(path), roster);
  settle_names(roster);
  return roster;
}

struct Roster::TemporaryFolder {
  TemporaryFolder() {
    make_output_folder(path);
    fs::permissions(path, fs::perms::owner_all);
  }
  ~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  fs::path path = fs::absolute(environment("TMPDIR").value_or("/tmp")) / ("ttt-" + random_token());
};

void Roster::prepare(bool codingame, unsigned jobs, const std::stop_token& stop) {
  if (!codingame && !has_hand_ins()) return;
  folder = std::make_shared<const TemporaryFolder>();
  const fs::path globals = folder->path / "codingame.cjs";
  if (codingame) OutputFile(globals).write(codingame_globals);

  std::vector<Bot> waiting = std::exchange(bots, {});
  in_parallel(waiting.size(), jobs, stop, [&](std::size_t index) -> FollowUp {
    Bot& bot = waiting[index];
    const fs::path scratch = folder->path / std::to_string(index);
    if (const auto missing = bot.hand_in ? prepare_hand_in(bot, scratch, stop) : std::nullopt) {
      return [this, &bot, missing] { left_out[*missing].push_back(bot.name); };
    }
    if (codingame && !bot.level) bot.command = as_on_codingame(bot.command, globals);
    return [this, &bot] { bots.push_back(bot); };
  });
}

}  // namespace ttt::client
