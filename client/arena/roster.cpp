#include "client/arena/roster.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include "common/game/typing.hpp"
#include "common/protocol/limits.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

using protocol::max_name_characters;
using Entry = Roster::Entry;

Entry read_named_command(const std::string& word) {
  // From the second character, since a name may start with anything.
  const auto equals = word.find('=', 1);
  const std::string name(trim(word.substr(0, equals)));
  const std::string command(
      equals == std::string::npos ? "" : trim(std::string_view(word).substr(equals + 1)));
  if (name.empty() || command.empty()) {
    std::vector<std::string_view> levels;
    levels.reserve(engine::all_levels.size());
    for (const engine::Level level : engine::all_levels) levels.push_back(name_of(level));
    throw std::invalid_argument(fmt::format(
        "\"{}\" is not a bot: there is no such file or folder. Give a path, a level ({}), or "
        "NAME=COMMAND, such as \"ada=python3 ada.py\".",
        word, fmt::join(levels, ", ")));
  }
  if (const auto fault = text_fault(name, max_name_characters)) {
    throw std::invalid_argument(fmt::format("The name \"{}\" {}.", name, *fault));
  }
  return {.name = name, .bot = command};
}

bool is_too_long(std::string_view name) {
  return first_characters(name, max_name_characters).size() < name.size();
}

/// Drops what a course site puts around every student's name, from names that need shortening.
void drop_site_wording(std::vector<Entry>& entries) {
  std::vector<std::string*> long_names;
  for (Entry& entry : entries) {
    if (!is_too_long(entry.name)) continue;
    // Moodle: "Ada Lovelace_123456_assignsubmission_file_".
    if (const auto at = entry.name.find("_assignsubmission_"); at != std::string::npos && at > 0) {
      entry.name.erase(std::min(at, entry.name.rfind('_', at - 1)));
    } else {
      long_names.push_back(&entry.name);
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

std::string fitted(std::string_view name, std::string_view suffix) {
  const auto start = trim_spaces(first_characters(name, max_name_characters - suffix.size()));
  return fmt::format("{}{}", start.empty() ? "bot" : start, suffix);
}

/// A name that was typed stays as it is. The others are cut to size, and numbered if they clash.
void settle_names(Roster& roster) {
  std::set<std::string> typed;
  std::set<std::string> taken;
  for (const Entry& entry : roster.entries) {
    if (!std::holds_alternative<std::string>(entry.bot)) continue;
    if (!typed.insert(entry.name).second) {
      throw std::invalid_argument(
          fmt::format("Two bots are named \"{}\"; give each its own name.", entry.name));
    }
    taken.insert(fold_case(entry.name));
  }
  drop_site_wording(roster.entries);
  for (Entry& entry : roster.entries) {
    if (std::holds_alternative<std::string>(entry.bot)) continue;
    std::string name = fitted(entry.name, "");
    int copy = 1;
    while (!taken.insert(fold_case(name)).second) {
      name = fitted(entry.name, fmt::format("-{}", ++copy));
    }
    entry.name = name;
    if (const auto* hand_in = std::get_if<HandIn>(&entry.bot); hand_in && copy > 1) {
      roster.notes.push_back(fmt::format("{} plays as {}.", hand_in->file.string(), name));
    }
  }
}

bool is_a_path(const std::string& word) {
  std::error_code no_such_path;
  return exists(std::filesystem::symlink_status(word, no_such_path));
}

}  // namespace

bool Roster::has_hand_ins() const {
  return std::ranges::any_of(
      entries, [](const Entry& entry) { return std::holds_alternative<HandIn>(entry.bot); });
}

Roster read_roster(const std::vector<std::string>& words) {
  Roster roster;
  std::vector<std::string> strays;
  int folders_with_one_bot = 0;
  for (const std::string& word : words) {
    if (const auto level = engine::level_named(lowercase(trim(word)))) {
      roster.entries.push_back({.name = std::string(name_of(*level)), .bot = *level});
    } else if (is_a_path(word)) {
      const HandIns found = find_hand_ins(word);
      for (const HandIn& bot : found.bots) {
        roster.entries.push_back({.name = printable(trim_spaces(bot.name)), .bot = bot});
      }
      if (found.bots.size() == 1 && found.bots.front().is_among_others) ++folders_with_one_bot;
      strays.insert(strays.end(), found.strays.begin(), found.strays.end());
      roster.notes.insert(roster.notes.end(), found.doubts.begin(), found.doubts.end());
    } else {
      roster.entries.push_back(read_named_command(word));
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
  settle_names(roster);
  for (std::string& note : roster.notes) note = printable(note);
  return roster;
}

}  // namespace ttt::client
