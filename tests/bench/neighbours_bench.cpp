// What the server's heaviest clients cost another match. The figures are the counters.
#include <benchmark/benchmark.h>
#include <poll.h>

#include <algorithm>
#include <future>
#include <random>

#include "common/engine/strategy.hpp"
#include "common/protocol/codec.hpp"
#include "tests/bench/load.hpp"
#include "tests/bench/server_process.hpp"
#include "tests/support/temp_folder.hpp"

namespace ttt::bench {
namespace {

using namespace std::chrono_literals;
using Deadline = std::chrono::steady_clock::time_point;

bool is_before(Deadline deadline) { return std::chrono::steady_clock::now() < deadline; }

/// Times one match's moves while `neighbour` runs on another thread, and gives what that returns.
double play_beside(std::int64_t (*neighbour)(std::uint16_t, Deadline), const ServerProcess& server,
                   Load& match, std::chrono::seconds duration, benchmark::State& state) {
  state.counters["p50_alone_us"] = percentile_us(match.play_for(2s, 10ms), 50);
  auto work = std::async(std::launch::async, neighbour, server.port(),
                         std::chrono::steady_clock::now() + 1s + duration);
  match.play_for(1s, 10ms);
  const RoundTrips round_trips = match.play_for(duration, 10ms);
  state.counters["p50_us"] = percentile_us(round_trips, 50);
  state.counters["p99_us"] = percentile_us(round_trips, 99);
  state.counters["peak_mib"] = server.peak_resident_kib() / 1024;
  return static_cast<double>(work.get()) / static_cast<double>(duration.count() + 1);
}

/// Keeps a thousand requests for history in flight, and counts the answers.
std::int64_t flood_history(std::uint16_t port, Deadline deadline) {
  const std::string request = protocol::encode_request(protocol::ListGames{});
  Peer flooder(port);
  std::int64_t answered = 0;
  for (std::int64_t asked = 0; is_before(deadline);) {
    for (; asked < answered + 1000; ++asked) flooder.say(request);
    answered += std::ranges::count(flooder.hear(), '\n');
  }
  return answered;
}

void server_beside_flooder(benchmark::State& state) {
  const test::TempFolder folder;
  const ServerProcess server(folder / "server.db");
  Load match(server.port(), 1);
  match.play_for(2s);  // Fills the pages of history.
  for ([[maybe_unused]] auto _ : state) {
    state.counters["pages_per_s"] = play_beside(flood_history, server, match, 6s, state);
  }
}
BENCHMARK(server_beside_flooder)->Iterations(1)->Unit(benchmark::kSecond);

/// Plays X against the server's `best`, at random and without delay, so that it always has to
/// think.
class Challenger {
 public:
  explicit Challenger(std::uint16_t port) : peer_(port) {
    peer_.say(protocol::encode_request(
        protocol::Join{.variant = "ultimate", .computer = engine::Level::best}));
  }

  int descriptor() const { return peer_.descriptor(); }
  std::int64_t computer_moves() const { return computer_moves_; }

  void hear(std::mt19937& random) {
    heard_ += peer_.hear();
    for (auto end = heard_.find('\n'); end != std::string::npos; end = heard_.find('\n')) {
      const auto response = protocol::decode_response(heard_.substr(0, end));
      heard_.erase(0, end + 1);
      if (const auto* state = std::get_if<protocol::State>(&response.value())) act(*state, random);
    }
  }

 private:
  void act(const protocol::State& state, std::mt19937& random) {
    if (state.turn == Mark::X) {
      if (state.ply > 0) ++computer_moves_;
      const std::vector<Cell> legal = state.position->legal();
      peer_.say(protocol::encode_request(protocol::Play{.move = legal[random() % legal.size()]}));
    } else if (state.result && !state.again.x) {
      peer_.say(protocol::encode_request(protocol::Again{true}));
    }
  }

  Peer peer_;
  std::string heard_;
  std::int64_t computer_moves_ = 0;
};

/// Keeps as many matches against the computer going as the server allows, and counts its moves.
std::int64_t challenge_computer(std::uint16_t port, Deadline deadline) {
  std::vector<Challenger> challengers;
  std::vector<pollfd> sockets(64);
  for (pollfd& socket : sockets) {
    socket = {.fd = challengers.emplace_back(port).descriptor(), .events = POLLIN};
  }
  std::mt19937 random(1);
  while (is_before(deadline)) {
    ::poll(sockets.data(), sockets.size(), 100);
    for (std::size_t i = 0; i < sockets.size(); ++i) {
      if (sockets[i].revents != 0) challengers[i].hear(random);
    }
  }
  std::int64_t moves = 0;
  for (const Challenger& challenger : challengers) moves += challenger.computer_moves();
  return moves;
}

void server_beside_computer(benchmark::State& state) {
  const test::TempFolder folder;
  const ServerProcess server(folder / "server.db");
  Load match(server.port(), 1);
  for ([[maybe_unused]] auto _ : state) {
    state.counters["computer_moves_per_s"] =
        play_beside(challenge_computer, server, match, 30s, state);
  }
}
BENCHMARK(server_beside_computer)->Iterations(1)->Unit(benchmark::kSecond);

/// The request to review the first 60 moves of a game between careful players.
std::string review_of_a_long_game(std::uint64_t seed) {
  const auto careful = engine::make_computer(engine::Level::careful, seed, {});
  Match match(*find_variant("ultimate"));
  while (match.moves().size() < 60) {
    if (match.result()) match = Match(match.variant());
    match.play(match.turn(), careful->choose(Position(match), {}));
  }
  return protocol::encode_request(protocol::AskReview{"ultimate", Mark::X, match.progress().moves});
}

/// Asks for that many different reviews at once, and gives the seconds until the last has come.
double time_reviews(std::uint16_t port, std::size_t count) {
  std::vector<std::pair<Peer, std::string>> askers;
  while (askers.size() < count) askers.emplace_back(port, review_of_a_long_game(askers.size()));
  const auto start = std::chrono::steady_clock::now();
  for (const auto& [peer, request] : askers) peer.say(request);
  for (auto& [peer, request] : askers) peer.await(1);
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void server_beside_reviews(benchmark::State& state) {
  const test::TempFolder folder;
  const ServerProcess server(folder / "server.db");
  Load match(server.port(), 1);
  for ([[maybe_unused]] auto _ : state) {
    state.counters["one_s"] = time_reviews(server.port(), 1);
    auto thirty = std::async(std::launch::async, time_reviews, server.port(), 30);
    const RoundTrips round_trips = match.play_for(2s, 10ms);
    state.counters["thirty_s"] = thirty.get();
    state.counters["p50_us"] = percentile_us(round_trips, 50);
    state.counters["p99_us"] = percentile_us(round_trips, 99);
    state.counters["peak_mib"] = server.peak_resident_kib() / 1024;
  }
}
BENCHMARK(server_beside_reviews)->Iterations(1)->Unit(benchmark::kSecond);

}  // namespace
}  // namespace ttt::bench
