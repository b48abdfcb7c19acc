#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "server/core/codes.hpp"
#include "server/core/party.hpp"
#include "server/core/rooms.hpp"

namespace ttt::server {

/// Carries out the requests that concern a party: it opens parties, lets people in, gives each pair
/// a room, and sends the news. A connection has to do with one party at a time, or with none.
class Parties {
 public:
  Parties(Effects& effects, TokenSource new_token, Codes& codes, Peers& peers, Rooms& rooms);
  Parties(const Parties&) = delete;
  Parties& operator=(const Parties&) = delete;

  /// Takes back what an earlier run left, after the rooms.
  void restore(const std::vector<SavedParty>& parties);

  Refused handle(Peer& peer, const protocol::OpenParty& rules);
  Refused handle(Peer& peer, const protocol::Enter& enter);
  Refused handle(Peer& peer, const protocol::Follow& follow);
  Refused handle(Peer& peer, const protocol::Steer& steer);
  Refused handle(Peer& peer, const protocol::ListFinishedParties& query);

  /// The connection is about to have this name. Its player takes it too, if the party gathers.
  Refused rename(ConnectionId id, const std::string& name);

  /// The peer is about to be handed this name. A player who had to make do with its numbered form
  /// takes it even after the start, unless somebody in the party has it.
  void give_name(const Peer& peer, const std::string& name);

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
  std::optional<PlayerId> player_of(ConnectionId id) const;
  Refused open(Peer& host, PartySetup setup, Party* former);
  Refused take_over(Peer& peer, Party& party, const std::string& token, const std::string& code);
  Refused steer_party(Party& party, const protocol::Steer& steer);
  Refused steer_player(Party& party, PlayerId id, const protocol::Steer& steer);
  Refused open_next(Peer& host, Party& party);
  Refused rename_player(Party& party, PlayerId id, const std::string& name);
  Refused make_way(const Peer& host, const Party* spared);
  std::string unused_name();
  void listen(ConnectionId id, Party& party);
  void stop_listening(ConnectionId id);
  void remove_player(Party& party, PlayerId id);
  void turn_away(Party& party, ConnectionId id, PlayerId as);
  void save(Party& party);
  void advance(Party& party);
  void begin_game(Party& party, const ByMark<PlayerId>& pair);
  void follow_game(const Room& room);
  void tell(Party& party, const std::vector<ConnectionId>& audience, bool as_host = false);
  std::vector<protocol::State> boards_of(const Party& party) const;
  void discard(Party& party);

  Effects& effects_;
  TokenSource new_token_;
  Codes& codes_;
  Peers& peers_;
  Rooms& rooms_;
  std::map<std::string, Party> parties_;  ///< By name. Its nodes never move.
  std::unordered_map<ConnectionId, Party*> party_of_;
  /// The one token under which each connection has entered each party.
  std::unordered_map<ConnectionId, std::map<std::string, std::string>> tokens_;
  Deadlines<std::string> deadlines_;
};

}  // namespace ttt::server
