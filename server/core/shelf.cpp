#include "server/core/shelf.hpp"

namespace ttt::server {

void Shelf::add(const Room& room, Time now, Time expiry) {
  const Place place{.group = {.has_moves = room.has_had_moves(), .address = room.address()},
                    .arrival = {now, room.id()}};
  if (!places_.emplace(room.id(), place).second) return;
  expiries_.set(room.id(), expiry);
  if (groups_.contains(place.group)) ranks_.erase(rank_of(place.group));
  groups_[place.group].insert(place.arrival);
  ranks_.insert(rank_of(place.group));
}

void Shelf::remove(RoomId id) {
  const auto removed = places_.extract(id);
  if (!removed) return;
  const auto& [group, arrival] = removed.mapped();
  expiries_.set(id, std::nullopt);
  ranks_.erase(rank_of(group));
  groups_.at(group).erase(arrival);
  if (groups_.at(group).empty()) {
    groups_.erase(group);
  } else {
    ranks_.insert(rank_of(group));
  }
}

Shelf::Rank Shelf::rank_of(const Group& group) const {
  const std::set<Arrival>& rooms = groups_.at(group);
  return {
      .has_moves = group.has_moves, .negated_size = -std::ssize(rooms), .oldest = *rooms.begin()};
}

}  // namespace ttt::server
