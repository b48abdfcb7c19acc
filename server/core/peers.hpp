#pragma once

#include <chrono>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "server/core/names.hpp"
#include "server/core/room.hpp"

namespace ttt::server {

/// What the core knows of one connection.
struct Peer {
  ConnectionId id = 0;
  std::string address;
  std::string name;    ///< Empty until it has said hello.
  std::string wanted;  ///< The name that it asked for, if that is another key's.
  KeyHash key;
  Room* room = nullptr;
  std::optional<Mark> mark;  ///< In that room. A spectator has none.
  Time last_heard;
  std::chrono::seconds max_silence{0};  ///< If it has promised a heartbeat.
  int refusals_in_a_row = 0;
  ChatLimit chat;
};

/// A name that a peer is about to be given.
struct Naming {
  std::string name;
  std::string wanted;
  KeyHash key;
};

/// Everyone who is connected: it greets and names them, and hangs up on those who fall silent or
/// are refused too often. Hanging up only adds to the effects' `closes`; the hub does the rest.
class Peers {
 public:
  Peers(Effects& effects, const Policy& policy, std::string server_id, Names& names)
      : effects_(effects),
        names_(names),
        grace_(policy.grace),
        serves_page_(policy.serves_page),
        server_id_(std::move(server_id)) {}

  void add(ConnectionId id, std::string address);
  void await_hello(ConnectionId id, Time now) {
    deadlines_.set(id, now + protocol::time_to_say_hello);
  }
  void erase(ConnectionId id);
  Peer& at(ConnectionId id) { return peers_.at(id); }
  const Peer& at(ConnectionId id) const { return peers_.at(id); }
  bool contains(ConnectionId id) const { return peers_.contains(id); }

  Refused handle(Peer& peer, const protocol::Hello& hello);
  Refused handle(Peer& peer, const protocol::Ping& ping);

  /// What the peer would be called if it asked for this name, with this key or else its own.
  Naming name_for(const Peer& peer, std::string_view asked, const std::optional<std::string>& key);

  /// Gives the peer that name, and tells it so.
  void welcome(Peer& peer, Naming naming);

  /// Those who have a key, and asked for another key's name. The oldest connection comes first.
  const std::set<ConnectionId>& claimants() const { return claimants_; }

  /// Calls everyone Guest whose name has this `name_key`, and says how many they were.
  int forget(const std::string& key);

  /// Answers a request with an error.
  void refuse(Peer& peer, const Refusal& why);

  /// Tells the peer why, though it asked nothing, and hangs up.
  void expel(const Peer& peer, const Refusal& why);

  /// From now on, the peer may be silent for this long and no longer.
  void limit_silence(Peer& peer, std::chrono::seconds limit);

  /// Whether its heartbeat is late, as when a phone has left the network without a word.
  bool is_silent(ConnectionId id) const;

  /// A peer whose silence should be checked by now, if there is any.
  Peer* take_due();
  void check_silence(const Peer& peer);
  std::optional<Time> next_deadline() const { return deadlines_.next(); }

 private:
  void set_name(Peer& peer, Naming naming);

  Effects& effects_;
  Names& names_;
  std::chrono::seconds grace_;
  bool serves_page_;
  std::string server_id_;
  std::unordered_map<ConnectionId, Peer> peers_;  ///< Its nodes never move.
  std::set<ConnectionId> claimants_;
  Deadlines<ConnectionId> deadlines_;
};

}  // namespace ttt::server
