// What the core asks of the world, and when. It touches no socket, database or clock itself.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "common/protocol/responses.hpp"
#include "server/core/deadlines.hpp"

namespace ttt::server {

using ConnectionId = std::uint64_t;
using RoomId = std::int64_t;

/// Gives a new, unguessable string of at least 16 characters each time.
using TokenSource = std::function<std::string()>;

/// What follows from the operator's options.
struct Policy {
  std::size_t max_empty_rooms = 10'000;
  std::chrono::seconds grace{120};  ///< The time that an absent player has to return.
  bool chat = true;
  bool computer = true;
};

/// Programs on the server's own machine are spared the limits for one address.
inline bool is_loopback(std::string_view address) {
  return address.starts_with("127.") || address == "::1";
}

// What is stored.

/// How far a room has come in seating its players. X made the room, and O is the second to sit.
///
///     waiting ------------- O sits ------------> underway
///     reserved ------------ O sits ------------> underway
///        ^ X returns                                ^ X returns
///        v X goes away       O sits -->             |
///     unattended           <-- O leaves            held
enum class Phase : std::uint8_t {
  waiting,     ///< X is alone, and the room ends with X's connection. It is not stored.
  reserved,    ///< X is alone, and can come back by a token of their own choosing.
  unattended,  ///< The same, but X is disconnected or is looking away.
  held,        ///< O sat down meanwhile, and waits for X.
  underway     ///< Both have been there.
};

/// The side that the server's computer plays, and how well.
struct ComputerSeat {
  Mark mark = Mark::O;
  engine::Level level = engine::Level::best;
  bool operator==(const ComputerSeat&) const = default;
};

/// The part of a match that seldom changes. Until O sits, O has no name or token.
struct MatchSetup {
  RoomId id = 0;
  std::string room;
  protocol::Settings settings;
  bool quick = false;
  ByMark<std::string> names;
  ByMark<std::string> tokens;
  std::string address;  ///< Of the player who made the room.
  std::optional<ComputerSeat> computer;
  Phase phase = Phase::underway;
  std::optional<std::string> party;  ///< The one whose game it is. It then has no second game.
  bool operator==(const MatchSetup&) const = default;
};

/// The part that changes with each move.
struct MatchProgress {
  RoomId id = 0;
  Progress progress;
  std::optional<Mark> quitter;  ///< Who closed the match, and so gave up their token.
  bool operator==(const MatchProgress&) const = default;
};

/// A match that can no longer be resumed.
struct DeleteMatch {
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

/// A party that is no longer kept, with its players.
struct DeleteParty {
  std::string name;
};

/// Something to store. A finished game gets its id and its time from the store.
using Change = std::variant<MatchSetup, MatchProgress, DeleteMatch, protocol::GameRecord,
                            PartySetup, Entrant, DeleteParty>;

/// A match as the store gives it back.
struct SavedMatch {
  MatchSetup setup;
  MatchProgress latest;
  bool operator==(const SavedMatch&) const = default;
};

/// A party as the store gives it back.
struct SavedParty {
  PartySetup setup;
  std::vector<Entrant> entrants;            ///< In order of arrival.
  std::optional<std::chrono::seconds> age;  ///< Of the stored setup, by the calendar.
};

// What is to be done.

/// One response for several connections, so that it is encoded only once.
struct Send {
  std::vector<ConnectionId> to;
  protocol::Response response;
};

/// All that follows from one event. Nothing may be sent until the changes are on the disk.
struct Effects {
  Time now;  ///< When it happened.
  std::vector<Change> changes;
  std::vector<Send> sends;
  std::vector<ConnectionId> closes;   ///< To hang up on, after their sends.
  std::vector<ConnectionId> charges;  ///< Who added each match or game, for the rate limit.
  bool asks_store = false;            ///< The event is a query, which the store is to answer.

  /// Empties it for the next event, and keeps its memory.
  void begin(Time time) {
    now = time;
    changes.clear();
    sends.clear();
    closes.clear();
    charges.clear();
    asks_store = false;
  }

  void send(ConnectionId to, protocol::Response response) {
    sends.push_back({.to = {to}, .response = std::move(response)});
  }

  /// Sends an error that is news, and not the answer to a request.
  void send_unasked(ConnectionId to, Refusal news) {
    news.unasked = true;
    send(to, std::move(news));
  }
};

}  // namespace ttt::server
