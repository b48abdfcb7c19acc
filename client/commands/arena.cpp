// `ttt arena` and `ttt check`.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <random>
#include <ranges>
#include <stdexcept>

#include "client/arena/output_file.hpp"
#include "client/arena/parallel.hpp"
#include "client/arena/report.hpp"
#include "client/arena/roster.hpp"
#include "client/arena/source.hpp"
#include "client/commands/commands.hpp"
#include "client/system/loop.hpp"
#include "common/game/typing.hpp"
#include "common/protocol/codec.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

// What both commands share.

struct ArenaOptions {
  CommandLine::Words words;
  std::optional<std::string> variant;
  Thinking thinking;
  bool shuffle = false;
  Provisions provisions;
  CommandLine::Words mains;

  void declare(CommandLine& line, const std::string& what_a_bot_is) {
    line.words("BOT", "", what_a_bot_is, words);
    line.required();
    line.words("--main", "FILE", "The file that starts a hand-in, such as bot.py; repeatable",
               mains);
    declare_variant(line, variant);
    thinking.declare(line, static_cast<int>(Conditions().move_time.count()));
    line.flag("--shuffle", "List the legal moves in an order drawn from the seed", shuffle);
    line.flag("--codingame", "Use CodinGame's rules, and run its bots unchanged",
              provisions.codingame);
    declare_sandbox(line, provisions);
  }

  Conditions conditions() const {
    const bool codingame = provisions.codingame;
    Conditions chosen{.shuffle = shuffle || codingame, .lenient = codingame};
    if (variant || codingame) chosen.variant = find_variant(variant.value_or("ultimate-majority"));
    if (thinking.move_ms) chosen.move_time = std::chrono::milliseconds(*thinking.move_ms);
    return chosen;
  }
};

/// The roster's notes follow the complaint, since they say what was left out.
[[noreturn]] void refuse_too_few_bots(std::string complaint, const Roster& roster) {
  for (const std::string& note : roster.notes) complaint += ' ' + note;
  throw std::invalid_argument(complaint);
}

/// Prepares the bots, and says on standard error what there is to know about them.
void get_bots_ready(Roster& roster, const ArenaOptions& options, unsigned jobs) {
  if (!options.provisions.limits.has_sandbox) {
    std::cerr << "Bots are not sandboxed: with --no-sandbox they run with all your rights.\n";
  }
  const auto say_notes = [&] {
    for (const std::string& note : std::exchange(roster.notes, {})) std::cerr << note << '\n';
  };
  say_notes();
  const auto to_compile = std::ranges::count_if(roster.bots, [](const Bot& bot) {
    return bot.hand_in && std::ranges::any_of(bot.hand_in->starts, needs_compiling);
  });
  if (to_compile > 0) std::cerr << fmt::format("Compiling {}...\n", count_of(to_compile, "bot"));
  raise_descriptor_limit();

  if (!run_until_interrupted([&](const std::stop_token& stop) {
        roster.prepare(options.provisions, options.conditions(), jobs, stop);
      })) {
    throw std::runtime_error("Interrupted before the bots were ready.");
  }
  say_notes();
  for (const auto& [tool, names] : roster.left_out) {
    std::cerr << fmt::format("{} is not installed on this machine. Left out until it is: {}\n",
                             printable(tool), join_with(names, ", "));
  }
}

void fail_if_bots_were_left_out(const Roster& roster) {
  std::int64_t count = 0;
  for (const auto& [tool, names] : roster.left_out) count += std::ssize(names);
  if (count == 0) return;
  throw std::runtime_error(fmt::format(
      "This machine lacks what {} would need. Install what is named above, and run this again.",
      count_of(count, "bot")));
}

// The arena.

/// Whether two paths lead to one file, which need not exist yet.
bool is_same_file(const std::filesystem::path& one, const std::filesystem::path& other) {
  std::error_code unknown;
  const auto full = weakly_canonical(absolute(one), unknown);
  return equivalent(one, other, unknown) ||
         (!full.empty() && full == weakly_canonical(absolute(other), unknown));
}

/// The files that a tournament writes. One that fails stops neither the games nor the others.
class ResultFiles {
 public:
  std::optional<std::filesystem::path> report;
  std::optional<std::filesystem::path> csv;
  std::optional<std::filesystem::path> record;

