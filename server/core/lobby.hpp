#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>

#include "server/core/deadlines.hpp"
#include "server/core/room.hpp"

namespace ttt::server {

/// Owns the rooms, finds them by name, token or quick match, and knows how long to keep each.
class Lobby {
 public:
  static constexpr std::chrono::hours time_to_keep_empty{1};

  struct Census {
    int playing = 0;
    int waiting = 0;
    int paused = 0;  ///< Nobody is in them.
  };

  explicit Lobby(std::size_t max_empty_rooms) : max_empty_rooms_(max_empty_rooms) {}

  RoomId next_id() const { return last_id_ + 1; }

  /// The new room takes its name from any other that has it, which lives on for its tokens.
  Room& add(Room room);

  /// Seats the second player.
  void begin(Room& room, Room::Seat second);

  /// Files the room according to who is in it. Call it after every change.
  void refile(Room& room, Time now);

  void erase(const Room& room);

  Room& at(RoomId id) { return rooms_.at(id); }
  Room* find_by_name(std::string_view name);
  Room* find_by_token(std::string_view token);

  /// The longest-waiting quick match that agrees with these settings.
  Room* find_quick_match(const protocol::Join& join);

  /// A room that has been empty for long enough.
  Room* take_expired(Time now);
  std::optional<Time> next_expiry() const { return earliest({abandoned_.next(), closed_.next()}); }

  /// The longest-empty room of this room's kind, if there are too many of that kind.
  Room* take_surplus(const Room& just_emptied);

  protocol::RoomList list(const std::optional<std::string>& after) const;
  std::size_t size() const { return rooms_.size(); }

  /// Counts the open rooms, except the one that has this token.
  Census census(std::string_view except_token = {}) const;

 private:
  void release_name(const Room& room);
  Deadlines<RoomId>& shelf_for(const Room& room);

  std::size_t max_empty_rooms_;
  RoomId last_id_ = 0;
  std::unordered_map<RoomId, Room> rooms_;  ///< Its nodes never move, so pointers to them last.
  std::map<std::string, Room*> by_name_;    ///< By folded name, in the order of `list`.
  std::set<RoomId> nameless_;  ///< Taken over; each gets its name back once that is free.
  std::unordered_map<std::string_view, Room*> by_token_;
  std::map<RoomId, Room*> quick_queue_;  ///< Ids grow, so the first has waited longest.

  // Two shelves of empty rooms, so that closed matches never push out one that may yet go on.
  Deadlines<RoomId> abandoned_;
  Deadlines<RoomId> closed_;
};

}  // namespace ttt::server
