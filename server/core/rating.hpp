// The rules of the standings: who is who, which games count, and what a game is worth.
#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "common/game/mark.hpp"
#include "common/text/unicode.hpp"

namespace ttt::server {

inline constexpr double first_rating = 1500;
inline constexpr double k_factor = 32;  ///< The most that one game can move a rating.

/// A name is a player's only identity. Two spellings with the same key are the same player.
inline std::string key_of(std::string_view name) { return fold_case(trim_spaces(name)); }

/// A game counts if two different players, each with a name of their own, both moved in it.
inline bool counts(const ByMark<std::string>& keys, std::size_t moves) {
  return moves >= 2 && keys.x != keys.o && keys.x != "guest" && keys.o != "guest";
}

/// The points that pass from O's rating to X's, by Elo's rule: more, the less X was expected to do
/// so well. They are negative if X did worse than expected.
inline double rating_gain_of_x(ByMark<double> ratings, std::optional<Mark> winner) {
  const double expected = 1 / (1 + std::pow(10, (ratings.o - ratings.x) / 400));
  const double scored = winner ? static_cast<double>(winner == Mark::X) : 0.5;
  return k_factor * (scored - expected);
}

}  // namespace ttt::server
