// The parts of one move, each by itself.
#include <benchmark/benchmark.h>
#include <spdlog/spdlog.h>

#include "common/protocol/codec.hpp"
#include "server/core/hub.hpp"
#include "server/store/store.hpp"
#include "tests/bench/load.hpp"
#include "tests/support/temp_folder.hpp"

namespace ttt::bench {
namespace {

Match match_after_four_moves() {
  Match match;
  for (std::size_t ply = 0; ply < 4; ++ply) match.play(match.turn(), drawn_game[ply]);
  return match;
}

void move_decode(benchmark::State& state) {
  for ([[maybe_unused]] auto _ : state) {
    benchmark::DoNotOptimize(protocol::decode_request(R"({"type":"move","square":"CC"})"));
  }
}
BENCHMARK(move_decode);

void move_encode(benchmark::State& state) {
  const Match match = match_after_four_moves();
  for ([[maybe_unused]] auto _ : state) {
    benchmark::DoNotOptimize(protocol::encode_response(protocol::state_of(match)));
  }
}
BENCHMARK(move_encode);

/// From a request to its effects, with this many matches taking turns. Two in 11 are a rematch's.
void move_in_core(benchmark::State& state) {
  spdlog::set_level(spdlog::level::off);
  const auto matches = static_cast<std::size_t>(state.range(0));
  server::Hub hub({}, "id", random_token);
  for (std::size_t player = 0; player < 2 * matches; ++player) {
    hub.connect(player, "127.0.0.1", {});
    hub.receive(player, protocol::Hello{}, {});
    hub.receive(player, protocol::Join{}, {});
  }
  std::vector<protocol::Request> script;
  script.reserve(drawn_game.size() + 2);
  for (const char* square : drawn_game) script.emplace_back(protocol::Play{.move = square});
  script.resize(script.size() + 2, protocol::Again{true});

  std::size_t sent = 0;
  for ([[maybe_unused]] auto _ : state) {
    const std::size_t step = sent / matches % script.size();
    benchmark::DoNotOptimize(hub.receive(2 * (sent++ % matches) + step % 2, script[step], {}));
  }
}
BENCHMARK(move_in_core)->Arg(100)->Arg(1000)->Arg(9000);

/// Storing a move, with this many matches and this many moves to a commit.
void move_in_store(benchmark::State& state) {
  const test::TempFolder folder;
  server::Store store(folder / "server.db");
  const auto commit = [&](std::vector<server::Change>& changes) {
    if (!store.commit(changes)) state.SkipWithError("the database is locked");
    changes.clear();
  };
  std::vector<server::Change> changes;
  changes.reserve(static_cast<std::size_t>(state.range(0)));
  for (server::RoomId id = 0; id < state.range(0); ++id) {
    changes.emplace_back(server::MatchSetup{.id = id});
  }
  commit(changes);
  const Progress progress = match_after_four_moves().progress();
  std::int64_t stored = 0;
  for ([[maybe_unused]] auto _ : state) {
    changes.emplace_back(
        server::MatchProgress{.id = stored % state.range(0), .progress = progress});
    if (++stored % state.range(1) == 0) commit(changes);
  }
}
BENCHMARK(move_in_store)->Args({1, 1})->Args({100, 50})->Args({1000, 50})->Args({9000, 50});

}  // namespace
}  // namespace ttt::bench
