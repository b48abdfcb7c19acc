#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <random>
#include <stdexcept>

#include "client/arena/bot_program.hpp"
#include "client/arena/referee.hpp"
#include "client/commands/commands.hpp"
#include "client/commands/common_options.hpp"
#include "client/system/waiting.hpp"
#include "common/game/typing.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

constexpr int max_games = 200;
constexpr int min_games = 4;
constexpr int games_after_a_mistake = 20;  // A fault that forfeits matters more, and may come late.
constexpr std::chrono::seconds time_to_try{8};

struct Findings {
  int games = 0;
  std::string forfeit_report;
  std::optional<Bout::Slip> slip;
};

/// Plays it from both sides against random moves, which reach more positions than good ones do.
Findings try_out(const std::string& command, const Variant& variant, const Thinking& thinking,
                 const std::stop_token& stop) {
  const std::chrono::milliseconds move_time(thinking.move_ms.value_or(100));
  const auto opponent_player =
      engine::make_computer(engine::Level::random, thinking.seed, move_time);
  const auto deadline = Clock::now() + time_to_try;
  Findings findings;
  while (findings.forfeit_report.empty() &&
         findings.games < (findings.slip ? games_after_a_mistake : max_games) &&
         (findings.games < min_games || Clock::now() < deadline)) {
    const Mark side = findings.games % 2 == 0 ? Mark::X : Mark::O;
    BotProgram program(command, move_time, BotProgram::OnLate::explain);
    ByMark<engine::Strategy*> players{.x = opponent_player.get(), .o = opponent_player.get()};
    players[side] = &program;
    const auto bout = referee(variant, players, {.x = "Your bot", .o = "Your bot"}, stop);
    if (!bout) break;
    ++findings.games;
    findings.forfeit_report = bout->forfeit_report;
    const auto slip = std::ranges::find(bout->slips, side, &Bout::Slip::by);
    if (!findings.slip && slip != bout->slips.end()) findings.slip = *slip;
  }
  return findings;
}

/// One word is a whole command. Several were split by the user's shell, and are quoted again.
std::string command_of(const Usage::Words& words) {
  std::string command;
  for (const std::string& word : words) {
    command += (words.size() == 1 ? word : shell_word(word)) + ' ';
  }
  return std::string(trim(command));
}

std::string describe(const Bout::Slip& slip) {
  const Square better = slip.mistake.better;
  return fmt::format(
      "It goes wrong here, as {}:\n\n{}\nIt played {} {}, which throws away a {}. A right move "
      "is {} {}.\n",
      name_of(slip.by), render(slip.before, Style::grid), slip.played.row(), slip.played.col(),
      slip.mistake.thrown_away == engine::Outcome::win ? "win" : "draw", better.row(),
      better.col());
}

class CheckCommand final : public Command {
 public:
  void declare(Usage& usage) override {
    usage.describe("check", "Try one bot program, and say what is wrong with it",
                   {"ttt check 'python3 bot.py'", "ttt check --variant ultimate ./bot"});
    usage
        .words("COMMAND", "", "What starts the bot; put it in quotes if it has options of its own",
               words_)
        .required();
    declare_variant(usage, variant_);
    thinking_.declare(usage, 100);
  }

  void run() override {
    const Variant& variant = variant_or_default(variant_);
    std::cout << fmt::format("Trying your bot at {}, as X and as O...\n", variant.name)
              << std::flush;
    Findings findings;
    if (!run_until_interrupted([&](const std::stop_token& stop) {
          findings = try_out(command_of(words_), variant, thinking_, stop);
        })) {
      throw std::runtime_error("Interrupted before the check was done.");
    }
    if (!findings.forfeit_report.empty()) {
      std::cout << findings.forfeit_report << std::flush;
      throw std::runtime_error(
          "The bot would forfeit its games in an arena. Mend that, and check it again.");
    }
    std::cout << fmt::format("Your bot works: every move in {} was legal and in time.\n",
                             count_of(findings.games, "game"));
    if (findings.slip) {
      std::cout << describe(*findings.slip);
    } else if (variant.is_classic()) {
      std::cout << "It made no mistake in them.\n";
    }
  }

 private:
  Usage::Words words_;
  std::optional<std::string> variant_;
  Thinking thinking_;
};

}  // namespace

std::unique_ptr<Command> check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace ttt::client
