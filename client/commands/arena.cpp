#include <fmt/format.h>
#include <unistd.h>

#include <iostream>
#include <stdexcept>

#include "client/arena/outputs.hpp"
#include "client/arena/parallel.hpp"
#include "client/arena/source.hpp"
#include "client/arena/standings.hpp"
#include "client/commands/bot_options.hpp"
#include "client/commands/command.hpp"
#include "client/system/loop.hpp"
#include "common/system/os.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

/// Past this, a cross table's lines wrap and push the standings off the screen.
constexpr std::size_t widest_cross_table = 20;

/// One line of standard error that is rewritten in place, on a terminal alone.
class ProgressBar {
 public:
  explicit ProgressBar(std::size_t total) : total_(total) {}

  void show(std::size_t done) const {
    const std::string filled(done * width / total_, '#');
    if (visible_) std::cerr << fmt::format("\r[{:.<{}}] {}/{} games", filled, width, done, total_);
  }

  void clear() const {
    if (visible_) std::cerr << fmt::format("\r{:{}}\r", "", width + 30);
  }

 private:
  static constexpr std::size_t width = 30;
  std::size_t total_;
  bool visible_ = ::isatty(STDERR_FILENO) == 1 && environment("TERM") != "dumb";
};

Results play_tournament(const Tournament& tournament, Outputs& outputs) {
  const std::size_t total = tournament.game_count();
  std::cout << fmt::format("{} of {} between {} bots, with seed {}.\n\n",
                           count_of(static_cast<std::int64_t>(total), "game"),
                           tournament.variant->name, tournament.entrants.size(), tournament.seed)
            << std::flush;
  Results results(tournament);
  const ProgressBar progress(total);
  const auto observe = [&](const Tournament::Pairing& pairing, const Bout& bout) {
    results.add(pairing, bout);
    outputs.add(bout);
    progress.show(results.games_played());
  };
  progress.show(0);
  run_until_interrupted([&](const std::stop_token& stop) {
    tournament.run(observe, stop);
    results.settle(stop);
  });
  progress.clear();
  return results;
}

void print_results(const Results& results, bool has_report) {
  std::cout << standings_table(results) << '\n';
  if (results.tournament().entrants.size() <= widest_cross_table || ::isatty(STDOUT_FILENO) != 1) {
    std::cout << cross_table(results);
  } else {
    std::cout << "The cross table is too wide for a terminal; --report has it.\n";
  }
  if (const std::string faults = fault_lines(results); !faults.empty()) {
    std::cout << fmt::format(
        "\n{}For the position and the error output, {}, or run \"{} check\" on it.\n", faults,
        has_report ? "see the bot's page in the report" : "add --report DIR and see the bot's page",
        client_command());
  }
  if (const std::string warning = repeat_warning(results); !warning.empty()) {
    std::cout << '\n' << warning;
  }
  std::cout.flush();
}

class ArenaCommand final : public Command {
 public:
  void declare(CommandLine& line) override {
    line.words("BOT", "",
               "A file, a class's folder, a level, or NAME=COMMAND; bots run with your rights",
               words_);
    line.required();
    options_.declare(line);
    line.number("--games", "N", "Games for each pair (default: 2)", games_per_pair_, 1, 1'000'000);
    line.number("--jobs", "N", "Games at a time (default: one for each usable core)", jobs_, 1U,
                256U);
    line.path("--report", "DIR", "Write index.html and a page for each bot here", paths_.report);
    line.path("--csv", "FILE", "Write the standings here, replacing the file", paths_.csv);
    line.path("--record", "FILE",
              "Write every game here for \"ttt replay --file\", replacing the file", paths_.record);
  }

  void check() override {
    roster_ = read_roster(words_);
    const std::size_t bots = roster_.entries.size();
    if (bots < 2) {
      throw std::invalid_argument("A tournament needs two bots or more." + notes_of(roster_));
    }
    const std::size_t games = bots * (bots - 1) / 2 * games_per_pair_;
    if (paths_.report && games > max_games_in_a_report) {
      throw std::invalid_argument(
          fmt::format("A report holds at most {} games, and these would be {}; give fewer --games.",
                      max_games_in_a_report, games));
    }
    // "--csv class/*.py", with the file's name forgotten.
    for (const auto& path : {paths_.csv, paths_.record}) {
      if (path && language_of(*path)) {
        throw std::invalid_argument(fmt::format(
            "{} is named like a bot's source; give the results another file.", path->string()));
      }
    }
    if (paths_.csv && paths_.record && is_same_file(*paths_.csv, *paths_.record)) {
      throw std::invalid_argument("Give --csv and --record a file each.");
    }
  }

  void run() override {
    Outputs outputs(paths_);
    const unsigned jobs = jobs_.value_or(usable_cores());
    Workshop workshop(options_.codingame);
    const Workshop::Lineup lineup = line_up(roster_, workshop, jobs);
    if (lineup.entrants.size() < 2) check_nobody_was_left_out(roster_, lineup);
    for (const auto& path : outputs.replaced()) {
      std::cerr << fmt::format("Replacing {}.\n", printable(path.string()));
    }

    const Tournament tournament{.entrants = lineup.entrants,
                                .variant = &options_.variant(),
                                .games_per_pair = games_per_pair_,
                                .terms = options_.terms(),
                                .seed = options_.thinking.seed,
                                .jobs = jobs};
    const Results results = play_tournament(tournament, outputs);
    print_results(results, paths_.report.has_value());
    outputs.finish(results);
    if (paths_.report) {
      std::cout << fmt::format("\nThe report is in {}\n",
                               printable((*paths_.report / "index.html").string()));
    }
    if (results.games_played() < tournament.game_count()) {
      throw std::runtime_error(fmt::format("Interrupted: these results are of {} of the {} games.",
                                           results.games_played(), tournament.game_count()));
    }
    check_nobody_was_left_out(roster_, lineup);
  }

 private:
  CommandLine::Words words_;
  BotOptions options_;
  std::size_t games_per_pair_ = 2;
  std::optional<unsigned> jobs_;
  Outputs::Paths paths_;
  Roster roster_;
};

}  // namespace

void command::arena(CommandLine& line) { ArenaCommand().go(line); }

}  // namespace ttt::client
