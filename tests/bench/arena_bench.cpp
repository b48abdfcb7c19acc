#include <benchmark/benchmark.h>

#include <csignal>

#include "client/arena/tournament.hpp"
#include "common/text/sentences.hpp"

namespace ttt::bench {
namespace {

/// Thirty copies of the example Python bot, two games a pair, two at a time.
void arena_thirty_bots(benchmark::State& state) {
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  client::Tournament tournament{.games_per_pair = 2, .jobs = 2};
  for (int bot = 0; bot < 30; ++bot) {
    tournament.entrants.push_back(
        {.name = std::to_string(bot),
         .brain = "/usr/bin/python3 " + shell_word(TTT_SOURCE_DIR "/docs/examples/bot.py")});
  }
  for ([[maybe_unused]] auto _ : state) {
    tournament.run(
        [&](const auto& /*pairing*/, const client::Bout& bout) {
          state.counters["games"] += 1;
          state.counters["forfeits"] += bout.forfeit_report.empty() ? 0 : 1;
        },
        {});
  }
}
BENCHMARK(arena_thirty_bots)->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);

}  // namespace
}  // namespace ttt::bench
