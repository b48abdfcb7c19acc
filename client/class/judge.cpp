#include "client/class/judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <random>
#include <ranges>
#include <thread>
#include <utility>

#include "client/arena/archive.hpp"
#include "client/arena/check.hpp"
#include "client/arena/roster.hpp"
#include "client/class/error_places.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

namespace fs = std::filesystem;
namespace work = protocol::work;

/// Shorter than `ttt check` takes, since a whole class may be waiting. The ladder plays on.
constexpr std::chrono::milliseconds time_to_check{1500};
/// An archive may hold dozens of files that each take seconds to try.
constexpr std::chrono::seconds time_to_build{90};
constexpr ArchiveLimits limits_of_an_upload{.mebibytes = 16, .entries = 2000};
constexpr std::uintmax_t most_kept_bytes = std::uintmax_t{256} * 1024 * 1024;

constexpr std::size_t games_in_a_verdict = 8;
constexpr std::size_t games_reviewed_in_a_verdict = 2;  ///< Where that takes a search.
constexpr engine::Effort effort_for_a_verdict{.positions = 15'000, .second_look = 100'000};
constexpr std::size_t note_bytes_in_a_verdicts_game = 16'000;
constexpr std::size_t note_bytes_in_a_ladder_game = 4000;

/// An upload holds no bot that can be tried. `what()` says why, to its author.
struct NoBot : std::runtime_error {
  NoBot(std::string label, const std::string& why) : runtime_error(why), fault(std::move(label)) {}
  std::string fault;
};

/// A stop that comes with another, or else after a time.
class TimedStop {
 public:
  TimedStop(const std::stop_token& outer, std::chrono::seconds time)
      : follow_(outer, [this] { source_.request_stop(); }),
        timer_([this, time](const std::stop_token& done) {
          std::mutex mutex;
          std::unique_lock lock(mutex);
          std::condition_variable_any().wait_for(lock, done, time, [] { return false; });
          source_.request_stop();
        }) {}

  std::stop_token token() const { return source_.get_token(); }

 private:
  std::stop_source source_;
  std::stop_callback<std::function<void()>> follow_;
  std::jthread timer_;
};

Conditions conditions_of(const work::Rules& rules) {
  return {.variant = find_variant(rules.variant),
          .move_time = std::chrono::milliseconds(rules.move_ms)};
}

void unpack_upload(const fs::path& archive, const fs::path& folder) try {
  Unpacker(limits_of_an_upload).unpack(archive, folder);
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file() && is_an_archive(entry.path())) {
      throw ArchiveError("holds another archive, " + entry.path().filename().string());
    }
  }
} catch (const ArchiveError& error) {
  throw NoBot("cannot be unpacked",
              fmt::format("{} {}.", archive.filename().string(), error.what()));
}

work::Game game_of(const PlayedGame& played, ByMark<work::BotId> bots, std::size_t note_bytes) {
  const Result& result = played.record.result;
  work::Game game{
      .bots = bots, .moves = join_with(played.record.moves, ","), .winner = result.winner};
  if (!result.line.empty()) game.line = join_with(result.line, ",");
  if (const auto& forfeit = played.forfeit) {
    game.forfeit = {.fault = std::string(forfeit->fault.label),
                    .compiled = !forfeit->is_before_play(),
                    .cause = forfeit->what(),
                    .advice = forfeit->advice(),
                    .errors = forfeit->errors};
  }
  for (const engine::Mistake& mistake : played.mistakes) {
    game.mistakes.push_back(
        {static_cast<int>(mistake.move), played.variant().name_of(mistake.better)});
  }
  for (const Mark mark : both_marks) {
    std::size_t written = 0;
    for (const Turn& turn : played.turns[mark]) {
      work::Turn& kept = game.turns[mark].emplace_back();
      if (turn.time) kept.microseconds = turn.time->count();
      if (turn.notes.empty()) continue;
      written += turn.notes.size();
      if (written <= note_bytes) kept.notes = printable_output(turn.notes);
      kept.is_cut = turn.is_cut || !kept.notes;
    }
  }
  return game;
}

