// Trying one bot against random moves, to tell its author whether it keeps the rules.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "client/arena/tournament.hpp"

namespace ttt::client {

struct CheckedBot {
  /// The bot is X in the first, and then O and X by turns. Only the last can be a forfeit.
  std::vector<PlayedGame> games;
  std::optional<std::string> first_mistake;  ///< With its position and a better move.
  std::chrono::microseconds slowest{};       ///< Of its moves, other than a game's first.

  bool keeps_the_rules() const { return games.empty() || !games.back().forfeit; }

  /// That it works, or else why it forfeited, in lines that start with `name`.
  std::string verdict(const Bot& bot, const std::string& name) const;

  /// Lines on its speed and its first mistake. Empty after a forfeit.
  std::string remarks(const Conditions& conditions) const;
};

/// Plays a bot that is ready from both sides against random moves, which reach more positions than
/// good ones do, until it forfeits or the time is up. Gives nothing if it was stopped.
std::optional<CheckedBot> check_bot(const Bot& bot, const Conditions& conditions,
                                    std::uint64_t seed, std::chrono::milliseconds time,
                                    const std::stop_token& stop);

}  // namespace ttt::client
