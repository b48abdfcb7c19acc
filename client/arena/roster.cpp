#include "client/arena/roster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include "client/arena/hand_in_finder.hpp"
#include "client/arena/parallel.hpp"
#include "client/arena/sites.hpp"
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

std::string given_name_of(const Bot& bot) {
  if (bot.level) return std::string(name_of(*bot.level));
  if (!bot.hand_in) return bot.name;
  const std::string name = printable(trim_spaces(bot.hand_in->name));
  return name.empty() ? "bot" : name;
}

bool have_one_id(const Student& now, const Student& before) {
  return !now.key.empty() && now.key == before.key && now.site == before.site;
}

std::vector<Bot*> all_in(Roster& roster) {
  std::vector<Bot*> all;
  for (std::vector<Bot>* some : {&roster.bots, &roster.unmarked}) {
    for (Bot& bot : *some) all.push_back(&bot);
  }
  return all;
}

/// Gives a hand-in the id that its student had, if it has none that is sure.
void inherit_id(HandIn& hand_in, const Student& before) {
  if (!hand_in.id.empty() && (!hand_in.is_id_a_guess || before.id.empty())) return;
  hand_in.site = site_named(before.site);
  hand_in.id = before.id;
  hand_in.key = before.key;
}

/// For each bot, who it was when it was marked before, if it was: by its id, by where it lies, or
/// by a name that only one had. Any student may have called a file bot.py.
std::map<const Bot*, const Student*> recognise(const std::vector<Bot*>& bots,
                                               const std::vector<Student>& earlier) {
  std::map<const Bot*, const Student*> known;
  std::set<const Student*> claimed;
  const auto match = [&](const auto& is_the_same) {
    for (const Bot* bot : bots) {
      if (bot->is_opponent || known.contains(bot)) continue;
      const Student now = student_of(*bot);
      const auto before = std::ranges::find_if(earlier, [&](const Student& student) {
        return is_the_same(now, student) && !claimed.contains(&student) &&
               (bot->typed.empty() || student.name == bot->name);
      });
      if (before != earlier.end()) claimed.insert(known[bot] = &*before);
    }
  };
  const auto may_be_the_same = [](const Student& now, const Student& before) {
    return now.given_name == before.given_name && (now.id.empty() || before.id.empty());
  };
  match(have_one_id);
  match([&](const Student& now, const Student& before) {
    return may_be_the_same(now, before) && now.place == before.place;
  });
  match([&](const Student& now, const Student& before) {
    return may_be_the_same(now, before) && !is_named_as_a_start(now.given_name) &&
           std::ranges::count(earlier, now.given_name, &Student::given_name) == 1;
  });
  return known;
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
    if (hand_in.starts.empty()) {
      roster.unmarked.push_back({.hand_in = hand_in, .why_unmarked = hand_in.why_no_bot()});
    } else {
      roster.bots.push_back({.hand_in = hand_in});
    }
  }
}

std::string note_on_no_bot(const Bot& bot) {
  return printable(fmt::format("{} cannot play. {}", bot.hand_in->place, *bot.why_unmarked));
}

void finish_reading(const HandInFinder& finder, Roster& roster) {
  for (const std::string& note : finder.notes()) roster.notes.push_back(printable(note));
  std::ranges::transform(roster.unmarked, std::back_inserter(roster.notes), note_on_no_bot);
  roster.settle_names();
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

/// Whether the file that was tried may be only a stray one, beside a bot that could not be opened.
bool is_hidden_by_an_obstacle(const Bot& bot, const Preparation& tried) {
  return bot.hand_in && !bot.is_opponent && !tried.answers && !bot.hand_in->obstacles.empty() &&
         !is_named_as_a_start(bot.hand_in->starts.front());
}

void file_prepared(Bot bot, const Preparation& done, Roster& roster) {
  roster.notes.insert(roster.notes.end(), done.notes.begin(), done.notes.end());
  if (done.missing_tool) {
    roster.left_out[*done.missing_tool].push_back(bot.name);
    bot.why_unmarked =
        printable(fmt::format("It needs {}, which is not installed here.", *done.missing_tool));
  } else if (is_hidden_by_an_obstacle(bot, done)) {
    bot.why_unmarked = fmt::format("{} And {} answers no turn.", bot.hand_in->why_no_bot(),
                                   bot.hand_in->file_name());
    roster.notes.push_back(note_on_no_bot(bot));
  }
  (bot.why_unmarked ? roster.unmarked : roster.bots).push_back(std::move(bot));
}

}  // namespace

Student student_of(const Bot& bot) {
  Student student{
      .name = bot.name, .given_name = given_name_of(bot), .has_mark = !bot.why_unmarked};
  if (!bot.hand_in) return student;
  if (bot.hand_in->site) student.site = bot.hand_in->site->name;
  student.id = bot.hand_in->id;
  student.key = bot.hand_in->key;
  student.place = printable((fs::absolute(bot.hand_in->place) / "").lexically_normal().string());
  return student;
}