/// The games that teach most: a forfeit, then losses, then those with a mistake of the bot's.
std::vector<work::Game> games_to_show(std::vector<PlayedGame> games, work::BotId bot,
                                      const std::stop_token& stop) {
  const auto side_in = [](const PlayedGame& game) {
    return game.turns.x.empty() && !game.turns.o.empty() ? Mark::O : Mark::X;
  };
  const auto keep_own_mistakes = [&](PlayedGame& game) {
    std::erase_if(game.mistakes, [&](const auto& one) { return one.mover != side_in(game); });
  };
  std::ranges::for_each(games, keep_own_mistakes);
  std::multimap<std::tuple<bool, bool, bool>, PlayedGame*> by_interest;
  for (PlayedGame& game : games) {
    const bool is_lost = game.record.result.winner == opponent(side_in(game));
    by_interest.emplace(std::tuple(!game.forfeit, !is_lost, game.mistakes.empty()), &game);
  }
  std::vector<work::Game> shown;
  for (PlayedGame* game : by_interest | std::views::values | std::views::take(games_in_a_verdict)) {
    if (!game->variant().is_classic() && shown.size() < games_reviewed_in_a_verdict) {
      const auto review = engine::survey(game->positions(), effort_for_a_verdict, stop);
      if (review) game->mistakes = review->mistakes;
      keep_own_mistakes(*game);
    }
    ByMark<work::BotId> bots;
    bots[side_in(*game)] = bot;
    bots[opponent(side_in(*game))] = work::id_of(engine::Level::random);
    shown.push_back(game_of(*game, bots, note_bytes_in_a_verdicts_game));
  }
  return shown;
}

}  // namespace

/// A bot that is ready to play, and the folder that it was unpacked into, if it was.
struct Judge::Built {
  ~Built() {
    std::error_code ignored;
    if (!unpacked.empty()) fs::remove_all(unpacked, ignored);
  }

  /// Roughly what it takes, in memory and on the disk.
  std::uintmax_t bytes() const {
    std::uintmax_t all = 100'000;
    for (const auto& entry : unpacked.empty() ? fs::recursive_directory_iterator()
                                              : fs::recursive_directory_iterator(unpacked)) {
      all += entry.is_regular_file() ? entry.file_size() : 0;
    }
    if (!bot.command) return all;
    for (const auto& [name, copy] : bot.command->files.copies) {
      all += copy.text ? copy.text->size() : 0;
    }
    return all;
  }

  Bot bot;
  fs::path unpacked;
};

Judge::Judge(fs::path class_folder, Provisions provisions)
    : folder_(std::move(class_folder)), provisions_(std::move(provisions)) {
  remove_all(scratch_folder());
  make_private_folder(scratch_folder());
}

std::optional<work::Verdict> Judge::carry_out(const work::Check& task,
                                              const std::stop_token& stop) {
  const Conditions conditions = conditions_of(task.rules);
  work::Verdict verdict{.bot = task.bot.id, .rules = task.rules};
  try {
    const auto built = build(task.bot, conditions, stop);
    const Bot& bot = built->bot;
    auto checked = check_bot(bot, conditions, std::random_device()(), time_to_check, stop);
    if (!checked) return std::nullopt;
    verdict.text = checked->verdict(bot, "Your bot") + checked->remarks(conditions);
    verdict.file = bot.hand_in->file_name();
    verdict.warnings = printable_lines(bot.warnings);
    if (const auto& forfeit = checked->games.back().forfeit) {
      const auto names = bot.hand_in->files | std::views::keys;
      verdict.fault = forfeit->fault.label;
      verdict.errors = error_places(forfeit->errors, {names.begin(), names.end()});
    } else {
      keep(task.bot.id, built);
    }
    verdict.games = games_to_show(std::move(checked->games), task.bot.id, stop);
  } catch (const NoBot& refusal) {
    verdict.fault = refusal.fault;
    verdict.text = printable(refusal.what()) + '\n';
  }
  return stop.stop_requested() ? std::nullopt : std::optional(verdict);
}

