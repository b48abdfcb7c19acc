#pragma once

#include <cstdint>
#include <functional>
#include <stop_token>
#include <vector>

#include "client/arena/entrant.hpp"
#include "client/arena/referee.hpp"

namespace ttt::client {

/// A round robin in which each pair takes turns to open.
struct Tournament {
  using Pairing = ByMark<std::size_t>;  ///< Places in `entrants`.
  using Observer = std::function<void(const Pairing&, const Bout&)>;

  std::vector<Entrant> entrants;
  const Variant* variant = &default_variant();
  std::size_t games_per_pair = 2;
  Terms terms;
  std::uint64_t seed = 0;
  unsigned jobs = 1;

  std::size_t game_count() const;

  /// The observer sees one finished game at a time, in an order that does not depend on `jobs`.
  void run(const Observer& observe, const std::stop_token& stop) const;
};

/// One game outside any tournament, against random moves. Gives nothing if it was stopped.
std::optional<Bout> spar(const Entrant& entrant, Mark side, const Variant& variant,
                         const Terms& terms, std::uint64_t seed, const std::stop_token& stop);

}  // namespace ttt::client
