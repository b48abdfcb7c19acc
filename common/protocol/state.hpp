#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/game/match.hpp"
#include "common/protocol/settings.hpp"

namespace ttt::protocol {

struct Occupant {
  std::string name;
  bool online = true;
  std::optional<std::int64_t> forfeit_ms;  ///< The time left to return, while it counts down.
  bool operator==(const Occupant&) const = default;
};

/// Everything there is to know about a room. Interfaces and bots see a match through this alone.
struct State {
  static constexpr std::string_view type = "state";

  std::string room;
  Settings settings;
  std::int64_t game = 1;
  std::int64_t ply = 0;
  Status status = Status::waiting;
  ByMark<std::optional<Occupant>> players;
  std::string board;
  std::optional<std::string> last;
  std::optional<Mark> turn;
  std::vector<std::string> legal;
  ByMark<bool> again;
  std::string rendering;
  std::optional<Result> result;
  Score score;
  std::optional<std::int64_t> clock_ms;

  /// The rules, or null for a variant that only the server knows.
  const Variant* variant() const { return find_variant(settings.variant); }

  bool operator==(const State&) const = default;
};

/// The state of a match between players of these names. A room adds what only it knows.
State state_of(const Match& match, const ByMark<std::string_view>& names = {.x = "X", .o = "O"});

}  // namespace ttt::protocol
