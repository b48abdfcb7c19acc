#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "common/game/position.hpp"
#include "common/protocol/settings.hpp"

namespace ttt::protocol {

struct Occupant {
  std::string name;
  bool online = true;
  std::optional<std::int64_t> forfeit_ms;  ///< The time left to return, while it counts down.
  bool operator==(const Occupant&) const = default;
};

/// Everything there is to know about a room.
struct State {
  static constexpr std::string_view type = "state";

  std::string room;
  Settings settings;
  std::int64_t game = 1;
  std::int64_t ply = 0;
  Status status = Status::waiting;
  ByMark<std::optional<Occupant>> players;
  std::optional<Position> position;  ///< Empty for a variant that only the server knows.
  std::optional<Mark> turn;
  ByMark<bool> again;
  std::optional<Result> result;
  Score score;
  std::optional<std::int64_t> clock_ms;

  // With no position, a client can still show the server's own words for the board and last move.
  std::string rendering;
  std::optional<std::string> last_move;

  /// The rules, or null for a variant that only the server knows.
  const Variant* variant() const { return position ? &position->variant() : nullptr; }

  /// Makes it nobody's turn.
  void halt();

  bool operator==(const State&) const = default;
};

/// The state of a match between players of these names. A room adds what only it knows.
State state_of(const Match& match, const ByMark<std::string_view>& names = {.x = "X", .o = "O"});

}  // namespace ttt::protocol
