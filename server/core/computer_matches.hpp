#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>

#include "common/game/position.hpp"
#include "server/core/deadlines.hpp"
#include "server/core/room.hpp"

namespace ttt::server {

/// A position in which the computer has to move.
struct ComputerTurn {
  RoomId room = 0;
  std::int64_t game = 0;
  std::int64_t ply = 0;
  Position position;
  engine::Level level;
  std::size_t others_waiting = 0;  ///< How many more such turns there are.
};

struct ComputerMove {
  RoomId room = 0;
  protocol::Play play;
};

/// The matches against the computer that have their person present: how many there may be, and in
/// which it is the computer's turn.
class ComputerMatches {
 public:
  static constexpr std::size_t max_in_all = 64;
  static constexpr std::size_t max_per_address = 8;

  explicit ComputerMatches(bool enabled) : enabled_(enabled) {}

  /// Whether somebody at this address may start one, or return to one.
  Refused check_room_for(const std::string& address) const;

  /// Call one of these after every change to such a match. `address` is the person's.
  void update(const Room& room, const std::string& address, Time now);
  void remove(RoomId id);

  /// The match that has waited longest for the computer's move.
  std::optional<RoomId> take_waiting() { return waiting_since_.take_due(Time::max()); }
  std::size_t count_waiting() const { return waiting_since_.size(); }

 private:
  bool enabled_;
  std::map<RoomId, std::string> addresses_;
  Deadlines<RoomId> waiting_since_;
};

}  // namespace ttt::server
