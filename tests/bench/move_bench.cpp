// The parts of one move, each by itself.
#include <benchmark/benchmark.h>
#include <fmt/core.h>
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
    benchmark::DoNotOptimize(protocol::encode_state(protocol::state_of(match)));
  }
}
BENCHMARK(move_encode);

/// From a line to its effects, with this many matches taking turns. One line in 5.5 is a rematch's.
void move_in_core(benchmark::State& state) {
  spdlog::set_level(spdlog::level::off);
  const auto matches = static_cast<std::size_t>(state.range(0));
  server::Hub hub({}, "id", random_token);
  for (std::size_t player = 0; player < 2 * matches; ++player) {
    hub.connect(player, std::nullopt, {});
    hub.receive(player, {R"({"type":"hello"})"}, {});
    hub.receive(player, {R"({"type":"join"})"}, {});
  }
  std::vector<protocol::LineFramer::Line> script;
  script.reserve(drawn_game.size() + 2);
  for (const char* square : drawn_game) {
    script.push_back({protocol::encode_request(protocol::Play{.move = square})});
  }
  script.resize(script.size() + 2, {protocol::encode_request(protocol::Again{true})});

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
  for (server::RoomId id = 0; id < state.range(0); ++id) store.apply(server::MatchSetup{.id = id});
  server::Change change = server::MatchProgress{.progress = match_after_four_moves().progress()};
  std::int64_t stored = 0;
  for ([[maybe_unused]] auto _ : state) {
    std::get<server::MatchProgress>(change).id = stored % state.range(0);
    store.apply(change);
    if (++stored % state.range(1) == 0) store.commit();
  }
}
BENCHMARK(move_in_store)->Args({1, 1})->Args({100, 50})->Args({1000, 50})->Args({9000, 50});

}  // namespace
}  // namespace ttt::bench
