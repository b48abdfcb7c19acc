// A timed tournament among whoever comes: its players, their points, and who meets whom.
#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/core/effects.hpp"

namespace ttt::server {

/// A player's place in the order of arrival.
using PlayerId = std::size_t;

/// What pairing knows of a player who is ready.
struct Candidate {
  PlayerId id = 0;
  Time ready_since;
  std::int64_t points = 0;
  std::int64_t extra_games_as_x = 0;
  Mark last_mark = Mark::O;
  std::optional<PlayerId> last_opponent;
};

/// Who plays whom, and on which side. `others` is how many more are playing or have just finished.
std::vector<ByMark<PlayerId>> pair_up(std::vector<Candidate> ready, std::size_t others, Time now);

/// One party: its players, their points, who is ready, and who has been told what. Its games are
/// played in rooms, of which it knows only the ids.
class Party {
 public:
  /// An entrant, and what is known of them only while the server runs.
  struct Player : Entrant {
    std::string key;  ///< The `name_key` of the name.
    std::optional<ConnectionId> connection;
    std::optional<Time> ready_since;  ///< Only while connected, and in no room.
    std::optional<Time> finished_at;  ///< Of their last game.

    std::int64_t points() const { return 2 * wins + draws; }
    std::int64_t games() const { return wins + draws + losses; }
  };

  /// A connection that has entered, or follows, or both.
  struct Listener {
    std::optional<PlayerId> player;
    bool follows = false;
    std::int64_t changes_told = 0;
    Time told_at;
  };

  /// A party with nobody connected. A new one has no entrants, and no age.
  Party(const SavedParty& saved, Time now);

  // Coming and going.
  Refused check_entry(std::string_view token, std::string_view name) const;

  /// Makes the connection that token's player, and ready if they can be. Gives the connection that
  /// was the player before, if that is another.
  std::optional<ConnectionId> enter(ConnectionId id, const std::string& token,
                                    const std::string& name, Time now);
  void follow(ConnectionId id) { listeners_[id].follows = true; }
  void rest(ConnectionId id);
  void disconnect(ConnectionId id, Time now);

  // What the host can do.
  Refused start(Time now);
  void end();

  /// Their token and name are refused from now on. Any game of theirs must have ended.
  void remove(PlayerId id);

  /// Of a player who has been removed.
  void erase_name(PlayerId id);

  // Games.

  /// Ends the party if its time is up, and else gives the games that should begin.
  std::vector<ByMark<PlayerId>> advance(Time now);
  void begin_game(RoomId room, const ByMark<PlayerId>& pair);
  void note_board_change() { ++board_changes_; }

  /// A game with no result does not count.
  void finish_game(RoomId room, const std::optional<Result>& result, Time now);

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
  const Player& player(PlayerId id) const { return players_.at(id); }
  const std::map<ConnectionId, Listener>& listeners() const { return listeners_; }
  std::optional<PlayerId> find_by_token(std::string_view token) const;
  std::optional<PlayerId> find_by_name(std::string_view name) const;

  /// The rooms of the games in play, the leaders' first.
  std::vector<RoomId> games() const;
  protocol::PartyState state(Time now) const;
  protocol::PartySummary summary() const;

 private:
  std::vector<const Player*> ranking() const;
  std::size_t headcount() const;
  std::chrono::milliseconds time_left(Time now) const;
  std::int64_t changes_for(const Listener& listener) const;
  void release(ConnectionId id);
  void set_status(protocol::PartyStatus status);
  void note_change(const Player& player);

  PartySetup setup_;
  std::vector<Player> players_;  ///< With those who were removed, so that they can be refused.
  std::map<ConnectionId, Listener> listeners_;
  std::vector<Entrant> unsaved_;
  std::optional<Time> saved_at_;  ///< Nothing while the store lacks the status.
  Time ends_at_;
  Time idle_since_;  ///< When it finished or, while it gathers, when somebody was last connected.
  Time next_news_;
  std::int64_t changes_ = 0;
  std::int64_t board_changes_ = 0;
};

}  // namespace ttt::server
