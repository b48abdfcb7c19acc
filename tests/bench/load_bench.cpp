// The real server under load. Each benchmark's figures are its counters, not its time.
#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <optional>
#include <random>
#include <thread>

#include "common/protocol/codec.hpp"
#include "server/store/store.hpp"
#include "tests/bench/load.hpp"
#include "tests/bench/server_process.hpp"
#include "tests/support/temp_folder.hpp"

namespace ttt::bench {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Microseconds = std::chrono::duration<double, std::micro>;

void moves_over(Wire wire, benchmark::State& state) {
  const test::TempFolder folder;
  const ServerProcess server(folder / "server.db");
  Load load(server.port(), static_cast<std::size_t>(state.range(0)), wire);
  load.play_for(3s);
  for ([[maybe_unused]] auto _ : state) {
    const auto before = server.cpu();
    const auto round_trips = load.play_for(6s);
    const auto used = server.cpu() - before;
    const auto moves = static_cast<double>(round_trips.size());
    state.counters["moves_per_cpu_s"] = moves / used.total();
    state.counters["user_us"] = 1e6 * used.user / moves;
    state.counters["kernel_us"] = 1e6 * used.kernel / moves;
    state.counters["p50_us"] = percentile_us(round_trips, 50);
    state.counters["p99_us"] = percentile_us(round_trips, 99);
  }
}

void server_moves(benchmark::State& state) { moves_over(Wire::lines, state); }
BENCHMARK(server_moves)
    ->Arg(1)
    ->Arg(100)
    ->Arg(1000)
    ->Arg(9000)
    ->Iterations(1)
    ->Unit(benchmark::kSecond);

void websocket_moves(benchmark::State& state) { moves_over(Wire::websocket, state); }
BENCHMARK(websocket_moves)->Arg(1)->Arg(100)->Iterations(1)->Unit(benchmark::kSecond);

/// A thousand matches that each move about every two seconds, where a sync takes 10 ms.
void server_on_slow_disk(benchmark::State& state) {
  const test::TempFolder folder;
  const ServerProcess server(folder / "server.db", TTT_SLOW_DISK);
  Load load(server.port(), 1000);
  for ([[maybe_unused]] auto _ : state) {
    const auto round_trips = load.play_at_pace(30s, 2s);
    state.counters["moves"] = static_cast<double>(round_trips.size());
    state.counters["least_ms"] = percentile_us(round_trips, 0) / 1000;
    state.counters["p50_ms"] = percentile_us(round_trips, 50) / 1000;
    state.counters["p99_ms"] = percentile_us(round_trips, 99) / 1000;
  }
}
BENCHMARK(server_on_slow_disk)->Iterations(1)->Unit(benchmark::kSecond);

void websocket_memory(benchmark::State& state) {
  constexpr std::size_t players = 2000;
  const test::TempFolder folder;
  const ServerProcess server(folder / "server.db");
  const double idle_kib = server.resident_kib();
  for ([[maybe_unused]] auto _ : state) {
    Load load(server.port(), players / 2, Wire::websocket);
    state.counters["kib_per_player_seated"] = (server.resident_kib() - idle_kib) / players;
    load.play_for(3s);
    state.counters["kib_per_player_playing"] = (server.resident_kib() - idle_kib) / players;
  }
}
BENCHMARK(websocket_memory)->Iterations(1)->Unit(benchmark::kSecond);

void server_at_rest(benchmark::State& state) {
  constexpr std::size_t players = 18'000;
  const test::TempFolder folder;
  const ServerProcess server(folder / "server.db");
  const double idle_kib = server.resident_kib();
  Load load(server.port(), players / 2);
  const auto cpu_percent = [&](auto activity) {
    const auto start = Clock::now();
    const auto before = server.cpu();
    activity();
    return 100 * (server.cpu() - before).total() /
           std::chrono::duration<double>(Clock::now() - start).count();
  };
  for ([[maybe_unused]] auto _ : state) {
    state.counters["idle_mib"] = idle_kib / 1024;
    state.counters["kib_per_player"] = (server.resident_kib() - idle_kib) / players;
    state.counters["cpu_percent"] = cpu_percent([] { std::this_thread::sleep_for(10s); });
    state.counters["cpu_percent_with_heartbeats"] = cpu_percent([&] { load.ping_over(5s); });
  }
}
BENCHMARK(server_at_rest)->Iterations(1)->Unit(benchmark::kSecond);

void server_with_history(benchmark::State& state) {
  const test::TempFolder folder;
  {
    server::Store store(folder / "server.db");
    const protocol::GameRecord game{.variant = "classic",
                                    .players = {.x = "Ada", .o = "Lin"},
                                    .moves = {drawn_game.begin(), drawn_game.end()},
                                    .result = Result::of(std::nullopt, reason::full)};
    const std::vector<server::Change> thousand(1000, game);
    for (std::int64_t i = 0; i < state.range(0) / 1000; ++i) {
      if (!store.commit(thousand)) state.SkipWithError("the database is locked");
    }
  }
  for ([[maybe_unused]] auto _ : state) {
    const auto start = Clock::now();
    const ServerProcess server(folder / "server.db");
    state.counters["start_ms"] = Microseconds(Clock::now() - start).count() / 1000;
    state.counters["idle_mib"] = server.resident_kib() / 1024;

    Peer peer(server.port());
    RoundTrips pages;
    for (int page = 1; page <= 100; ++page) {
      const auto asked = Clock::now();
      peer.say(
          protocol::encode_request(protocol::ListGames{.before = state.range(0) * page / 100}));
      peer.await(1);
      pages.push_back(Clock::now() - asked);
    }
    state.counters["page_us"] = percentile_us(pages, 50);
    state.counters["file_mib"] =
        static_cast<double>(std::filesystem::file_size(folder / "server.db")) / (1024 * 1024);
  }
}
BENCHMARK(server_with_history)->Arg(1000)->Arg(1'000'000)->Iterations(1)->Unit(benchmark::kSecond);

/// Each name has a key, a game and a rating. Every other greeting is of a name that is taken.
void server_with_names(benchmark::State& state) {
  const test::TempFolder folder;
  const auto name = [&](std::int64_t number) {
    return fmt::format("member-{}", number % state.range(0));
  };
  std::vector<server::Change> changes;
  for (std::int64_t i = 0; i < state.range(0); ++i) {
    changes.emplace_back(server::KeptName{name(i), server::hash_of(name(i))});
    changes.emplace_back(protocol::GameRecord{.variant = "classic",
                                              .players = {.x = name(i), .o = name(i + 1)},
                                              .moves = {drawn_game.begin(), drawn_game.end()},
                                              .result = Result::of(std::nullopt, reason::full)});
  }
  if (!server::Store(folder / "server.db").commit(changes)) state.SkipWithError("it is locked");

  RoundTrips starts;
  RoundTrips greetings;
  for ([[maybe_unused]] auto _ : state) {
    const auto start = Clock::now();
    const ServerProcess server(folder / "server.db");
    starts.push_back(Clock::now() - start);
    Peer peer(server.port());
    for (std::int64_t i = 0; i < 200; ++i) {
      const std::string asked = name(i * 499) + (i % 2 == 0 ? "" : "b");
      const auto sent = Clock::now();
      peer.say(protocol::encode_request(protocol::Rename{asked, fmt::format("{:032}", i)}));
      peer.await(1);
      greetings.push_back(Clock::now() - sent);
    }
    state.counters["mib"] = server.resident_kib() / 1024;
  }
  state.counters["start_ms"] = percentile_us(starts, 50) / 1000;
  state.counters["greeting_us"] = percentile_us(greetings, 50);
}
BENCHMARK(server_with_names)->Arg(10)->Arg(100'000)->Iterations(21)->Unit(benchmark::kMillisecond);

/// One match with a spectator, chat, a drop and a return, ended in one of several ways.
void churn(std::uint16_t port, const std::string& room, std::mt19937& random) {
  std::optional<Peer> x(port);
  Peer o(port);
  Peer fan(port);
  x->join(room);
  const std::string heard = x->await(2);
  const auto joined = protocol::decode_response(heard.substr(0, heard.find('\n')));
  o.join(room);
  o.await(2);
  fan.say(protocol::encode_request(protocol::Watch{room}));
  fan.await(2);
  o.say(protocol::encode_request(protocol::Say{"good luck"}));
  o.await(1);

  x.reset();
  o.await(1);
  x.emplace(port);
  x->say(protocol::encode_request(protocol::Resume{*std::get<protocol::Joined>(*joined).token}));
  x->await(2);
  o.await(1);
  for (std::size_t ply = 0, plies = random() % 10; ply < plies; ++ply) {
    (ply % 2 == 0 ? *x : o).move(drawn_game[ply]);
    o.await(1);
  }
  if (random() % 2 == 0) o.say(protocol::encode_request(protocol::Leave{}));
  if (random() % 10 == 0) fan.say(std::string(5000, '?'));
}

/// TTT_SOAK_SECONDS sets its length. Memory levels off once the caps on empty rooms are reached.
void server_soak(benchmark::State& state) {
  const std::chrono::seconds length(std::stoi(environment("TTT_SOAK_SECONDS").value_or("30")));
  const test::TempFolder folder;
  const ServerProcess server(folder / "server.db");
  const auto descriptors = server.open_descriptors();
  std::mt19937 random(1);
  for ([[maybe_unused]] auto _ : state) {
    std::vector<double> mib;
    std::int64_t matches = 0;
    const auto start = Clock::now();
    for (int tenth = 1; tenth <= 10; ++tenth) {
      while (Clock::now() < start + length * tenth / 10) {
        churn(server.port(), std::to_string(++matches), random);
        std::this_thread::sleep_until(start + matches * 4ms);  // Any faster would run out of ports.
      }
      mib.push_back(server.resident_kib() / 1024);
    }
    std::this_thread::sleep_for(3s);
    state.counters["matches"] = static_cast<double>(matches);
    state.counters["leaked_descriptors"] =
        static_cast<double>(server.open_descriptors() - descriptors);
    state.SetLabel(fmt::format("MiB at each tenth: {:.1f}", fmt::join(mib, " ")));
  }
}
BENCHMARK(server_soak)->Iterations(1)->Unit(benchmark::kSecond);

}  // namespace
}  // namespace ttt::bench
