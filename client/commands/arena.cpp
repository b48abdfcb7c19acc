// `ttt arena`.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <regex>
#include <stdexcept>

#include "client/arena/parallel.hpp"
#include "client/arena/result_files.hpp"
#include "client/arena/roster.hpp"
#include "client/arena/sha256.hpp"
#include "client/commands/arena_options.hpp"
#include "client/system/loop.hpp"
#include "common/game/typing.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

void declare_results(CommandLine& line, ResultOptions& results) {
  line.path("--report", "DIR", "Write index.html and a page for each bot here", results.report);
  line.path("--csv", "FILE", "Write the standings here", results.csv);
  line.path("--record", "FILE", "Write every game here, for \"ttt replay --file\"", results.record);
  line.path("--gradebook", "FILE", "Fill in the course site's CSV, as NAME-marked.csv",
            results.gradebook);
  line.text("--column", "NAME", "How the header of the gradebook's column begins",
            [&results](const std::string& name) { results.column = trim_spaces(trim(name)); });
  line.text("--out-of", "N", "The gradebook's full mark (default: the number of games)",
            [&results](const std::string& typed) {
              static const std::regex number(R"(\d{1,6}([.,]\d\d?)?)");
              std::string digits(trim(typed));
              std::ranges::replace(digits, ',', '.');
              if (!std::regex_match(digits, number) || std::stod(digits) == 0) {
                throw std::invalid_argument("--out-of: give a number above 0, such as 10 or 7.5");
              }
              results.out_of = std::stod(digits);
            });
}

void check_gradebook_options(const ResultOptions& results, bool has_opponents) {
  if (!results.gradebook && (results.column || results.out_of)) {
    throw std::invalid_argument("--column and --out-of are for a gradebook; add --gradebook FILE.");
  }
  if (results.gradebook && !has_opponents) {
    throw std::invalid_argument("A gradebook takes marks; add --against, such as --against best.");
  }
  if (results.gradebook && results.column.value_or("").empty()) {
    throw std::invalid_argument("Say which column of the gradebook to fill, with --column NAME.");
  }
}

/// What lies among the hand-ins and is none: what they share, and the report.
CommandLine::Words not_to_enter(const ArenaOptions& options, const ResultOptions& results) {
  CommandLine::Words paths = options.provisions.shared;
  const auto is_the_report = [&](const auto& word) { return is_same_file(word, *results.report); };
  if (results.report && std::ranges::none_of(options.words, is_the_report)) {
    paths.push_back(*results.report);
  }
  return paths;
}

/// The conditions leave out --main and the paths of files, which may differ for a late hand-in.
/// Students read the options, so an opponent's command, which may give its play away, is left out.
Marking marking_of(const Tournament& tournament, const ArenaOptions& options) {
  const Conditions& conditions = tournament.conditions;
  const Limits& limits = options.provisions.limits;
  const std::string rules = fmt::format(
      "--games {} --variant {} --move-ms {} --memory-mb {}{}{}", tournament.games_per_pair,
      conditions.variant->name, conditions.move_time.count(), limits.memory_mb,
      options.shuffle ? " --shuffle" : "", options.provisions.codingame ? " --codingame" : "");
  Marking marking{.conditions = rules};
  std::vector<std::string> opponents;
  for (const Bot& bot : tournament.bots) {
    if (!bot.is_opponent) break;
    marking.conditions += fmt::format(", against {} {}", bot.name,
                                      bot.hand_in ? bot.hand_in->hash() : sha256_of(bot.typed));
    opponents.push_back(bot.hand_in ? own_name_of(bot.hand_in->origin) : bot.name);
    if (!bot.typed.empty()) opponents.back() += "=COMMAND";
  }
  marking.options = fmt::format("--against {} {}", shell_word(join_with(opponents, ",")), rules);
  for (const std::string& path : options.provisions.shared) {
    marking.conditions += ", with " + own_name_of(path);
    marking.options += " --with " + shell_word(path);
  }
  for (const std::string& file : options.mains) marking.options += " --main " + shell_word(file);
  if (!limits.has_sandbox) marking.options += " --no-sandbox";
  marking.conditions = printable(marking.conditions);
  return marking;
}