  /// Finds a path that will not do before any game is played, and empties nothing yet.
  void open() {
    // "--csv class/*.py", with the file's name forgotten.
    for (const auto& path : {csv, record}) {
      if (path && is_a_source(*path)) {
        throw std::invalid_argument(fmt::format(
            "{} is named like a bot's source; give the results another file.", path->string()));
      }
    }
    if (csv && record && is_same_file(*csv, *record)) {
      throw std::invalid_argument("Give --csv and --record a file each.");
    }
    if (report) {  // First, since the others may lie in the folder that it makes.
      make_output_folder(*report);
      index_.emplace(*report / "index.html");
    }
    if (csv) csv_.emplace(*csv);
    if (record) record_.emplace(*record);
  }

  void say_what_is_replaced() const {
    for (const auto* file : {&index_, &csv_, &record_}) {
      if (!*file || !(*file)->holds_something()) continue;
      std::cerr << fmt::format("Replacing {}.\n", printable((*file)->path().string()));
    }
  }

  void add(const PlayedGame& game) {
    if (report) reported_.add(game);
    attempt(record_, [&] { record_->write_unsynced(protocol::encode_game(game.record)); });
  }

  /// Writes the rest, and returns once it is all on the disk.
  void finish(const Results& results) {
    attempt(record_, [&] { record_->write(""); });  // Empties it if no game was finished.
    attempt(csv_, [&] { csv_->write(results.standings_csv()); });
    attempt(index_, [&] { write_report(*report, results, std::move(reported_.games)); });
  }

  /// Throws std::runtime_error if anything could not be written.
  void say_how_it_went() const {
    if (!failures_.empty()) throw std::runtime_error(join_with(failures_, " "));
    if (report) {
      std::cout << fmt::format("\nThe report is in {}\n", printable(index_->path().string()));
    }
  }

 private:
  /// Writes, if the file was asked for and has not failed before.
  void attempt(std::optional<OutputFile>& file, const std::function<void()>& write) try {
    if (file) write();
  } catch (const std::runtime_error& failure) {
    failures_.emplace_back(failure.what());
    file.reset();
  }

  std::optional<OutputFile> index_;
  std::optional<OutputFile> csv_;
  std::optional<OutputFile> record_;
  ReportedGames reported_;
  std::vector<std::string> failures_;
};

