#include "client/arena/tournament.hpp"

#include <random>

#include "client/arena/parallel.hpp"

namespace ttt::client {

std::size_t Tournament::game_count() const {
  return entrants.size() * (entrants.size() - 1) / 2 * games_per_pair;
}

void Tournament::run(const Observer& observe, const std::stop_token& stop) const {
  std::vector<Pairing> pairs;
  for (std::size_t first = 0; first < entrants.size(); ++first) {
    for (std::size_t second = first + 1; second < entrants.size(); ++second) {
      pairs.push_back({.x = first, .o = second});
    }
  }
  // Round by round, so that a run that is cut short is still nearly fair.
  const auto pairing_of = [&](std::size_t game) {
    const Pairing pair = pairs[game % pairs.size()];
    return game / pairs.size() % 2 == 0 ? pair : Pairing{.x = pair.o, .o = pair.x};
  };

  std::vector<Diagnosis> diagnoses(entrants.size());
  const auto play = [&](std::size_t game) {
    // Each game has seeds of its own, so it does not matter which thread plays it, or when.
    std::seed_seq sequence{seed >> 32U, seed, std::uint64_t{game}};
    std::mt19937_64 seeds(sequence);
    const auto [x, o] = pairing_of(game);
    const auto x_player = entrants[x].start(seeds(), terms, &diagnoses[x]);
    const auto o_player = entrants[o].start(seeds(), terms, &diagnoses[o]);
    auto bout = referee(*variant, {.x = x_player.get(), .o = o_player.get()},
                        {.x = entrants[x].name, .o = entrants[o].name}, stop);
    if (bout) bout->record.id = static_cast<std::int64_t>(game) + 1;
    if (bout) bout->bots = pairing_of(game);
    return bout;
  };
  in_parallel(game_count(), jobs, play,
              [&](std::size_t game, const Bout& bout) { observe(pairing_of(game), bout); });
}

std::optional<Bout> spar(const Entrant& entrant, Mark side, const Variant& variant,
                         const Terms& terms, std::uint64_t seed, const std::stop_token& stop) {
  Diagnosis diagnosis;
  const auto player = entrant.start(seed, terms, &diagnosis);
  const auto partner = engine::make_computer(engine::Level::random, ~seed, terms.move_time);
  ByMark<engine::Strategy*> players{.x = partner.get(), .o = partner.get()};
  players[side] = player.get();
  return referee(variant, players, {}, stop);
}

}  // namespace ttt::client