void say_who_is_marked_again(const Tournament& tournament, const std::vector<Student>& earlier) {
  std::vector<std::string> names;
  for (const Bot& bot : tournament.bots) {
    if (std::ranges::count(earlier, bot.name, &Student::name) > 0) names.push_back(bot.name);
  }
  if (names.empty()) return;
  constexpr std::size_t most_names = 10;
  std::cerr << fmt::format(
      "Marking again, in place of the earlier marks: {}\n",
      names.size() > most_names ? count_of(names.size(), "student") : join_with(names, ", "));
}

void fail_if_some_are_unmarked(const Results& results) {
  std::vector<std::string> names;
  for (const std::size_t bot : results.ranking()) {
    if (results.why_unmarked(bot)) names.push_back(results.tournament().bots[bot].name);
  }
  if (names.empty()) return;
  throw std::runtime_error(fmt::format("{} could not be marked, for the reasons above: {}",
                                       count_of(names.size(), "hand-in"), join_with(names, ", ")));
}

/// Marks against an opponent that is missing or broken would be worthless.
void check_opponents(const Roster& roster, std::ptrdiff_t expected) {
  if (std::ranges::count_if(roster.bots, &Bot::is_opponent) < expected) {
    throw std::runtime_error("An opponent is left out, so nobody is marked.");
  }
  for (const Bot& bot : roster.bots) {
    if (!bot.is_opponent || !bot.compile_error) continue;
    std::cerr << bot.compile_error->explanation(bot.name, Position(Match()));
    throw std::runtime_error("An opponent cannot play, so nobody is marked.");
  }
}

/// "between 30 bots", or "for 30 bots against best, ref (ref.py)".
std::string who_plays(const Tournament& tournament) {
  std::vector<std::string> opponents;
  for (const Bot& bot : tournament.bots) {
    if (!bot.is_opponent) break;
    opponents.push_back(bot.name + (bot.hand_in ? " (" + bot.hand_in->file_name() + ")" : ""));
  }
  const auto plays = [](const Bot& bot) { return !bot.is_opponent && !bot.why_unmarked; };
  const std::string bots = count_of(std::ranges::count_if(tournament.bots, plays), "bot");
  if (opponents.empty()) return "between " + bots;
  return fmt::format("for {} against {}", bots, join_with(opponents, ", "));
}

Results play_tournament(const Tournament& tournament, ResultFiles& files) {
  const std::size_t total = tournament.game_count();
  std::cout << fmt::format("{} of {} {}, with seed {}.\n\n", count_of(total, "game"),
                           tournament.conditions.variant->name, who_plays(tournament),
                           tournament.seed)
            << std::flush;

  // One line of standard error that is rewritten in place, on a terminal alone.
  constexpr std::size_t width = 30;
  const bool has_bar = ::isatty(STDERR_FILENO) == 1 && environment("TERM") != "dumb";
  std::size_t done = 0;
  const auto show_bar = [&] {
    const std::string filled(done * width / std::max<std::size_t>(total, 1), '#');
    if (has_bar) std::cerr << fmt::format("\r[{:.<{}}] {}/{} games", filled, width, done, total);
  };
  const auto observe = [&](const PlayedGame& game) {
    files.add(game);
    ++done;
    show_bar();
  };
  show_bar();
  Results results(tournament);
  run_until_interrupted(
      [&](const std::stop_token& stop) { results = tournament.run(observe, stop); });
  if (has_bar) std::cerr << fmt::format("\r{:{}}\r", "", width + 30);
  return results;
}

void print_results(const Results& results, bool has_report) {
  // Past this, a cross table's lines wrap and push the standings off the screen.
  constexpr std::size_t widest_cross_table = 20;
  std::cout << results.standings_table() << '\n';
  if (results.tournament().opponent_count() > 0) {
    std::cout << results.tournament().meaning_of_a_mark() << '\n';
  } else if (results.tournament().bots.size() <= widest_cross_table ||
             ::isatty(STDOUT_FILENO) != 1) {
    std::cout << results.cross_table();
  } else {
    std::cout << "The cross table is too wide for a terminal; --report has it.\n";
  }
  if (const std::string faults = results.fault_lines(); !faults.empty()) {
    std::cout << fmt::format(
        "\n{}For the position and the error output, {}, or run \"{} check\" on it.\n", faults,
        has_report ? "see the bot's page in the report" : "add --report DIR and see the bot's page",
        client_command());
  }
  if (const std::string warning = results.repeat_warning(); !warning.empty()) {
    std::cout << '\n' << warning;
  }
  std::cout.flush();
}

}  // namespace

