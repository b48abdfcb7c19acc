#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "server/core/room.hpp"

namespace ttt::server {

/// What the core knows of one connection.
struct Peer {
  ConnectionId id = 0;
  std::string address;
  std::string name;  ///< Empty until it has said hello.
  Room* room = nullptr;
  std::optional<Mark> mark;  ///< In that room. A spectator has none.
  Time last_heard;
  std::chrono::seconds max_silence{0};  ///< If it has promised a heartbeat.
  int refusals_in_a_row = 0;
  ChatLimit chat;
};

/// Everyone who is connected: it greets and names them, and hangs up on those who fall silent or
/// are refused too often. Hanging up only adds to the effects' `closes`; the hub does the rest.
class Peers {
 public:
  Peers(Effects& effects, const Policy& policy, std::string server_id)
      : effects_(effects), grace_(policy.grace), server_id_(std::move(server_id)) {}

  void add(ConnectionId id, std::string address);
  void erase(ConnectionId id);
  Peer& at(ConnectionId id) { return peers_.at(id); }
  const Peer& at(ConnectionId id) const { return peers_.at(id); }
  bool contains(ConnectionId id) const { return peers_.contains(id); }

  Refused handle(Peer& peer, const protocol::Hello& hello);
  Refused handle(Peer& peer, const protocol::Ping& ping);

  /// Gives the peer this name, and tells it so.
  void welcome(Peer& peer, std::string_view name);

  /// Calls everyone Guest whose name has this `name_key`, and says how many they were.
  int forget(const std::string& key);

  /// Answers a request with an error.
  void refuse(Peer& peer, const Refusal& why);

  /// Tells the peer why, though it asked nothing, and hangs up.
  void expel(const Peer& peer, const Refusal& why);

  /// From now on, the peer may be silent for this long and no longer.
  void limit_silence(Peer& peer, std::chrono::seconds limit);

  /// A peer whose silence should be checked by now, if there is any.
  Peer* take_due();
  void check_silence(const Peer& peer);
  std::optional<Time> next_deadline() const { return deadlines_.next(); }

 private:
  Effects& effects_;
  std::chrono::seconds grace_;
  std::string server_id_;
  std::unordered_map<ConnectionId, Peer> peers_;  ///< Its nodes never move.
  Deadlines<ConnectionId> deadlines_;
};

}  // namespace ttt::server
