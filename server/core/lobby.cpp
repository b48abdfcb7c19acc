#include "server/core/lobby.hpp"

#include <algorithm>

#include "common/text/unicode.hpp"

namespace ttt::server {
namespace {

constexpr std::string_view invitation_prefix = "private-";
constexpr std::size_t invitation_digits = 16;

}  // namespace

std::string invitation_name(std::string_view digits) {
  return std::string(invitation_prefix).append(digits.substr(0, invitation_digits));
}

bool is_invitation_name(std::string_view name) {
  const std::string folded = fold_case(name);
  return folded.starts_with(invitation_prefix) &&
         folded.size() == invitation_prefix.size() + invitation_digits &&
         folded.find_first_not_of("0123456789abcdef", invitation_prefix.size()) ==
             std::string::npos;
}

Room& Lobby::add(Room room) {
  last_id_ = std::max(last_id_, room.id());
  Room& added = rooms_.emplace(room.id(), std::move(room)).first->second;
  if (added.status() != Status::closed) {
    if (const Room* former = find_by_name(added.name())) {
      release_name(*former);
      nameless_.insert(former->id());
    }
    names_for(added).emplace(fold_case(added.name()), &added);
  }
  if (added.is_quick() && !added.has_begun()) quick_queue_.add(added);
  for (const Mark mark : both_marks) {
    const std::optional<Room::Seat>& seat = added.seat(mark);
    if (seat && mark != added.quitter()) by_token_.emplace(seat->token, &added);
  }
  return added;
}

void Lobby::begin(Room& room, Room::Seat second) {
  room.begin(std::move(second));
  by_token_.emplace(room.seat(Mark::O)->token, &room);
  if (room.is_quick()) quick_queue_.remove(room);
}

void Lobby::refile(Room& room, Time now) {
  if (room.status() == Status::closed) {
    release_name(room);
    if (room.quitter()) release_token(room, *room.quitter());
    closed_.add(room, now, now + time_to_keep(room));
  } else if (room.is_empty()) {
    abandoned_.add(room, now, now + time_to_keep(room));
  } else {
    abandoned_.remove(room.id());
    if (nameless_.contains(room.id()) && !find_by_name(room.name())) {
      nameless_.erase(room.id());
      names_for(room).emplace(fold_case(room.name()), &room);
    }
  }
}

void Lobby::erase(const Room& room) {
  const RoomId id = room.id();
  release_name(room);
  for (const Mark mark : both_marks) release_token(room, mark);
  if (room.is_quick() && !room.has_begun()) quick_queue_.remove(room);
  nameless_.erase(id);
  abandoned_.remove(id);
  closed_.remove(id);
  rooms_.erase(id);
}

Room* Lobby::find_by_name(std::string_view name) {
  const std::string folded = fold_case(name);
  for (const ByName* names : {&public_names_, &private_names_}) {
    if (const auto found = names->find(folded); found != names->end()) return found->second;
  }
  return nullptr;
}

Room* Lobby::find_by_token(std::string_view token) {
  const auto found = by_token_.find(token);
  return found == by_token_.end() ? nullptr : found->second;
}

Room* Lobby::find_quick_match(const protocol::Join& join) {
  const std::optional<RoomId> id = quick_queue_.find(join);
  return id ? &at(*id) : nullptr;
}

Room* Lobby::take_expired(Time now) {
  for (Shelf* shelf : {&abandoned_, &closed_}) {
    if (const auto id = shelf->take_expired(now)) return &at(*id);
  }
  return nullptr;
}

std::optional<Time> Lobby::next_expiry() const {
  return earliest({abandoned_.next_expiry(), closed_.next_expiry()});
}

Room* Lobby::find_surplus() {
  for (const Shelf* shelf : {&abandoned_, &closed_}) {
    if (shelf->size() > max_empty_rooms_) return &at(shelf->first_to_go());
  }
  return nullptr;
}

protocol::RoomList Lobby::list(const std::optional<std::string>& after) const {
  protocol::RoomList page;
  auto next = after ? public_names_.upper_bound(fold_case(*after)) : public_names_.begin();
  for (; next != public_names_.end() && page.rooms.size() < protocol::rooms_per_page; ++next) {
    page.rooms.push_back(next->second->summary());
  }
  page.more = next != public_names_.end();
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

Lobby::ByName& Lobby::names_for(const Room& room) {
  return room.settings().is_private ? private_names_ : public_names_;
}

void Lobby::release_name(const Room& room) {
  if (find_by_name(room.name()) == &room) names_for(room).erase(fold_case(room.name()));
}

void Lobby::release_token(const Room& room, Mark mark) {
  const std::optional<Room::Seat>& seat = room.seat(mark);
  if (seat && find_by_token(seat->token) == &room) by_token_.erase(seat->token);
}

/// Others may want a name that somebody chose, so a room that only waits holds it briefly.
Time::duration Lobby::time_to_keep(const Room& room) const {
  return room.has_begun() || is_invitation_name(room.name()) ? time_to_keep_empty : grace_;
}

}  // namespace ttt::server
