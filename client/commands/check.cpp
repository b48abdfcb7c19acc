// `ttt check`.
#include "client/arena/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <stdexcept>

#include "client/arena/archive.hpp"
#include "client/arena/parallel.hpp"
#include "client/arena/source.hpp"
#include "client/commands/arena_options.hpp"
#include "client/system/loop.hpp"
#include "common/game/typing.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

/// Whether the words are bots, rather than a program and its arguments.
bool are_paths_of_bots(const CommandLine::Words& words) {
  const auto holds_bots = [](const std::string& word) {
    return is_a_source(word) || is_a_folder(word) || is_packed(word);
  };
  return std::ranges::all_of(words, is_a_path) && holds_bots(words.front()) &&
         (words.size() == 1 || std::ranges::count_if(words, holds_bots) > 1);
}

Roster roster_to_check(const ArenaOptions& options) {
  CommandLine::Words words = options.words;
  if (are_paths_of_bots(words)) {
    for (std::string& word : words) {
      if (engine::level_named(lowercase(trim(word)))) word.insert(0, "./");
    }
    return read_roster(words, options.mains, {}, options.provisions.shared);
  }
  // One word is a whole command. Several were split by the user's shell, and are quoted again.
  const bool is_split = words.size() > 1;
  for (std::string& word : words) word = is_split ? shell_word(word) : std::string(trim(word));
  return {.bots = {{.name = "program", .typed = join_with(words, " ")}}};
}

/// Checks several at a time, and tells of each in order. A bot that was named alone gets more time,
/// and hears of its first mistake too.
void check_bots(const std::vector<Bot>& bots, bool is_alone, const ArenaOptions& options) {
  const Variant& variant = *options.conditions().variant;
  const std::chrono::seconds time(is_alone ? 8 : 2);
  const std::string who = is_alone ? "your bot" : count_of(std::ssize(bots), "bot");
  std::cout << fmt::format("Trying {} at {}, as X and as O...\n", who, variant.name) << std::flush;

  std::vector<std::string> failed;
  const auto tell = [&](const Bot& bot, const CheckedBot& checked) {
    if (!checked.keeps_the_rules()) failed.push_back(bot.name);
    if (!is_alone) std::cout << (checked.keeps_the_rules() ? "ok    " : "FAIL  ");
    std::cout << checked.verdict(bot, is_alone ? "Your bot" : bot.name) << std::flush;
    if (is_alone) std::cout << checked.remarks(options.conditions());
  };
  const bool is_done = run_until_interrupted([&](const std::stop_token& stop) {
    in_parallel(bots.size(), usable_cores(), stop, [&](std::size_t index) -> FollowUp {
      const auto checked =
          check_bot(bots[index], options.conditions(), options.thinking.seed, time, stop);
      if (!checked) return nullptr;
      return [&, index, checked] { tell(bots[index], *checked); };
    });
  });
  if (!is_done) throw std::runtime_error("Interrupted before the check was done.");
  if (failed.empty()) return;
  throw std::runtime_error(
      is_alone ? "The bot would forfeit its games in an arena. Mend that, and check it again."
               : fmt::format("{} of {} would forfeit games in an arena: {}", failed.size(), who,
                             join_with(failed, ", ")));
}

}  // namespace

void command::check(CommandLine& line) {
  ArenaOptions options;
  options.declare(line, "Files or folders, or one command (in quotes if it has options)");
  line.read();

  Roster roster = roster_to_check(options);
  if (roster.bots.empty()) refuse_too_few_bots("There is no bot there to check.", roster);
  const bool is_alone = options.words.size() == 1
                            ? !is_a_folder(options.words.front()) && roster.bots.size() == 1
                            : !roster.has_hand_ins();

  get_bots_ready(roster, options, usable_cores());
  if (!roster.bots.empty()) check_bots(roster.bots, is_alone, options);
  fail_if_bots_were_left_out(roster);
  if (roster.bots.empty()) refuse_too_few_bots("There is no bot there to check.", roster);
}

}  // namespace ttt::client
