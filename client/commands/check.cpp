#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>
#include <stdexcept>

#include "client/arena/parallel.hpp"
#include "client/arena/source.hpp"
#include "client/arena/verdict.hpp"
#include "client/commands/bot_options.hpp"
#include "client/commands/command.hpp"
#include "client/system/loop.hpp"
#include "common/game/typing.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

constexpr std::chrono::seconds time_for_one_bot{8};
constexpr std::chrono::seconds time_for_each_of_many{2};

/// Whether the words are bots, rather than a program and its arguments.
bool are_paths_of_bots(const CommandLine::Words& words) {
  std::error_code no_such_path;
  const auto exists = [&](const std::string& word) {
    return std::filesystem::exists(std::filesystem::symlink_status(word, no_such_path));
  };
  const auto holds_bots = [&](const std::string& word) {
    return language_of(word) || std::filesystem::is_directory(word, no_such_path);
  };
  return std::ranges::all_of(words, exists) && holds_bots(words.front()) &&
         (words.size() == 1 || std::ranges::count_if(words, holds_bots) > 1);
}

/// One word is a whole command. Several were split by the user's shell, and are quoted again.
std::string command_from(CommandLine::Words words) {
  if (words.size() == 1) return std::string(trim(words.front()));
  for (std::string& word : words) word = shell_word(word);
  return fmt::to_string(fmt::join(words, " "));
}

std::string describe_verdict(const Verdict& verdict, const std::string& name) {
  if (const auto& bout = verdict.forfeited) {
    return bout->forfeit->report(name, bout->positions().back());
  }
  return fmt::format("{} works: every move in {} was legal and in time.\n", name,
                     count_of(verdict.games, "game"));
}

class CheckCommand final : public Command {
 public:
  void declare(CommandLine& line) override {
    line.words("BOT", "",
               "Files or folders, or one command (in quotes if it has options); "
               "bots run with your rights",
               words_);
    line.required();
    options_.declare(line);
  }

  void check() override {
    if (!are_paths_of_bots(words_)) {
      roster_.entries.push_back({.name = "program", .bot = command_from(words_)});
      return;
    }
    for (std::string& word : words_) {
      if (engine::level_named(lowercase(trim(word)))) word.insert(0, "./");
    }
    roster_ = read_roster(words_);
    if (roster_.entries.empty()) {
      throw std::invalid_argument("There is no bot there to check." + notes_of(roster_));
    }
  }

  void run() override {
    Workshop workshop(options_.codingame);
    const Workshop::Lineup lineup = line_up(roster_, workshop, usable_cores());
    std::error_code not_a_path;
    if (words_.size() == 1 ? !std::filesystem::is_directory(words_.front(), not_a_path)
                           : !roster_.has_hand_ins()) {
      check_nobody_was_left_out(roster_, lineup);
      check_one(lineup.entrants.front());
    } else {
      if (!lineup.entrants.empty()) check_many(lineup.entrants);
      check_nobody_was_left_out(roster_, lineup);
    }
  }

 private:
  template <typename Observe>
  void try_all(const std::vector<Entrant>& entrants, std::string_view who,
               std::chrono::seconds time, const Observe& observe) const {
    std::cout << fmt::format("Trying {} at {}, as X and as O...\n", who, options_.variant().name)
              << std::flush;
    const auto work = [&](const std::stop_token& stop) {
      const auto try_one = [&](std::size_t place) {
        return try_out(entrants[place], options_.variant(), options_.terms(),
                       options_.thinking.seed, time, stop);
      };
      in_parallel(entrants.size(), usable_cores(), try_one, observe);
    };
    if (!run_until_interrupted(work)) {
      throw std::runtime_error("Interrupted before the check was done.");
    }
  }

  void check_one(const Entrant& entrant) const {
    Verdict verdict;
    try_all({entrant}, "your bot", time_for_one_bot,
            [&](std::size_t /*place*/, const Verdict& found) { verdict = found; });
    std::cout << describe_verdict(verdict, "Your bot");
    if (verdict.forfeited) {
      throw std::runtime_error(
          "The bot would forfeit its games in an arena. Mend that, and check it again.");
    }
    if (!options_.variant().is_classic()) return;
    std::cout << (verdict.first_mistake.empty() ? "It made no mistake in them.\n"
                                                : verdict.first_mistake);
  }

  void check_many(const std::vector<Entrant>& entrants) const {
    std::vector<std::string> failed;
    const std::string all = count_of(std::ssize(entrants), "bot");
    try_all(entrants, all, time_for_each_of_many, [&](std::size_t place, const Verdict& verdict) {
      std::cout << (verdict.forfeited ? "FAIL  " : "ok    ")
                << describe_verdict(verdict, entrants[place].name) << std::flush;
      if (verdict.forfeited) failed.push_back(entrants[place].name);
    });
    if (failed.empty()) return;
    throw std::runtime_error(fmt::format("{} of {} would forfeit games in an arena: {}",
                                         failed.size(), all, fmt::join(failed, ", ")));
  }

  CommandLine::Words words_;
  BotOptions options_;
  Roster roster_;
};

}  // namespace

void command::check(CommandLine& line) { CheckCommand().go(line); }

}  // namespace ttt::client
