// A database with a million games among ten thousand names: its upgrade and its slowest questions.
// And what each game costs to store.
#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <chrono>
#include <random>
#include <utility>

#include "server/store/database.hpp"
#include "server/store/store.hpp"
#include "tests/support/temp_folder.hpp"

namespace ttt::bench {
namespace {

constexpr int names_in_club = 10'000;

std::string member(std::int64_t number) { return fmt::format("Player {}", number); }

/// Players 0 and 1 meet in a tenth of the games. The rest pair any two names, which makes nearly
/// as many rivalries as games.
void make_format_1(const std::filesystem::path& path, std::int64_t games) {
  test::write_file(path, test::read_file(TTT_SOURCE_DIR "/tests/server/store/version-1.db"));
  SQLite::Database database(path.string(), SQLite::OPEN_READWRITE);
  SQLite::Transaction transaction(database);
  SQLite::Statement add(database,
                        "INSERT INTO games VALUES (NULL, 'classic', ?, ?, 'X', 'TL,CL,TC,CC', ?, "
                        "'resign', '', 1700000000)");
  std::mt19937 random(1);
  std::uniform_int_distribution<int> anyone(0, names_in_club - 1);
  for (std::int64_t game = 0; game < games; ++game) {
    const bool rivals = game % 10 == 0;
    const std::string x = member(rivals ? game / 10 % 2 : anyone(random));
    const std::string o = member(rivals ? 1 - game / 10 % 2 : anyone(random));
    server::sql::run(add, x, o, random() % 2 == 0 ? Mark::X : Mark::O);
  }
  transaction.commit();
}

double milliseconds_for(const auto& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

/// The time of the slowest of a hundred different questions, each asked once.
double slowest_ms(server::Store& store, const auto& question) {
  double slowest = 0;
  for (std::int64_t percent = 0; percent < 100; ++percent) {
    const auto query = question(percent);
    slowest =
        std::max(slowest, milliseconds_for([&] { benchmark::DoNotOptimize(store.answer(query)); }));
  }
  return slowest;
}

void store_with_scores(benchmark::State& state) {
  spdlog::set_level(spdlog::level::off);
  const std::int64_t games = state.range(0);
  const test::TempFolder folder;
  const std::filesystem::path path = folder / "server.db";
  make_format_1(path, games);
  for ([[maybe_unused]] auto _ : state) {
    state.counters["upgrade_s"] = milliseconds_for([&] { const server::Store store(path); }) / 1000;
  }
  state.counters["file_mib"] = static_cast<double>(file_size(path)) / (1024 * 1024);

  server::Store store(path);
  state.counters["standings_ms"] = slowest_ms(store, [](std::int64_t percent) {
    return protocol::ListStandings{.skip = names_in_club * (99 - percent) / 100};
  });
  state.counters["rivalry_ms"] = slowest_ms(store, [](std::int64_t percent) {
    return protocol::AskRivalry{.name = member(percent * percent), .against = member(1)};
  });
  state.counters["history_ms"] = slowest_ms(store, [](std::int64_t percent) {
    return protocol::ListGames{.player = member(names_in_club * percent / 100)};
  });
  state.counters["busiest_history_ms"] = slowest_ms(store, [&](std::int64_t percent) {
    return protocol::ListGames{.before = games * (percent + 1) / 100, .player = member(0)};
  });
}
BENCHMARK(store_with_scores)->Arg(1'000'000)->Iterations(1)->Unit(benchmark::kSecond);

/// Storing a finished game, among this many names and five games to a commit.
void store_finished_game(benchmark::State& state) {
  const test::TempFolder folder;
  server::Store store(folder / "server.db");
  std::vector<server::Change> games;
  std::int64_t seated = 0;
  const auto next_name = [&] { return member(seated++ % state.range(0)); };
  for ([[maybe_unused]] auto _ : state) {
    games.emplace_back(protocol::GameRecord{.variant = "classic",
                                            .players = {.x = next_name(), .o = next_name()},
                                            .moves = {"TL", "CL", "TC", "CC"},
                                            .result = Result::of(Mark::X, reason::resign)});
    if (games.size() < 5) continue;
    if (!store.commit(std::exchange(games, {}))) state.SkipWithError("The database was locked.");
  }
}
BENCHMARK(store_finished_game)->Arg(1)->Arg(200);

}  // namespace
}  // namespace ttt::bench
