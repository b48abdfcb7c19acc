#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>

#include "server/core/quick_queue.hpp"
#include "server/core/room.hpp"
#include "server/core/shelf.hpp"

namespace ttt::server {

/// The name that the server gives a private room, from at least 16 random hex digits.
std::string invitation_name(std::string_view digits);
bool is_invitation_name(std::string_view name);

/// Owns the rooms, finds them by name, token or quick match, and knows how long to keep each.
class Lobby {
 public:
  static constexpr std::chrono::hours time_to_keep_empty{1};

  struct Census {
    int playing = 0;
    int waiting = 0;
    int paused = 0;  ///< Nobody is in them.
  };

  Lobby(std::size_t max_empty_rooms, std::chrono::seconds grace)
      : max_empty_rooms_(max_empty_rooms), grace_(grace) {}

  RoomId next_id() const { return last_id_ + 1; }

  /// The new room takes its name from any other that has it, which lives on for its tokens.
  Room& add(Room room);

  /// Seats the second player.
  void begin(Room& room, Room::Seat second);

  /// Shelves the room if it is empty, and takes it back if it is not. Call it after every change.
  void refile(Room& room, Time now);

  void erase(const Room& room);

  Room& at(RoomId id) { return rooms_.at(id); }
  Room* find(RoomId id) { return rooms_.contains(id) ? &at(id) : nullptr; }
  Room* find_by_name(std::string_view name);
  Room* find_by_token(std::string_view token);
  Room* find_quick_match(const protocol::Join& join);

  /// A room that has been empty for long enough.
  Room* take_expired(Time now);
  std::optional<Time> next_expiry() const;

  /// The empty room to give up, if there are too many.
  Room* find_surplus();

  protocol::RoomList list(const std::optional<std::string>& after) const;
  std::size_t size() const { return rooms_.size(); }

  /// Counts the open rooms, except the one that has this token.
  Census census(std::string_view except_token = {}) const;

 private:
  using ByName = std::map<std::string, Room*>;  ///< The names are folded.

  ByName& names_for(const Room& room);
  void release_name(const Room& room);
  void release_token(const Room& room, Mark mark);
  Time::duration time_to_keep(const Room& room) const;

  std::size_t max_empty_rooms_;
  std::chrono::seconds grace_;
  RoomId last_id_ = 0;
  std::unordered_map<RoomId, Room> rooms_;  ///< Its nodes never move, so pointers to them last.
  ByName public_names_;
  ByName private_names_;       ///< Kept apart, so that `list` never walks past them.
  std::set<RoomId> nameless_;  ///< Another room took their name; they get it back once it is free.
  std::unordered_map<std::string_view, Room*> by_token_;
  QuickQueue quick_queue_;

  // Two shelves, so that closed matches never push out one that may yet go on.
  Shelf abandoned_;
  Shelf closed_;
};

}  // namespace ttt::server
