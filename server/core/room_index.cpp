#include "server/core/room_index.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "common/text/unicode.hpp"

namespace ttt::server {
namespace {

template <typename Setting>
std::array<std::optional<Setting>, 2> stated_or_not(const Setting& setting) {
  return {setting, std::nullopt};
}

constexpr std::size_t invitation_digits = 16;

}  // namespace

void QuickQueue::update(const Room& room, bool waits) {
  if (!room.setup().quick) return;
  const protocol::Settings& settings = room.setup().settings;
  for (const auto& variant : stated_or_not(settings.variant)) {
    for (const auto first : stated_or_not(settings.first)) {
      for (const auto clock : stated_or_not(settings.clock.value_or(0))) {
        const std::pair entry(Filter{.variant = variant, .first = first, .clock = clock},
                              room.id());
        if (waits) {
          rooms_.insert(entry);
        } else {
          rooms_.erase(entry);
        }
      }
    }
  }
}

std::optional<RoomId> QuickQueue::find(const protocol::Join& join) const {
  if (!join.is_quick()) return std::nullopt;
  const Filter filter{.variant = join.variant, .first = join.first, .clock = join.clock};
  const auto found = rooms_.lower_bound({filter, 0});
  if (found == rooms_.end() || found->first != filter) return std::nullopt;
  return found->second;
}

void EvictionQueue::add(const Room& room, Time now, Time::duration lifetime) {
  const Place place{.group = {.has_moves = room.has_had_moves(), .address = room.setup().address},
                    .arrival = {now, room.id()}};
  const auto [entry, is_new] = places_.emplace(room.id(), place);
  if (is_new || entry->second.is_empty != room.is_empty()) expiries_.set(room.id(), now + lifetime);
  entry->second.is_empty = room.is_empty();
  if (is_new) groups_[place.group].insert(place.arrival);
}

void EvictionQueue::remove(RoomId id) {
  const auto removed = places_.extract(id);
  if (!removed) return;
  const auto& [group, arrival, is_empty] = removed.mapped();
  expiries_.set(id, std::nullopt);
  groups_.at(group).erase(arrival);
  if (groups_.at(group).empty()) groups_.erase(group);
}

RoomId EvictionQueue::first_to_go() const {
  const auto rank = [](const auto& entry) {
    const auto& [group, rooms] = entry;
    return std::tuple(group.has_moves, -std::ssize(rooms), *rooms.begin());
  };
  return std::ranges::min_element(groups_, {}, rank)->second.begin()->second;
}

std::string invitation_name(std::string_view digits) {
  return std::string(protocol::private_room_prefix).append(digits.substr(0, invitation_digits));
}

bool is_invitation_name(std::string_view name) {
  const std::string key = name_key(name);
  return key.starts_with(protocol::private_room_prefix) &&
         key.size() == protocol::private_room_prefix.size() + invitation_digits &&
         key.find_first_not_of("0123456789abcdef", protocol::private_room_prefix.size()) ==
             std::string::npos;
}

Room& RoomIndex::add(Room room) {
  last_id_ = std::max(last_id_, room.id());
  Room& added = rooms_.emplace(room.id(), std::move(room)).first->second;
  if (added.status() != Status::closed) {
    if (const Room* former = find_by_name(added.name())) {
      release_name(*former);
      nameless_.insert(former->id());
    }
    names_for(added).emplace(name_key(added.name()), &added);
  }
  quick_queue_.update(added, !added.is_full());
  for (const Mark mark : both_marks) {
    if (added.has_player(mark)) by_token_.emplace(added.setup().tokens[mark], &added);
  }
  return added;
}

void RoomIndex::seat_second(Room& room, std::string name, KeyHash key, std::string token) {
  room.seat_second(std::move(name), std::move(key), std::move(token));
  by_token_.emplace(room.setup().tokens.o, &room);
  quick_queue_.update(room, false);
}

void RoomIndex::unseat_second(Room& room) {
  release_token(room, Mark::O);
  room.unseat_second();
}

void RoomIndex::set_token(Room& room, Mark mark, std::string token) {
  release_token(room, mark);
  room.set_token(mark, std::move(token));
  by_token_.emplace(room.setup().tokens[mark], &room);
}

void RoomIndex::update(Room& room, Time now) {
  if (room.status() == Status::closed) {
    release_name(room);
    for (const Mark mark : both_marks) {
      if (!room.has_player(mark)) release_token(room, mark);
    }
    closed_.add(room, now, time_to_keep(room));
  } else if (room.is_abandoned()) {
    abandoned_.add(room, now, time_to_keep(room));
  } else {
    abandoned_.remove(room.id());
    if (nameless_.contains(room.id()) && !find_by_name(room.name())) {
      nameless_.erase(room.id());
      names_for(room).emplace(name_key(room.name()), &room);
    }
  }
}

void RoomIndex::erase(const Room& room) {
  const RoomId id = room.id();
  release_name(room);
  for (const Mark mark : both_marks) release_token(room, mark);
  quick_queue_.update(room, false);
  nameless_.erase(id);
  abandoned_.remove(id);
  closed_.remove(id);
  rooms_.erase(id);
}

Room* RoomIndex::find_by_name(std::string_view name) {
  const std::string key = name_key(name);
  for (const ByName* names : {&public_names_, &private_names_}) {
    if (const auto found = names->find(key); found != names->end()) return found->second;
  }
  return nullptr;
}

Room* RoomIndex::find_by_token(std::string_view token) {
  const auto found = by_token_.find(token);
  return found == by_token_.end() ? nullptr : found->second;
}

Room* RoomIndex::find_quick_match(const protocol::Join& join) {
  const std::optional<RoomId> id = quick_queue_.find(join);
  return id ? &at(*id) : nullptr;
}

Room* RoomIndex::take_expired(Time now) {
  for (EvictionQueue* queue : {&abandoned_, &closed_}) {
    if (const auto id = queue->take_expired(now)) return &at(*id);
  }
  return nullptr;
}

std::optional<Time> RoomIndex::next_expiry() const {
  return earliest({abandoned_.next_expiry(), closed_.next_expiry()});
}

Room* RoomIndex::find_surplus() {
  for (const EvictionQueue* queue : {&abandoned_, &closed_}) {
    if (queue->size() > policy_.max_empty_rooms) return &at(queue->first_to_go());
  }
  return nullptr;
}

protocol::RoomList RoomIndex::list(const std::optional<std::string>& after) const {
  protocol::RoomList page;
  const std::string key = name_key(after.value_or(""));
  auto next = key.empty() ? public_names_.begin() : public_names_.upper_bound(key);
  for (; next != public_names_.end() && page.rooms.size() < protocol::rooms_per_page; ++next) {
    page.rooms.push_back(next->second->summary());
  }
  page.more = next != public_names_.end();
  return page;
}

std::vector<RoomId> RoomIndex::ids() const {
  std::vector<RoomId> all;
  all.reserve(rooms_.size());
  for (const auto& [id, room] : rooms_) all.push_back(id);
  return all;
}

Census RoomIndex::census(std::string_view except_token) const {
  Census census;
  for (const auto& [id, room] : rooms_) {
    if (room.status() == Status::closed || room.mark_of(except_token)) continue;
    if (room.is_empty()) {
      ++census.paused;
    } else {
      ++(room.is_underway() ? census.playing : census.waiting);
    }
  }
  return census;
}

RoomIndex::ByName& RoomIndex::names_for(const Room& room) {
  return room.setup().settings.is_private ? private_names_ : public_names_;
}

void RoomIndex::release_name(const Room& room) {
  if (find_by_name(room.name()) == &room) names_for(room).erase(name_key(room.name()));
}

void RoomIndex::release_token(const Room& room, Mark mark) {
  const std::string& token = room.setup().tokens[mark];
  if (find_by_token(token) == &room) by_token_.erase(token);
}

/// Others may want a name that somebody chose, so a room that nobody waits in keeps it briefly.
Time::duration RoomIndex::time_to_keep(const Room& room) const {
  const bool is_wanted = room.is_underway() || !room.is_empty() || is_invitation_name(room.name());
  return is_wanted ? time_to_keep_empty : policy_.grace;
}

}  // namespace ttt::server
