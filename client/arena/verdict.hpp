// Trying one bot out, for `ttt check`.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>

#include "client/arena/entrant.hpp"
#include "client/arena/referee.hpp"

namespace ttt::client {

struct Verdict {
  int games = 0;
  std::optional<Bout> forfeited;
  std::string first_mistake;  ///< With its position and a better move. Empty if it made none.
};

/// Plays the bot from both sides against random moves, which reach more positions than good ones
/// do, until it forfeits or the time is up. Gives nothing if it was stopped.
std::optional<Verdict> try_out(const Entrant& entrant, const Variant& variant, const Terms& terms,
                               std::uint64_t seed, std::chrono::seconds time,
                               const std::stop_token& stop);

}  // namespace ttt::client