bool is_a_path(const std::string& word) {
  std::error_code no_such_path;
  return exists(fs::symlink_status(word, no_such_path));
}

bool Roster::has_hand_ins() const {
  return std::ranges::any_of(bots, [](const Bot& bot) { return bot.hand_in.has_value(); });
}

void Roster::settle_ids(const std::set<std::string>& usernames) {
  std::vector<Bot*> guessed = all_in(*this);
  std::erase_if(guessed, [](Bot* bot) { return !bot->hand_in || !bot->hand_in->is_id_a_guess; });
  std::set<std::string> keys;
  for (const Bot* bot : guessed) keys.insert(bot->hand_in->key);
  const auto found = usernames_in(keys, usernames);
  for (Bot* bot : guessed) {
    HandIn& hand_in = *bot->hand_in;
    if (!found.contains(hand_in.key)) continue;
    hand_in.name = hand_in.id = found.at(hand_in.key);
    hand_in.is_id_a_guess = false;
  }
}

std::vector<std::string> Roster::settle_names(const std::vector<Student>& earlier) {
  const std::vector<Bot*> all = all_in(*this);
  const auto known = recognise(all, earlier);
  std::set<std::string> typed;
  std::set<std::string> taken;
  std::multiset<std::string> given;
  for (const Bot* bot : all) {
    if (!known.contains(bot)) given.insert(fold_case(given_name_of(*bot)));
    if (bot->typed.empty()) continue;
    if (!typed.insert(bot->name).second) {
      throw std::invalid_argument(
          fmt::format("Two bots are named \"{}\"; give each its own name.", bot->name));
    }
    taken.insert(fold_case(bot->name));
  }
  for (const Student& student : earlier) {
    taken.insert(fold_case(student.name));
    given.insert(fold_case(student.given_name));
  }
  std::vector<std::string> known_by_name;
  for (Bot* bot : all) {
    if (known.contains(bot)) {
      const Student& before = *known.at(bot);
      const Student now = student_of(*bot);
      if (!have_one_id(now, before) && now.place != before.place) {
        known_by_name.push_back(before.name);
      }
      bot->name = before.name;
      if (bot->hand_in) inherit_id(*bot->hand_in, before);
      continue;
    }
    if (!bot->typed.empty()) continue;
    std::string name = given_name_of(*bot);
    if (bot->hand_in && !bot->hand_in->id.empty() && given.count(fold_case(name)) > 1) {
      name += fmt::format(" ({})", bot->hand_in->id);
    }
    bot->name = name;
    for (int copy = 2; !taken.insert(fold_case(bot->name)).second; ++copy) {
      bot->name = fmt::format("{}-{}", name, copy);
    }
  }
  return known_by_name;
}

Roster read_roster(const std::vector<std::string>& words, const std::vector<std::string>& mains,
                   const std::vector<std::string>& opponents,
                   const std::vector<std::string>& shared) {
  Roster roster;
  HandInFinder finder(mains, shared);
  for (const std::string& list : opponents) {
    for (const std::string& word : split_opponents(list)) {
      enter_words({word}, finder, roster);
      roster.unmarked.clear();
      if (roster.bots.empty() || roster.bots.back().is_opponent) {
        throw std::invalid_argument(
            fmt::format("--against: {} adds no bot to play against.", word));
      }
      for (Bot& bot : roster.bots) bot.is_opponent = true;
    }
  }
  enter_words(words, finder, roster);
  finish_reading(finder, roster);
  return roster;
}

Roster read_own_bot(const fs::path& path) {
  Roster roster;
  HandInFinder finder({}, {});
  enter_hand_ins(finder.find_one(path), roster);
  finish_reading(finder, roster);
  for (Bot& bot : roster.bots) {  // It is to sit at a table, as a person does.
    bot.name.resize(first_characters(bot.name, protocol::max_name_characters).size());
  }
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
    if (bot.hand_in && bot.hand_in->id.empty() && bot.name.starts_with(given_name_of(bot) + '-')) {
      notes.push_back(printable(fmt::format("{} plays as {}.", bot.hand_in->place, bot.name)));
    }
    const FilePaths& own = modules.emplace_back(modules_of(bot));
    imported.insert(own.begin(), own.end());
  }

  const auto beside_of = [&](Bot& bot, std::size_t index, const std::set<fs::path>& others) {
    FilePaths beside = give_neighbours(bot, modules[index], others);
    if (is_private) std::erase_if(beside, is_private);
    return beside;
  };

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
      const FilePaths beside = beside_of(bot, index, {});
      const Preparation tried = prepare_bot(bot, beside, provisions, conditions, stop);
      if (!tried.answers && !tried.missing_tool) return [&] { no_bots.push_back(hand_in.place); };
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
    const FilePaths beside = beside_of(bot, index, entered);
    return [this, &bot, done = prepare_bot(bot, beside, provisions, conditions, stop)] {
      file_prepared(std::move(bot), done, *this);
    };
  });
}

}  // namespace ttt::client
