// A timed tournament among whoever comes.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/core/entrants.hpp"

namespace ttt::server {

/// One party: its time, who is ready, when games begin, and who has been told what. Its games are
/// played in rooms, of which it knows only the ids.
class Party {
 public:
  /// A connection that has entered, or follows, or both.
  struct Listener {
    std::optional<PlayerId> player;
    bool follows = false;
    bool is_host = false;
    std::int64_t changes_told = 0;
    Time told_at;
  };

  /// A party with nobody connected. A new one has no entrants, and no age.
  Party(const SavedParty& saved, Time now);

  // Coming and going.

  /// Adds a player, unless the token has one. Refuses a token that is no longer in.
  Refused admit(const std::string& token, const std::string& name);
  Refused check_still_in(PlayerId id) const;

  /// Makes the connection that player, and ready if they can be. Gives the connection that was the
  /// player before, if that is another.
  std::optional<ConnectionId> enter(ConnectionId id, PlayerId player_id, Time now);
  void follow(ConnectionId id) { listeners_[id].follows = true; }
  void note_host(ConnectionId id);
  void rest(ConnectionId id);
  void disconnect(ConnectionId id, Time now);

  // What the host can do.
  Refused start(std::optional<protocol::Format> format, Time now);
  void end();

  /// For a round that is cut short.
  void take_back_bye();
  void set_next(std::string name);
  Refused rename(PlayerId id, const std::string& name);

  /// Their token and name are refused until `restore`. Call it before any game of theirs is
  /// stopped, since that may end the party.
  void remove(PlayerId id);
  Refused restore(PlayerId id);

  /// Gives the player a new token, for the connection that is about to enter with it. Whoever that
  /// connection was before is dropped, if they never played.
  void hand_over(PlayerId id, const std::string& token, ConnectionId to);

  /// Of a player who has been removed.
  void erase_name(PlayerId id);

  // Games.

  /// Ends the party if its time is up, and else gives the games that should begin.
  std::vector<ByMark<PlayerId>> advance(Time now,
                                        const std::function<bool(ConnectionId)>& is_silent);
  void begin_game(RoomId room, const ByMark<PlayerId>& pair);
  void note_board_change() { ++board_changes_; }
  void finish_game(RoomId room, const std::string& room_name, const Match& match, Time now);

  /// Adds what the store does not have yet. Call it after every change.
  void save(std::vector<Change>& changes, Time now);

  /// Those who have not been told the latest, if it is time to tell them.
  std::vector<ConnectionId> take_listeners_behind(Time now);

  /// Notes that the connection is being told the latest, and gives what it is to the party.
  Listener note_told(ConnectionId id, Time now);

  /// When to call `advance` next.
  Time deadline() const;
  bool has_expired(Time now) const;

  const PartySetup& setup() const { return setup_; }
  const std::string& name() const { return setup_.name; }
  bool is(protocol::PartyStatus status) const { return setup_.status == status; }
  Time idle_since() const { return idle_since_; }
  const Entrants& entrants() const { return entrants_; }
  const std::map<ConnectionId, Listener>& listeners() const { return listeners_; }

  /// The rooms of the games in play, the leaders' first.
  std::vector<RoomId> games() const;

  /// What everyone is told, and what this listener is told besides.
  protocol::PartyState state(Time now) const;
  void add_own_part(protocol::PartyState& state, const Listener& listener) const;
  protocol::PartySummary summary(Time now) const;

 private:
  bool is_in_rounds() const { return setup_.format == protocol::Format::rounds; }
  void check_on_players(Time now, const std::function<bool(ConnectionId)>& is_silent);
  bool is_round_due(Time now) const;
  void begin_round(std::optional<PlayerId> sits_out);
  std::chrono::milliseconds time_left(Time now) const;
  std::int64_t changes_for(const Listener& listener) const;
  void release(ConnectionId id);
  void set_status(protocol::PartyStatus status);
  void note_new_setup();
  Contestant& change(PlayerId id);

  PartySetup setup_;
  Entrants entrants_;
  std::map<ConnectionId, Listener> listeners_;
  std::optional<Time> saved_at_;  ///< Nothing while the store lacks a change to the setup.
  Time ends_at_;
  Time idle_since_;  ///< When it finished or, while it gathers, when somebody was last connected.
  Time last_game_ended_;
  Time next_news_;
  std::int64_t changes_ = 0;
  std::int64_t board_changes_ = 0;
};

}  // namespace ttt::server
