// Who meets whom at a party.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "server/core/effects.hpp"

namespace ttt::server {

/// What pairing knows of a player who is ready.
struct Candidate {
  PlayerId id = 0;
  Time ready_since;
  std::int64_t points = 0;
  std::int64_t extra_games_as_x = 0;
  Mark last_mark = Mark::O;
  std::optional<PlayerId> last_opponent;
  std::int64_t rounds_sat_out = 0;
};

/// Those who wait for a game.
struct Pool {
  std::vector<Candidate> ready;
  std::size_t others = 0;  ///< How many more are playing, or have just finished.
  std::function<std::int64_t(PlayerId, PlayerId)> times_met = [](PlayerId, PlayerId) { return 0; };
};

struct Pairing {
  std::vector<ByMark<PlayerId>> games;
  std::optional<PlayerId> sits_out;
};

/// In an arena, pairs those who can be paired now. In rounds, pairs everyone but an odd one out: by
/// a round robin up to `max_round_robin_players`, and by the Swiss system above that.
Pairing pair_up(protocol::Format format, Pool pool, Time now);

}  // namespace ttt::server