std::optional<work::Game> Judge::carry_out(const work::Play& task, const std::stop_token& stop) {
  const Conditions conditions = conditions_of(task.rules);
  const auto x = player_for(task.bots.x, conditions, stop);
  const auto o = player_for(task.bots.o, conditions, stop);
  const Tournament one_game{.bots = {x->bot, o->bot},
                            .conditions = conditions,
                            .games_per_pair = 1,
                            .seed = std::random_device()()};
  std::optional<work::Game> game;
  const auto observe = [&](const PlayedGame& played) {
    game = game_of(played, {task.bots.x.id, task.bots.o.id}, note_bytes_in_a_ladder_game);
  };
  one_game.run(observe, stop);
  return stop.stop_requested() ? std::nullopt : game;
}

std::shared_ptr<const Judge::Built> Judge::build(const work::Entry& entry,
                                                 const Conditions& conditions,
                                                 const std::stop_token& stop) const try {
  const auto built = std::make_shared<Built>();
  fs::path folder = folder_ / entry.folder;
  const FilePaths files = entries_of(folder);
  if (files.empty()) throw std::runtime_error("its file is gone");
  const fs::path& file = files.front();
  if (is_an_archive(file)) {
    built->unpacked = scratch_folder() / random_token();
    make_folder(built->unpacked);
    folder = built->unpacked / folder.filename();
    unpack_upload(file, folder);
  }
  Roster roster = read_own_bot(folder);
  const TimedStop in_time(stop, time_to_build);
  roster.prepare(provisions_, conditions, 1, in_time.token());
  if (in_time.token().stop_requested()) {
    throw NoBot("took too long to build",
                fmt::format("Your bot was not built and started in {} seconds. Send fewer files, "
                            "and call the one that plays bot or main.",
                            time_to_build.count()));
  }
  if (!roster.left_out.empty()) {
    const std::string& tool = roster.left_out.begin()->first;
    throw NoBot("needs a program that is not installed",
                fmt::format("Your bot needs {}, which the teacher's machine does not have.", tool));
  }
  if (roster.bots.empty()) {
    const std::string none = fmt::format("There is no bot in {}.", file.filename().string());
    throw NoBot("holds no bot",
                (roster.unmarked.empty() ? none : *roster.unmarked.front().why_unmarked) +
                    " Send a source file (.py, .java, .cpp, .c, .js or .sh), or a zip of them.");
  }
  built->bot = roster.bots.front();
  return built;
} catch (const NoBot&) {
  throw;
} catch (const std::runtime_error& error) {
  throw NoBot(std::string(fault::machine.label),
              fmt::format("Your bot could not be run, through no fault of its own ({}). Try again, "
                          "or tell the teacher.",
                          error.what()));
}

/// A hand-in that can no longer be built forfeits, as it would in an arena.
std::shared_ptr<const Judge::Built> Judge::player_for(const work::Entry& entry,
                                                      const Conditions& conditions,
                                                      const std::stop_token& stop) {
  if (const std::scoped_lock lock(mutex_); kept_.contains(entry.id)) return kept_.at(entry.id);
  const auto stand_in = std::make_shared<Built>();
  stand_in->bot.level = work::level_of(entry.id);
  if (stand_in->bot.level) return stand_in;
  try {
    auto built = build(entry, conditions, stop);
    keep(entry.id, built);
    return built;
  } catch (const NoBot& refusal) {
    stand_in->bot.compile_error = Forfeit(fault::not_started, "could not be built", refusal.what());
    return stand_in;
  }
}

/// When they take too much, all are forgotten. Those that are still handed in get built again.
void Judge::keep(work::BotId id, const std::shared_ptr<const Built>& built) {
  const std::uintmax_t bytes = built->bytes();
  const std::scoped_lock lock(mutex_);
  if (kept_bytes_ + bytes > most_kept_bytes) {
    kept_.clear();
    kept_bytes_ = 0;
  }
  kept_[id] = built;
  kept_bytes_ += bytes;
}

fs::path Judge::scratch_folder() const { return folder_ / work::own_folder / "unpacked"; }

}  // namespace ttt::client
