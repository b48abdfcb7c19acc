#pragma once

#include <compare>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>

#include "server/core/deadlines.hpp"
#include "server/core/room.hpp"

namespace ttt::server {

/// Rooms with nobody in them: when each expires, and which to give up when there are too many.
///
/// Rooms with no move go first, and then those of the address that has most, oldest first. So
/// whoever floods the server with rooms pushes out only their own.
class Shelf {
 public:
  /// A room that is here already keeps its place.
  void add(const Room& room, Time now, Time expiry);
  void remove(RoomId id);

  std::size_t size() const { return places_.size(); }
  std::optional<Time> next_expiry() const { return expiries_.next(); }
  std::optional<RoomId> take_expired(Time now) { return expiries_.take_due(now); }

  /// The shelf must not be empty.
  RoomId first_to_go() const { return ranks_.begin()->oldest.second; }

 private:
  using Arrival = std::pair<Time, RoomId>;

  /// The rooms of one address that have had a move, or those that have not.
  struct Group {
    bool has_moves = false;
    std::string address;
    auto operator<=>(const Group&) const = default;
  };

  /// Orders the groups. The least is the first to lose a room.
  struct Rank {
    bool has_moves = false;
    std::ptrdiff_t negated_size = 0;
    Arrival oldest;
    auto operator<=>(const Rank&) const = default;
  };

  struct Place {
    Group group;
    Arrival arrival;
  };

  Rank rank_of(const Group& group) const;

  std::unordered_map<RoomId, Place> places_;
  std::map<Group, std::set<Arrival>> groups_;
  std::set<Rank> ranks_;
  Deadlines<RoomId> expiries_;
};

}  // namespace ttt::server
