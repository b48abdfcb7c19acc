// Finding a room, and how long each is kept.
#pragma once

#include <chrono>
#include <compare>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "server/core/effects.hpp"
#include "server/core/room.hpp"

namespace ttt::server {

/// The rooms that wait for a quick match. Each is filed under every way of asking for it, so that
/// finding one never walks past those that do not suit.
class QuickQueue {
 public:
  /// The room is in the queue only while it waits.
  void update(const Room& room, bool waits);

  /// The longest-waiting room that has the settings which the join states.
  std::optional<RoomId> find(const protocol::Join& join) const;

 private:
  /// The settings that a join states.
  struct Filter {
    std::optional<std::string> variant;
    std::optional<First> first;
    std::optional<int> clock;
    auto operator<=>(const Filter&) const = default;
  };

  std::set<std::pair<Filter, RoomId>> rooms_;  ///< Ids grow, so the least has waited longest.
};

/// Abandoned or closed rooms: when each expires, and which to evict when there are too many.
///
/// Rooms with no move go first, and then those of the address that has most, oldest first. So
/// whoever floods the server with rooms pushes out only their own.
class EvictionQueue {
 public:
  /// A room that is here already keeps its place. Its lifetime starts afresh only when a guest
  /// comes to wait in it, or goes.
  void add(const Room& room, Time now, Time::duration lifetime);
  void remove(RoomId id);

  std::size_t size() const { return places_.size(); }
  std::optional<Time> next_expiry() const { return expiries_.next(); }
  std::optional<RoomId> take_expired(Time now) { return expiries_.take_due(now); }

  /// The queue must not be empty.
  RoomId first_to_go() const;

 private:
  using Arrival = std::pair<Time, RoomId>;

  /// The rooms of one address that have had a move, or those that have not.
  struct Group {
    bool has_moves = false;
    std::string address;
    auto operator<=>(const Group&) const = default;
  };

  /// Where a room is filed, and how it was then.
  struct Place {
    Group group;
    Arrival arrival;
    bool is_empty = true;
  };

  std::unordered_map<RoomId, Place> places_;
  std::map<Group, std::set<Arrival>> groups_;
  Deadlines<RoomId> expiries_;
};

/// The name that the server gives a private room, from at least 16 random hex digits.
std::string invitation_name(std::string_view digits);
bool is_invitation_name(std::string_view name);

/// How many rooms are open, by what goes on in them.
struct Census {
  int playing = 0;
  int waiting = 0;
  int paused = 0;  ///< Nobody is in them.
};

/// Owns the rooms, finds them by name, token or quick match, and knows how long to keep each.
class RoomIndex {
 public:
  static constexpr std::chrono::hours time_to_keep_empty{1};

  explicit RoomIndex(const Policy& policy) : policy_(policy) {}

  RoomId next_id() const { return last_id_ + 1; }

  /// The new room takes its name from any other that has it, which lives on for its tokens.
  Room& add(Room room);

  /// As Room's, and they keep track of the token.
  void seat_second(Room& room, std::string name, KeyHash key, std::string token);
  void unseat_second(Room& room);
  void set_token(Room& room, Mark mark, std::string token);

  /// Starts or stops the room's time running out. Call it after every change.
  void update(Room& room, Time now);

  void erase(const Room& room);

  Room& at(RoomId id) { return rooms_.at(id); }
  const Room& at(RoomId id) const { return rooms_.at(id); }
  Room* find(RoomId id) { return rooms_.contains(id) ? &at(id) : nullptr; }
  Room* find_by_name(std::string_view name);
  Room* find_by_token(std::string_view token);
  Room* find_quick_match(const protocol::Join& join);

  /// A room that has been empty for long enough.
  Room* take_expired(Time now);
  std::optional<Time> next_expiry() const;

  /// The empty room to evict, if there are too many.
  Room* find_surplus();

  protocol::RoomList list(const std::optional<std::string>& after) const;
  std::size_t size() const { return rooms_.size(); }
  std::vector<RoomId> ids() const;

  /// Counts the open rooms, except the one that has this token.
  Census census(std::string_view except_token = {}) const;

 private:
  using ByName = std::map<std::string, Room*>;  ///< By `name_key`.

  ByName& names_for(const Room& room);
  void release_name(const Room& room);
  void release_token(const Room& room, Mark mark);
  Time::duration time_to_keep(const Room& room) const;

  Policy policy_;
  RoomId last_id_ = 0;
  std::unordered_map<RoomId, Room> rooms_;  ///< Its nodes never move, so pointers to them last.
  ByName public_names_;
  ByName private_names_;       ///< Kept apart, so that `list` never walks past them.
  std::set<RoomId> nameless_;  ///< Another room took their name; they get it back once it is free.
  std::unordered_map<std::string_view, Room*> by_token_;
  QuickQueue quick_queue_;

  // Two queues, so that closed matches never push out one that may yet go on.
  EvictionQueue abandoned_;
  EvictionQueue closed_;
};

}  // namespace ttt::server
