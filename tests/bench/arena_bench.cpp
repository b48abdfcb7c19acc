#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <csignal>
#include <cstdlib>

#include "client/arena/report.hpp"
#include "client/arena/roster.hpp"
#include "common/text/sentences.hpp"
#include "tests/support/archives.hpp"
#include "tests/support/class_folder.hpp"

namespace ttt::bench {
namespace {

/// Thirty copies of the example Python bot, two games a pair, two at a time.
void arena_thirty_bots(benchmark::State& state) {
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  client::Tournament tournament{.games_per_pair = 2, .jobs = 2};
  client::Roster roster;
  for (int bot = 0; bot < 30; ++bot) {
    roster.bots.push_back({.name = std::to_string(bot), .typed = "/usr/bin/python3 bot.py"});
  }
  const auto before = std::filesystem::current_path();
  std::filesystem::current_path(TTT_SOURCE_DIR "/docs/examples");
  roster.prepare({}, {}, 2, {});
  std::filesystem::current_path(before);
  tournament.bots = roster.bots;
  for ([[maybe_unused]] auto _ : state) {
    tournament.run(
        [&](const client::PlayedGame& game) {
          state.counters["games"] += 1;
          state.counters["forfeits"] += game.forfeit ? 1 : 0;
        },
        {});
  }
}
BENCHMARK(arena_thirty_bots)->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);

/// A folder of a hundred copies of that bot against three levels, 20 games each, with the report.
void arena_marking(benchmark::State& state) {
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  // A version manager's python3 may take ten times as long to start as the system's.
  ::setenv("PATH", "/usr/bin:/bin", 1);  // NOLINT(concurrency-mt-unsafe): no thread runs yet.
  const test::ClassFolder hand_ins;
  const test::TempFolder report;
  for (int bot = 0; bot < 100; ++bot) {
    hand_ins.add(std::to_string(bot) + "/bot.py",
                 test::read_file(TTT_SOURCE_DIR "/docs/examples/bot.py"));
  }
  for ([[maybe_unused]] auto _ : state) {
    client::Roster roster = client::read_roster({hand_ins.path()}, {}, {"random,careful,best"});
    roster.prepare({}, {}, 2, {});
    const client::Tournament tournament{.bots = roster.bots, .games_per_pair = 20, .jobs = 2};
    client::ReportedGames reported;
    const client::Results results = tournament.run(
        [&](const client::PlayedGame& game) {
          state.counters["games"] += 1;
          state.counters["forfeits"] += game.forfeit ? 1 : 0;
          reported.add(game);
        },
        {});
    client::write_report(report.path(), results, std::move(reported.games));
  }
}
BENCHMARK(arena_marking)->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);

/// The whole command: Moodle's zip, in which each student has a zip of that bot, to the gradebook.
void arena_export(benchmark::State& state) {
  ::setenv("PATH", "/usr/bin:/bin", 1);  // NOLINT(concurrency-mt-unsafe): no thread runs yet.
  const test::ClassFolder folder;
  const std::string own_zip =
      test::zip_of({{"my bot/bot.py", test::read_file(TTT_SOURCE_DIR "/docs/examples/bot.py")}});
  test::ArchiveEntries hand_ins;
  std::string grades = "Identifier,Full name,Bot\n";
  for (int id = 0; id < state.range(0); ++id) {
    hand_ins.push_back({fmt::format("Student {0}_{0}_assignsubmission_file/bot.zip", id), own_zip});
    grades += fmt::format("Participant {0},Student {0},\n", id);
  }
  folder.add("export.zip", test::zip_of(hand_ins));
  folder.add("grades.csv", grades);
  const std::string command = fmt::format(
      "cd {} && {} arena export.zip --against random,careful --gradebook grades.csv --column Bot "
      "--out-of 10 --report out >/dev/null",
      shell_word(folder.path().string()), shell_word(TTT_BIN_DIR "/ttt"));
  for ([[maybe_unused]] auto _ : state) {
    // NOLINTNEXTLINE(bugprone-command-processor, cert-env33-c): it is timed as a teacher types it.
    if (std::system(command.c_str()) != 0) state.SkipWithError("the arena failed");
  }
}
BENCHMARK(arena_export)->Arg(40)->Arg(400)->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);

/// Writing the report of a hundred bots' 9,900 games, which are played beforehand.
void arena_report(benchmark::State& state, std::string_view variant) {
  client::Tournament tournament{.conditions = {.variant = find_variant(variant)}, .jobs = 2};
  for (int bot = 0; bot < 100; ++bot) {
    tournament.bots.push_back({.name = std::to_string(bot), .level = engine::Level::random});
  }
  const test::TempFolder folder;
  std::vector<client::PlayedGame> games;
  const client::Results results =
      tournament.run([&](const client::PlayedGame& game) { games.push_back(game); }, {});
  for ([[maybe_unused]] auto _ : state) client::write_report(folder.path(), results, games);
  state.counters["index_bytes"] = static_cast<double>(file_size(folder / "index.html"));
}
BENCHMARK_CAPTURE(arena_report, classic, "classic")
    ->Iterations(1)
    ->UseRealTime()
    ->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(arena_report, ultimate, "ultimate")
    ->Iterations(1)
    ->UseRealTime()
    ->Unit(benchmark::kSecond);

}  // namespace
}  // namespace ttt::bench
