// What the core asks of the world, and when. It touches no socket, database or clock itself.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <variant>
#include <vector>

#include "common/protocol/requests.hpp"
#include "common/protocol/responses.hpp"

namespace ttt::server {

using Time = std::chrono::steady_clock::time_point;
using ConnectionId = std::uint64_t;
using RoomId = std::int64_t;

/// Programs on the server's own machine are spared the limits for one address.
inline bool is_loopback(std::string_view address) {
  return address.starts_with("127.") || address == "::1";
}

/// One response for several connections, so that it is encoded only once.
struct Send {
  std::vector<ConnectionId> to;
  protocol::Response response;
};

/// A request that only the store can answer.
using Query = std::variant<protocol::ListGames, protocol::ListStandings, protocol::AskRivalry>;

/// The side that the server's computer plays, and how well.
struct ComputerSeat {
  Mark mark = Mark::O;
  engine::Level level = engine::Level::best;
  bool operator==(const ComputerSeat&) const = default;
};

/// The part of a match that is fixed once it has begun. Until O sits, O has no name or token.
struct MatchSetup {
  RoomId id = 0;
  std::string room;
  protocol::Settings settings;
  bool quick = false;
  ByMark<std::string> names;
  ByMark<std::string> tokens;
  std::string address;  ///< Of the player who made the room.
  std::optional<ComputerSeat> computer;
  bool held = false;  ///< O sat down while X was away, and the match begins when X is back.
  std::optional<std::string> party;  ///< The one whose game it is. It then has no second game.
  bool operator==(const MatchSetup&) const = default;
};

/// The part that changes.
struct MatchProgress {
  RoomId id = 0;
  Progress progress;
  std::optional<Mark> quitter;  ///< Who closed the match, and so gave up their token.
  bool operator==(const MatchProgress&) const = default;
};

struct ForgetMatch {
  RoomId id = 0;
};

/// A party, apart from its players.
struct PartySetup {
  std::string name;
  std::string key;
  std::string variant;
  int clock = 0;
  std::string address;  ///< Of its host.
  protocol::PartyStatus status = protocol::PartyStatus::gathering;
  std::chrono::milliseconds left{0};
  bool operator==(const PartySetup&) const = default;
};

/// What is stored of a party's player.
struct Entrant {
  std::string party;
  std::string token;
  std::string name;  ///< Empty if the operator had it forgotten.
  std::int64_t wins = 0;
  std::int64_t draws = 0;
  std::int64_t losses = 0;
  std::int64_t extra_games_as_x = 0;  ///< Those as X, less those as O.
  std::optional<RoomId> room;         ///< Of their game in play.
  Mark mark = Mark::O;                ///< In their latest game.
  std::string opponent;               ///< The token of the other player in that game.
  bool removed = false;
  bool operator==(const Entrant&) const = default;
};

struct ForgetParty {
  std::string name;
};

/// Something to store. Nothing that is sent after it may go out until it is committed. A game's id
/// here is that of its room; the store gives it another.
using Change = std::variant<MatchSetup, MatchProgress, ForgetMatch, protocol::GameRecord,
                            PartySetup, Entrant, ForgetParty>;

/// All that follows from one event.
struct Effects {
  std::vector<Change> changes;
  std::vector<Send> sends;
  std::optional<Query> query;         ///< Its answer goes to the connection that asked.
  std::vector<ConnectionId> closes;   ///< After their sends. The hub has already forgotten them.
  std::vector<ConnectionId> charges;  ///< Who added each match or game to the database.

  void clear() {
    changes.clear();
    sends.clear();
    query.reset();
    closes.clear();
    charges.clear();
  }
};

/// A position in which the computer has to move.
struct ComputerTurn {
  RoomId room = 0;
  std::int64_t game = 0;
  std::int64_t ply = 0;
  Position position;
  engine::Level level;
  std::size_t others_waiting = 0;  ///< How many more such turns there are.
  std::int64_t undos = 0;  ///< The room's count. After another, the same ply is another position.
};

struct ComputerMove {
  RoomId room = 0;
  protocol::Play play;
  std::int64_t undos = 0;
};

/// A game to review, or one position to give a hint for.
struct Study {
  ConnectionId asker = 0;
  std::vector<Position> positions;
  bool is_hint = false;
};

/// What came of a Study.
struct Advice {
  ConnectionId asker = 0;
  protocol::Response response;
};

/// A match as the store gives it back.
struct SavedMatch {
  MatchSetup setup;
  MatchProgress latest;
  bool operator==(const SavedMatch&) const = default;
};

struct SavedParty {
  PartySetup setup;
  std::vector<Entrant> entrants;            ///< In order of arrival.
  std::optional<std::chrono::seconds> age;  ///< Of the stored setup, by the calendar.
};

/// Where the store has no name, so that the hub must not have one either.
struct Forgotten {
  std::vector<std::pair<RoomId, Mark>> seats;
  std::vector<std::pair<std::string, std::string>> entrants;  ///< By party and token.
};

inline std::optional<Time> earliest(std::initializer_list<std::optional<Time>> times) {
  std::optional<Time> first;
  for (const auto& time : times) {
    if (time && (!first || *time < *first)) first = time;
  }
  return first;
}

/// At most one deadline for each id, in order of time.
template <typename Id>
class Deadlines {
 public:
  /// Replaces the id's deadline, or removes it.
  void set(const Id& id, std::optional<Time> time) {
    if (const auto old = by_id_.find(id); old != by_id_.end()) {
      by_time_.erase({old->second, id});
      by_id_.erase(old);
    }
    if (!time) return;
    by_id_.emplace(id, *time);
    by_time_.emplace(*time, id);
  }

  std::size_t size() const { return by_id_.size(); }

  std::optional<Time> of(const Id& id) const {
    const auto found = by_id_.find(id);
    return found == by_id_.end() ? std::nullopt : std::optional(found->second);
  }

  std::optional<Time> next() const {
    return by_time_.empty() ? std::nullopt : std::optional(by_time_.begin()->first);
  }

  /// Removes and returns the earliest id that is due by then.
  std::optional<Id> take_due(Time time) {
    if (by_time_.empty() || by_time_.begin()->first > time) return std::nullopt;
    Id id = by_time_.begin()->second;
    set(id, std::nullopt);
    return id;
  }

 private:
  std::set<std::pair<Time, Id>> by_time_;
  std::unordered_map<Id, Time> by_id_;
};

}  // namespace ttt::server
