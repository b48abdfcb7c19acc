#include "server/core/lobby.hpp"

#include <algorithm>

#include "common/text/unicode.hpp"

namespace ttt::server {

Room& Lobby::add(Room room) {
  last_id_ = std::max(last_id_, room.id());
  Room& added = rooms_.emplace(room.id(), std::move(room)).first->second;
  if (added.status() != Status::closed) {
    const Room* former = std::exchange(by_name_[fold_case(added.name())], &added);
    if (former) nameless_.insert(former->id());
  }
  if (added.is_quick() && !added.has_begun()) quick_queue_.emplace(added.id(), &added);
  for (const Mark mark : both_marks) {
    if (added.seat(mark)) by_token_.emplace(added.seat(mark)->token, &added);
  }
  return added;
}

void Lobby::begin(Room& room, Room::Seat second) {
  room.begin(std::move(second));
  by_token_.emplace(room.seat(Mark::O)->token, &room);
  quick_queue_.erase(room.id());
}

void Lobby::refile(Room& room, Time now) {
  if (room.status() == Status::closed) release_name(room);
  if (room.is_empty()) {
    Deadlines<RoomId>& shelf = shelf_for(room);
    if (!shelf.contains(room.id())) shelf.set(room.id(), now + time_to_keep_empty);
    return;
  }
  abandoned_.set(room.id(), std::nullopt);
  if (nameless_.contains(room.id()) && by_name_.emplace(fold_case(room.name()), &room).second) {
    nameless_.erase(room.id());
  }
}

void Lobby::erase(const Room& room) {
  const RoomId id = room.id();
  release_name(room);
  for (const Mark mark : both_marks) {
    if (room.seat(mark)) by_token_.erase(room.seat(mark)->token);
  }
  quick_queue_.erase(id);
  nameless_.erase(id);
  abandoned_.set(id, std::nullopt);
  closed_.set(id, std::nullopt);
  rooms_.erase(id);
}

Room* Lobby::find_by_name(std::string_view name) {
  const auto found = by_name_.find(fold_case(name));
  return found == by_name_.end() ? nullptr : found->second;
}

Room* Lobby::find_by_token(std::string_view token) {
  const auto found = by_token_.find(token);
  return found == by_token_.end() ? nullptr : found->second;
}

Room* Lobby::find_quick_match(const protocol::Join& join) {
  for (const auto& [id, room] : quick_queue_) {
    if (!room->settings().conflict_with(join)) return room;
  }
  return nullptr;
}

Room* Lobby::take_expired(Time now) {
  auto id = abandoned_.take_due(now);
  if (!id) id = closed_.take_due(now);
  return id ? &at(*id) : nullptr;
}

Room* Lobby::take_surplus(const Room& just_emptied) {
  Deadlines<RoomId>& shelf = shelf_for(just_emptied);
  return shelf.size() > max_empty_rooms_ ? &at(*shelf.take_due(Time::max())) : nullptr;
}

protocol::RoomList Lobby::list(const std::optional<std::string>& after) const {
  protocol::RoomList page;
  auto next = after ? by_name_.upper_bound(fold_case(*after)) : by_name_.begin();
  for (; next != by_name_.end() && !page.more; ++next) {
    const Room& room = *next->second;
    if (room.settings().is_private) continue;
    page.more = page.rooms.size() == protocol::rooms_per_page;
    if (!page.more) page.rooms.push_back(room.summary());
  }
  return page;
}

Lobby::Census Lobby::census(std::string_view except_token) const {
  Census census;
  for (const auto& [id, room] : rooms_) {
    if (room.status() == Status::closed || room.mark_of(except_token)) continue;
    if (room.is_empty()) {
      ++census.paused;
    } else {
      ++(room.has_begun() ? census.playing : census.waiting);
    }
  }
  return census;
}

void Lobby::release_name(const Room& room) {
  const auto found = by_name_.find(fold_case(room.name()));
  if (found != by_name_.end() && found->second == &room) by_name_.erase(found);
}

Deadlines<RoomId>& Lobby::shelf_for(const Room& room) {
  return room.status() == Status::closed ? closed_ : abandoned_;
}

}  // namespace ttt::server
