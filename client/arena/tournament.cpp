#include "client/arena/tournament.hpp"

#include <array>
#include <atomic>
#include <future>
#include <map>
#include <mutex>
#include <random>

namespace ttt::client {
namespace {

using Pairing = Tournament::Pairing;

std::vector<Pairing> all_pairs(std::size_t entrants) {
  std::vector<Pairing> pairs;
  for (std::size_t first = 0; first < entrants; ++first) {
    for (std::size_t second = first + 1; second < entrants; ++second) {
      pairs.push_back({.x = first, .o = second});
    }
  }
  return pairs;
}

/// Each game has seeds of its own, so it does not matter which thread plays it, or when.
std::optional<Bout> play_game(const Tournament& tournament, std::size_t game,
                              const Pairing& pairing, const std::stop_token& stop) {
  std::seed_seq sequence{tournament.seed >> 32U, tournament.seed, std::uint64_t{game}};
  std::mt19937_64 seeds(sequence);
  const Entrant& x = tournament.entrants[pairing.x];
  const Entrant& o = tournament.entrants[pairing.o];
  const auto x_player = x.start(seeds(), tournament.move_time);
  const auto o_player = o.start(seeds(), tournament.move_time);
  auto bout = referee(*tournament.variant, {.x = x_player.get(), .o = o_player.get()},
                      {.x = x.name, .o = o.name}, stop);
  if (bout) bout->record.id = static_cast<std::int64_t>(game) + 1;
  return bout;
}

}  // namespace

std::size_t Tournament::game_count() const {
  return all_pairs(entrants.size()).size() * games_per_pair;
}

void Tournament::run(const Observer& observe, const std::stop_token& stop) const {
  // Round by round, so that a run that is cut short is still nearly fair.
  const std::vector<Pairing> pairs = all_pairs(entrants.size());
  const auto pairing_of = [&](std::size_t game) {
    const Pairing pair = pairs[game % pairs.size()];
    return game / pairs.size() % 2 == 0 ? pair : Pairing{.x = pair.o, .o = pair.x};
  };

  const std::size_t games = game_count();
  std::atomic<std::size_t> next_to_play = 0;
  std::mutex mutex;
  std::size_t next_to_show = 0;
  std::map<std::size_t, Bout> finished_early;
  const auto work = [&] {
    for (std::size_t game = next_to_play++; game < games; game = next_to_play++) {
      auto bout = play_game(*this, game, pairing_of(game), stop);
      if (!bout) return;
      const std::scoped_lock lock(mutex);
      finished_early.emplace(game, std::move(*bout));
      for (; finished_early.contains(next_to_show); ++next_to_show) {
        observe(pairing_of(next_to_show), finished_early.extract(next_to_show).mapped());
      }
    }
  };

  std::vector<std::future<void>> workers;
  for (std::size_t job = 0; job < std::min<std::size_t>(jobs, games); ++job) {
    workers.push_back(std::async(std::launch::async, work));
  }
  for (auto& worker : workers) worker.get();
  for (const auto& [game, bout] : finished_early) observe(pairing_of(game), bout);
}

}  // namespace ttt::client