/// Marks against an opponent that is missing or broken would be worthless.
void check_opponents(const Tournament& tournament, std::size_t expected) {
  if (tournament.opponent_count() < expected) {
    throw std::runtime_error("An opponent is left out, so nobody is marked.");
  }
  for (const Bot& bot : tournament.bots) {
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
  const std::string bots = count_of(std::ssize(tournament.bots) - std::ssize(opponents), "bot");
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
    const std::string filled(done * width / total, '#');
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

// The check.

/// Whether the words are bots, rather than a program and its arguments.
bool are_paths_of_bots(const CommandLine::Words& words) {
  const auto holds_bots = [](const std::string& word) {
    return is_a_source(word) || is_a_folder(word);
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

struct CheckedBot {
  int games = 0;
  std::optional<PlayedGame> forfeited;
  std::optional<std::string> first_mistake;  ///< With its position and a better move.
  std::chrono::microseconds slowest{};       ///< Of its moves, other than a game's first.

  std::string verdict(const Bot& bot, const std::string& name) const {
    const std::string file = bot.hand_in ? " File: " + bot.hand_in->file_name() : "";
    if (!forfeited) {
      return fmt::format("{} works: every move in {} was legal and in time.{}\n", name,
                         count_of(games, "game"), file);
    }
    std::string text = forfeited->forfeit->explanation(name, forfeited->positions().back());
    return text.insert(text.find('\n'), file);
  }
};

/// Plays the bot from both sides against random moves, which reach more positions than good ones
/// do, until it forfeits or the time is up. Gives nothing if it was stopped.
std::optional<CheckedBot> check_bot(const Bot& bot, const ArenaOptions& options,
                                    std::chrono::seconds time, const std::stop_token& stop) {
  constexpr int least_games = 4;
  constexpr int most_games = 200;
  constexpr int games_after_a_mistake = 20;  // A forfeit matters more, and may come late.
  const auto deadline = std::chrono::steady_clock::now() + time;
  std::mt19937_64 seeds(options.thinking.seed);
  CheckedBot checked;
  while (!checked.forfeited &&
         checked.games < (checked.first_mistake ? games_after_a_mistake : most_games) &&
         (checked.games < least_games || std::chrono::steady_clock::now() < deadline)) {
    const Mark side = checked.games++ % 2 == 0 ? Mark::X : Mark::O;
    const auto game = play_trial(bot, side, options.conditions(), seeds(), stop);
    if (!game) return std::nullopt;
    if (game->forfeit) checked.forfeited = game;
    for (const Turn& turn : game->turns[side] | std::views::drop(1)) {
      checked.slowest = std::max(checked.slowest, turn.time.value_or(checked.slowest));
    }
    const auto mistake = std::ranges::find(game->mistakes, side, &engine::Mistake::mover);
    if (checked.first_mistake || mistake == game->mistakes.end()) continue;
    checked.first_mistake = fmt::format(
        "It goes wrong here, as {}:\n\n{}\nIt played {}, which throws away a {}. A right move is "
        "{}.\n",
        name_of(side), render(game->positions()[mistake->move], Style::grid),
        row_and_column(mistake->played), *mistake->thrown_away(), row_and_column(mistake->better));
  }
  return checked;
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
    if (checked.forfeited) failed.push_back(bot.name);
    if (!is_alone) std::cout << (checked.forfeited ? "FAIL  " : "ok    ");
    std::cout << checked.verdict(bot, is_alone ? "Your bot" : bot.name) << std::flush;
    if (!is_alone || checked.forfeited) return;
    std::cout << fmt::format(
        "Once started, it took at most {:.1f} ms of the {} that a move may take.\n",
        std::chrono::duration<double, std::milli>(checked.slowest).count(),
        options.conditions().move_time.count());
    if (variant.is_classic()) {
      std::cout << checked.first_mistake.value_or("It made no mistake in them.\n");
    }
  };
  const bool is_done = run_until_interrupted([&](const std::stop_token& stop) {
    in_parallel(bots.size(), usable_cores(), stop, [&](std::size_t index) -> FollowUp {
      const auto checked = check_bot(bots[index], options, time, stop);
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

void command::arena(CommandLine& line) {
  ArenaOptions options;
  Tournament tournament{.jobs = usable_cores()};
  ResultFiles files;
  CommandLine::Words opponents;
  options.declare(line, "A file, a class's folder, a level, or NAME=COMMAND");
  line.words("--against", "BOTS", "Mark each bot against these alone, such as random,best",
             opponents);
  line.number("--games", "N", "Games for each pair (default: 2)", tournament.games_per_pair, 1,
              1'000'000);
  line.number("--jobs", "N", "Games at a time (default: one for each usable core)", tournament.jobs,
              1U, 256U);
  line.path("--report", "DIR", "Write index.html and a page for each bot here", files.report);
  line.path("--csv", "FILE", "Write the standings here, replacing the file", files.csv);
  line.path("--record", "FILE",
            "Write every game here for \"ttt replay --file\", replacing the file", files.record);
  line.read();

  Roster roster = read_roster(options.words, options.mains, opponents, options.provisions.shared);
  tournament.bots = roster.bots;
  const std::size_t opponent_count = tournament.opponent_count();
  const std::string too_few = opponent_count > 0 ? "There is no bot there to mark."
                                                 : "A tournament needs two bots or more.";
  if (tournament.game_count() == 0) refuse_too_few_bots(too_few, roster);
  if (files.report && tournament.game_count() > max_games_in_a_report) {
    throw std::invalid_argument(
        fmt::format("A report holds at most {} games, and these would be {}; give fewer --games.",
                    max_games_in_a_report, tournament.game_count()));
  }
  files.open();

  get_bots_ready(roster, options, tournament.jobs);
  tournament.bots = roster.bots;
  check_opponents(tournament, opponent_count);
  if (tournament.game_count() == 0) {
    fail_if_bots_were_left_out(roster);
    refuse_too_few_bots(too_few, roster);
  }
  files.say_what_is_replaced();
  tournament.conditions = options.conditions();
  tournament.seed = options.thinking.seed;

  const Results results = play_tournament(tournament, files);
  files.finish(results);  // First, so that a power cut loses nothing that was shown.
  print_results(results, files.report.has_value());
  files.say_how_it_went();
  if (results.games_played() < tournament.game_count()) {
    throw std::runtime_error(fmt::format("Interrupted: these results are of {} of the {} games.",
                                         results.games_played(), tournament.game_count()));
  }
  fail_if_bots_were_left_out(roster);
}

void command::check(CommandLine& line) {
  ArenaOptions options;
  options.declare(line, "Files or folders, or one command (in quotes if it has options)");
  line.read();

  Roster roster = roster_to_check(options);
  if (roster.bots.empty()) refuse_too_few_bots("There is no bot there to check.", roster);
  const bool is_alone =
      options.words.size() == 1 ? !is_a_folder(options.words.front()) : !roster.has_hand_ins();

  get_bots_ready(roster, options, usable_cores());
  if (!roster.bots.empty()) check_bots(roster.bots, is_alone, options);
  fail_if_bots_were_left_out(roster);
  if (roster.bots.empty()) refuse_too_few_bots("There is no bot there to check.", roster);
}

}  // namespace ttt::client
