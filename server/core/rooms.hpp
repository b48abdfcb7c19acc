#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/core/computer_queue.hpp"
#include "server/core/peers.hpp"
#include "server/core/room_index.hpp"

namespace ttt::server {

/// Carries out the requests that concern a room: it seats people, passes what they do to their
/// Room, and has each change stored and sent to everyone there.
class Rooms {
 public:
  Rooms(Effects& effects, const Policy& policy, TokenSource new_token, Names& names, Peers& peers,
        ComputerQueue& computer);

  /// Takes back what an earlier run left. Throws std::invalid_argument for a match that it cannot.
  void restore(const std::vector<SavedMatch>& matches);

  // Coming and going.
  Refused handle(Peer& peer, const protocol::Join& join);
  Refused handle(Peer& peer, const protocol::Resume& resume);
  Refused handle(Peer& peer, const protocol::Watch& watch);
  Refused handle(Peer& peer, const protocol::Presence& presence);
  Refused handle(Peer& peer, const protocol::Leave& leave);

  /// The peer's connection has ended. Its seat is kept, unless the room only waited.
  void disconnect(Peer& peer);

  /// From now on the seat's games are this name's, and are played with this key.
  void rename_seat(RoomId id, Mark mark, std::string name, KeyHash key);

  // Playing and talking.
  Refused handle(Peer& peer, const protocol::Play& play);
  Refused handle(Peer& peer, const protocol::Resign& resign);
  Refused handle(Peer& peer, const protocol::Again& again);
  Refused handle(Peer& peer, const protocol::Withdraw& withdraw);
  Refused handle(Peer& peer, const protocol::Undo& undo);
  Refused handle(Peer& peer, const protocol::AskHint& hint);
  Refused handle(Peer& peer, const protocol::Say& say);
  Refused handle(Peer& peer, const protocol::AskRecap& recap);

  /// A move that comes too late is ignored.
  void play_for_computer(const ComputerMove& move);

  // A party's games.

  /// Makes a room for these two, whose setup lacks only its id, name and tokens, and seats them.
  RoomId open_game(MatchSetup setup, const ByMark<ConnectionId>& players);
  void return_to_seat(Peer& peer, RoomId id, Mark mark);

  /// Makes a seat this key's, with a token that its earlier player does not have.
  void hand_over_seat(RoomId id, Mark mark, KeyHash key);

  /// Closes the room, as if the loser had left. With no loser, the game has no result.
  void stop_game(RoomId id, std::optional<Mark> loser);

  /// Called after each change to a party's room.
  std::function<void(const Room&)> on_party_game;

  // The rest.

  /// Calls every player Guest whose name has this `name_key`, and says how many they were.
  int forget(const std::string& key);

  /// The clocks that have started since the last call start again, now. See Hub::start_clocks.
  void restart_new_clocks();

  /// Ends the games whose time has run out, and drops the rooms that have expired.
  void tick();
  std::optional<Time> next_deadline() const;

  const RoomIndex& index() const { return index_; }

 private:
  void make_room(Peer& peer, const protocol::Join& join, std::string token);
  Refused take_second_seat(Peer& peer, Room& room, const protocol::Join& join, std::string token);
  void give_up_second_seat(Peer& peer, Room& room);
  void seat(Peer& peer, Room& room, Mark mark);
  void admit(Peer& peer, Room& room, std::optional<Mark> mark);
  void follow_phase(Peer& peer, Room& room, Phase before, bool has_news);
  std::string unused_name(std::string_view prefix);

  Refused act(Peer& peer, const auto& action);
  Refused answer_with_state(const Peer& peer);
  void save_setup(const Room& room);
  void save_and_publish(Room& room, std::optional<ConnectionId> cause = std::nullopt);
  void publish(Room& room);
  void queue_computer_move(const Room& room);
  void broadcast_state(const Room& room);
  void discard(Room& room);

  Effects& effects_;
  Policy policy_;
  TokenSource new_token_;
  Names& names_;
  Peers& peers_;
  ComputerQueue& computer_;
  RoomIndex index_;
  Deadlines<RoomId> deadlines_;
  std::vector<RoomId> new_clocks_;
};

/// Refuses a peer that is in a room.
Refused check_outside(const Peer& peer);

}  // namespace ttt::server
