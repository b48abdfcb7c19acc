#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "server/core/party.hpp"
#include "server/core/rooms.hpp"

namespace ttt::server {

/// Carries out the requests that concern a party: it opens parties, lets people in, gives each pair
/// a room, and sends the news. A connection has to do with one party at a time, or with none.
class Parties {
 public:
  Parties(Effects& effects, TokenSource new_token, Peers& peers, Rooms& rooms);
  Parties(const Parties&) = delete;
  Parties& operator=(const Parties&) = delete;

  /// Takes back what an earlier run left, after the rooms.
  void restore(const std::vector<SavedParty>& parties);

  Refused handle(Peer& peer, const protocol::OpenParty& open);
  Refused handle(Peer& peer, const protocol::Enter& enter);
  Refused handle(Peer& peer, const protocol::Follow& follow);
  Refused handle(Peer& peer, const protocol::Steer& steer);

  /// Whether the connection has entered a party, or follows one.
  bool has(ConnectionId id) const { return party_of_.contains(id); }

  /// If the connection is a player's, they are not paired until they enter again.
  void rest(ConnectionId id);

  /// A player rests, and goes on hearing of the party. One who only follows hears no more.
  void step_out(ConnectionId id);
  void disconnect(ConnectionId id);

  /// Removes every player whose name has this `name_key`, and the name with them. Says how many.
  int forget(const std::string& key);

  /// Pairs those who are ready, sends news, and ends and drops the parties whose time has come.
  void tick();
  std::optional<Time> next_deadline() const { return deadlines_.next(); }

  /// Of those that are not over.
  std::vector<protocol::PartySummary> summaries() const;
  int count_players_between_games() const;

 private:
  Party* find(std::string_view name);
  Refused make_way(const Peer& host);
  std::string unused_name();
  void listen(ConnectionId id, Party& party);
  void remove_player(Party& party, PlayerId id);
  void save(Party& party);
  void advance(Party& party);
  void begin_game(Party& party, const ByMark<PlayerId>& pair);
  void follow_game(const Room& room);
  void tell(Party& party, const std::vector<ConnectionId>& audience);
  std::vector<protocol::State> boards_of(const Party& party) const;
  void discard(Party& party);

  Effects& effects_;
  TokenSource new_token_;
  Peers& peers_;
  Rooms& rooms_;
  std::map<std::string, Party> parties_;  ///< By name. Its nodes never move.
  std::unordered_map<ConnectionId, Party*> party_of_;
  Deadlines<std::string> deadlines_;
};

}  // namespace ttt::server