void command::arena(CommandLine& line) {
  ArenaOptions options;
  Tournament tournament{.jobs = usable_cores()};
  ResultOptions wanted;
  CommandLine::Words opponents;
  options.declare(line, "A file, a class's folder or zip, a level, or NAME=COMMAND");
  line.words("--against", "BOTS", "Mark each bot against these alone, such as random,best",
             opponents);
  line.number("--games", "N", "Games for each pair (default: 2)", tournament.games_per_pair, 1,
              1'000'000);
  line.number("--jobs", "N", "Games at a time (default: one for each usable core)", tournament.jobs,
              1U, 256U);
  declare_results(line, wanted);
  const std::uint64_t drawn_seed = options.thinking.seed;
  line.read();
  const bool is_marking = !opponents.empty();
  check_gradebook_options(wanted, is_marking);

  Roster roster;
  // So that Ctrl-C leaves nothing that was unpacked behind.
  if (!run_until_interrupted([&](const std::stop_token& /*stop*/) {
        roster =
            read_roster(options.words, options.mains, opponents, not_to_enter(options, wanted));
      })) {
    throw std::runtime_error("Interrupted before the bots were ready.");
  }
  const auto enter_roster = [&] {
    tournament.bots = roster.bots;
    if (is_marking) std::ranges::copy(roster.unmarked, std::back_inserter(tournament.bots));
  };
  const auto require_enough_bots = [&] {
    if (tournament.bots.size() > (is_marking ? tournament.opponent_count() : 1)) return;
    fail_if_bots_were_left_out(roster);
    refuse_too_few_bots(
        is_marking ? "There is no bot there to mark." : "A tournament needs two bots or more.",
        roster);
  };
  enter_roster();
  require_enough_bots();
  if (wanted.report && tournament.game_count() > max_games_in_a_report) {
    throw std::invalid_argument(
        fmt::format("A report holds at most {} games, and these would be {}; give fewer --games.",
                    max_games_in_a_report, tournament.game_count()));
  }
  tournament.conditions = options.conditions();
  ResultFiles files(wanted,
                    is_marking ? std::optional(marking_of(tournament, options)) : std::nullopt);
  // A late hand-in meets the same luck as its class did.
  tournament.seed = options.thinking.seed;
  if (tournament.seed == drawn_seed) tournament.seed = files.earlier_seed().value_or(drawn_seed);
  const std::vector<Student> earlier = files.earlier_students(tournament.seed);
  roster.settle_ids(files.usernames());
  const std::vector<std::string> known_by_name = roster.settle_names(earlier);
  if (is_marking) {  // A bot could copy them to its page.
    roster.is_private = [&files](const auto& path) { return files.may_tell_of_the_class(path); };
  }

  const auto opponent_count = std::ranges::count_if(roster.bots, &Bot::is_opponent);
  get_bots_ready(roster, options, tournament.jobs);
  check_opponents(roster, opponent_count);
  enter_roster();
  require_enough_bots();
  for (const std::string& said : files.begin(tournament)) std::cerr << printable(said) << '\n';
  say_who_is_marked_again(tournament, earlier);
  for (const auto& said : files.keep_marks_of(known_by_name)) std::cerr << printable(said) << '\n';

  const Results results = play_tournament(tournament, files);
  const auto written = files.finish(results);  // First, so that a power cut loses nothing shown.
  print_results(results, wanted.report.has_value());
  if (!written.empty()) std::cout << '\n';
  for (const std::string& said : written) std::cout << printable(said) << '\n';
  files.check_all_was_written();
  if (results.games_played() < tournament.game_count()) {
    throw std::runtime_error(fmt::format("Interrupted: these results are of {} of the {} games.",
                                         results.games_played(), tournament.game_count()));
  }
  fail_if_some_are_unmarked(results);
  fail_if_bots_were_left_out(roster);
}

}  // namespace ttt::client
