// How a party feels: many evenings in each format, played by people of uneven speed and skill. The
// real Party pairs and ranks them, in simulated time. The figures are the counters.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "server/core/party.hpp"
#include "tests/bench/load.hpp"

namespace ttt::bench {
namespace {

using namespace std::chrono_literals;
using namespace server;

struct Totals {
  std::vector<double> waits;  ///< In seconds, for each game but a player's first.
  double repeats = 0;
  double games_each = 0;
  double spread = 0;  ///< The most games that anyone had, less the fewest.
  double wins_of_best = 0;
};

/// Half an hour of Ultimate. A game has 40 to 70 moves, and one in ten is drawn.
class Evening {
 public:
  Evening(protocol::Format format, std::int64_t people, std::mt19937& random, Totals& totals)
      : party_({.setup = {.left = 30min}}, now_), random_(random), totals_(totals) {
    for (PlayerId id = 0; id < people; ++id) {
      party_.admit(std::to_string(id), std::to_string(id));
      guests_.push_back({.rating = between(0, 800), .seconds_per_move = between(1, 5)});
    }
    party_.start(format, now_);
  }

  void hold() {
    for (; !party_.is(protocol::PartyStatus::over); now_ += 500ms) {
      for (PlayerId id = 0; id < std::ssize(guests_); ++id) {
        if (guests_[id].enters_at > now_) continue;
        guests_[id].enters_at = Time::max();
        party_.enter(id, id, now_);
      }
      while (const auto room = endings_.take_due(now_)) finish(*room);
      for (const auto& pair : party_.advance(now_, [](ConnectionId) { return false; })) begin(pair);
    }
    const auto players = party_.state(now_).players;
    const auto best = std::ranges::max_element(guests_, {}, &Guest::rating) - guests_.begin();
    const auto [fewest, most] = std::ranges::minmax(players, {}, &protocol::PartyPlayer::games);
    totals_.spread += static_cast<double>(most.games - fewest.games);
    const auto firsts = std::ranges::count(players, 1, &protocol::PartyPlayer::place);
    if (std::ranges::find(players, std::to_string(best), &protocol::PartyPlayer::name)->place ==
        1) {
      totals_.wins_of_best += 1 / static_cast<double>(firsts);
    }
  }

 private:
  struct Guest {
    double rating = 0;
    double seconds_per_move = 0;
    Time enters_at;
  };

  double between(double least, double most) {
    return std::uniform_real_distribution(least, most)(random_);
  }

  void begin(const ByMark<PlayerId>& pair) {
    for (const Mark mark : both_marks) {
      const Contestant& player = party_.entrants().at(pair[mark]);
      totals_.games_each += 1 / static_cast<double>(guests_.size());
      if (!player.opponent) continue;
      totals_.waits.push_back(std::chrono::duration<double>(now_ - *player.ready_since).count());
      if (player.opponent == pair[opponent(mark)]) ++totals_.repeats;
    }
    const double pace = (guests_[pair.x].seconds_per_move + guests_[pair.o].seconds_per_move) / 2;
    endings_.set(std::ssize(games_), now_ + 1s * std::lround(pace * between(40, 70)));
    party_.begin_game(std::ssize(games_), pair);
    games_.push_back(pair);
  }

  /// The winner is drawn by Elo's rule. The moves are only there to carry the result.
  void finish(RoomId room) {
    const ByMark<PlayerId> pair = games_[room];
    Match match(default_variant(), First::x);
    const std::size_t moves = between(0, 1) < 0.1 ? drawn_game.size() : 2;
    for (std::size_t ply = 0; ply < moves; ++ply) match.play(match.turn(), drawn_game.at(ply));
    const double lead_of_o = guests_[pair.o].rating - guests_[pair.x].rating;
    const bool x_wins = between(0, 1) < 1 / (1 + std::pow(10, lead_of_o / 400));
    if (!match.result()) match.concede(x_wins ? Mark::O : Mark::X, reason::resign);
    party_.finish_game(room, "room", match, now_);
    for (const Mark mark : both_marks) guests_[pair[mark]].enters_at = now_ + 5s;
  }

  Time now_;
  Party party_;
  std::mt19937& random_;
  Totals& totals_;
  std::vector<Guest> guests_;
  std::vector<ByMark<PlayerId>> games_;
  Deadlines<RoomId> endings_;
};

void party_fairness(benchmark::State& state, protocol::Format format) {
  std::mt19937 random(1);
  Totals totals;
  for ([[maybe_unused]] auto _ : state) Evening(format, state.range(0), random, totals).hold();
  std::vector<double>& waits = totals.waits;
  std::ranges::sort(waits);
  const auto evenings = static_cast<double>(state.iterations());
  state.counters = {{"games_each", totals.games_each / evenings},
                    {"games_spread", totals.spread / evenings},
                    {"wait_p50_s", waits[waits.size() / 2]},
                    {"wait_p90_s", waits[waits.size() * 9 / 10]},
                    {"repeat_percent", 100 * totals.repeats / static_cast<double>(waits.size())},
                    {"best_wins_percent", 100 * totals.wins_of_best / evenings}};
}

void for_each_crowd(benchmark::internal::Benchmark* runs) {
  for (const int people : {2, 3, 4, 5, 8, 12, 31}) runs->Arg(people);
  runs->Iterations(1000)->Unit(benchmark::kMillisecond);
}
BENCHMARK_CAPTURE(party_fairness, arena, protocol::Format::arena)->Apply(for_each_crowd);
BENCHMARK_CAPTURE(party_fairness, rounds, protocol::Format::rounds)->Apply(for_each_crowd);

}  // namespace
}  // namespace ttt::bench
