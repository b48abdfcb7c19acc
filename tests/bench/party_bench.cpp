// The largest party, all in browsers, with two big screens. The figures are the counters.
#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <poll.h>

#include <algorithm>
#include <random>

#include "common/protocol/codec.hpp"
#include "tests/bench/load.hpp"
#include "tests/bench/server_process.hpp"
#include "tests/support/temp_folder.hpp"

namespace ttt::bench {
namespace {

using namespace std::chrono_literals;

/// Each player moves about once a second, and enters again five seconds after a game.
class Crowd {
 public:
  explicit Crowd(std::uint16_t port) {
    Peer host(port);
    host.say(protocol::encode_request(protocol::OpenParty{}));
    const auto opened = std::get<protocol::PartyOpened>(*protocol::decode_response(host.await(1)));
    for (std::size_t number = 0; number < protocol::max_party_players + 2; ++number) {
      Guest& guest = guests_.emplace_back(Guest{Peer(port, Wire::websocket)});
      sockets_.push_back({.fd = guest.peer.descriptor(), .events = POLLIN});
      guest.entry = protocol::Enter{opened.party, fmt::format("{:032}", number)};
      if (number >= protocol::max_party_players) guest.entry = protocol::Follow{opened.party};
      guest.peer.say(protocol::encode_request(protocol::Rename{std::to_string(number)}));
      guest.peer.say(protocol::encode_request(guest.entry));
      guest.peer.await(2);
    }
    for (Guest& guest : guests_) guest.asked_at = Clock::now();
    host.say(protocol::encode_request(protocol::Steer{opened.party, opened.key}));
    host.await(1);
  }

  void play_for(std::chrono::seconds duration) {
    for (const auto end = Clock::now() + duration; Clock::now() < end;) {
      ::poll(sockets_.data(), sockets_.size(), 2);
      for (std::size_t i = 0; i < guests_.size(); ++i) {
        if (sockets_[i].revents != 0) hear(guests_[i]);
        if (guests_[i].acts_at <= Clock::now()) act(guests_[i]);
      }
    }
  }

  RoundTrips round_trips;  ///< From sending a move until its sender has the state.
  RoundTrips pairings;     ///< From the start, or the later player's `enter`, to the first state.

 private:
  using Clock = std::chrono::steady_clock;

  struct Guest {
    Peer peer;
    protocol::Request entry;
    protocol::Request next;
    Mark mark = Mark::X;
    Clock::time_point acts_at = Clock::time_point::max();
    Clock::time_point asked_at;
  };

  static void act(Guest& guest) {
    guest.acts_at = Clock::time_point::max();
    guest.asked_at = Clock::now();
    guest.peer.say(protocol::encode_request(guest.next));
  }

  void hear(Guest& guest) {
    const std::string lines = guest.peer.hear();
    for (std::string_view rest = lines; !rest.empty(); rest.remove_prefix(rest.find('\n') + 1)) {
      if (rest.starts_with(R"({"type":"party")")) continue;
      const auto response = protocol::decode_response(rest.substr(0, rest.find('\n'))).value();
      if (const auto* joined = std::get_if<protocol::Joined>(&response)) guest.mark = *joined->mark;
      if (const auto* state = std::get_if<protocol::State>(&response)) see(guest, *state);
    }
  }

  void see(Guest& guest, const protocol::State& state) {
    const auto now = Clock::now();
    const Mark last_mover = state.ply % 2 == 1 ? Mark::X : Mark::O;
    if (state.ply == 0 && guest.mark == Mark::X) {
      const Guest& other = guests_.at(std::stoul(state.players.o->name));
      pairings.push_back(now - std::max(guest.asked_at, other.asked_at));
    } else if (state.ply > 0 && guest.mark == last_mover) {
      round_trips.push_back(now - guest.asked_at);
    }
    if (state.result) {
      guest.next = guest.entry;
      guest.acts_at = now + 5s;
    } else if (state.turn == guest.mark) {
      guest.next = protocol::Play{.move = state.legal[random_() % state.legal.size()]};
      guest.acts_at = now + 100ms + 1ms * (random_() % 700);
    }
  }

  std::vector<Guest> guests_;
  std::vector<pollfd> sockets_;
  std::mt19937 random_{1};
};

void server_party(benchmark::State& state) {
  constexpr auto duration = 90s;
  const test::TempFolder folder;
  const ServerProcess server(folder / "server.db");
  Crowd crowd(server.port());
  for ([[maybe_unused]] auto _ : state) crowd.play_for(duration);
  const std::chrono::duration<double, std::milli> slowest = std::ranges::max(crowd.pairings);
  state.counters = {
      {"games", static_cast<double>(crowd.pairings.size())},
      {"moves_per_s", static_cast<double>(crowd.round_trips.size()) / duration.count()},
      {"slowest_pairing_ms", slowest.count()},
      {"p50_us", percentile_us(crowd.round_trips, 50)},
      {"p99_us", percentile_us(crowd.round_trips, 99)},
      {"cpu_percent", 100 * server.cpu().total() / duration.count()},
      {"peak_mib", server.peak_resident_kib() / 1024}};
}
BENCHMARK(server_party)->Iterations(1)->Unit(benchmark::kSecond);

}  // namespace
}  // namespace ttt::bench
