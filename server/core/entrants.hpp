// A party's players: who may enter, what each has scored against whom, and how they rank.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/core/effects.hpp"

namespace ttt::server {

/// An entrant, and what is known of them only while the server runs.
struct Contestant : Entrant {
  std::string key;                       ///< The `name_key` of the name.
  std::map<PlayerId, Meeting> meetings;  ///< By opponent.
  std::optional<ConnectionId> connection;
  std::optional<Time> ready_since;     ///< Only while connected, and in no room.
  std::optional<Time> expected_until;  ///< For a moment after each game.
  bool is_silent = false;              ///< Connected, but the heartbeat is late.
  bool is_awaited = false;             ///< The next round waits a little for them.

  std::int64_t points() const { return 2 * (wins + byes) + draws; }
  std::int64_t games() const { return wins + draws + losses; }
  bool has_played() const { return games() + byes > 0 || opponent; }
  bool is_in() const { return entry == Entry::in; }
  bool is_ranked() const { return is_in() || entry == Entry::unlisted; }
  bool can_be_paired() const { return ready_since && !is_silent; }
};

/// It notes each change for the store. Those who were removed stay, so that they can be refused.
class Entrants {
 public:
  /// A player, and their place if they have one.
  struct Ranked {
    const Contestant* player = nullptr;
    std::optional<std::int64_t> place;
  };

  explicit Entrants(const SavedParty& saved);

  const Contestant& at(PlayerId id) const { return players_.at(id); }
  std::map<PlayerId, Contestant>& all() { return players_; }
  const std::map<PlayerId, Contestant>& all() const { return players_; }
  std::optional<PlayerId> find_by_token(std::string_view token) const;
  std::optional<PlayerId> find_by_name(std::string_view name) const;
  std::size_t headcount() const;

  /// Gives the player, to change what is stored of them.
  Contestant& change(PlayerId id);

  /// Refuses a name that anybody but this player has.
  Refused check_name(std::string_view name, std::optional<PlayerId> own = std::nullopt) const;
  void rename(PlayerId id, const std::string& name);

  /// Makes room for one more, by dropping somebody who has never played and is not connected.
  Refused make_room();
  PlayerId add(const std::string& token, const std::string& name);
  void drop_if_never_played(PlayerId id);

  /// The player gets a new token, and the old one is refused from now on.
  void replace_token(PlayerId id, const std::string& token);

  /// One more game against that opponent has ended, and gave the player these points.
  void note_meeting(PlayerId id, PlayerId opponent, std::int64_t points);
  std::int64_t times_met(PlayerId one, PlayerId other) const;

  /// Those who are in, the leader first.
  std::vector<Ranked> ranking(protocol::Format format) const;

  /// Adds what the store does not have yet.
  void save(std::vector<Change>& changes);

 private:
  std::optional<PlayerId> find_one_to_drop(bool is_in) const;
  std::int64_t points_against_equals(const Contestant& player) const;

  std::string party_;
  std::map<PlayerId, Contestant> players_;  ///< In order of arrival.
  std::vector<PlayerId> unsaved_;
  std::vector<Meeting> unsaved_meetings_;
};

}  // namespace ttt::server
