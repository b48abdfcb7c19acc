// What the core asks of the world, and when. It touches no socket, database or clock itself.
#pragma once

#include <array>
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
using PlayerId = std::int64_t;  ///< In one party. They rise in order of arrival.

/// The hash of a client's key, or of a code. It is empty for a client that has no key.
using KeyHash = std::string;

/// Gives a new, unguessable string of at least 16 characters each time.
using TokenSource = std::function<std::string()>;

/// What follows from the operator's options.
struct Policy {
  std::size_t max_empty_rooms = 10'000;
  std::chrono::seconds grace{120};  ///< The time that an absent player has to return.
  bool chat = true;
  bool computer = true;
  bool serves_page = false;  ///< The hub only tells clients so.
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
  ByMark<KeyHash> keys;              ///< Of whoever sat down under each name.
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

/// A key that has a name for good.
struct KeptName {
  std::string name;  ///< As `key_of` gives it.
  KeyHash key;
  bool replaces_others = false;
};

/// What a code hands over.
struct Grant {
  KeyHash code;
  std::string subject;  ///< A name, or the token of a party's player.
  std::string party;    ///< Empty for a name.
  KeyHash giver;        ///< The key whose name it is. Empty for the operator, and for a party.
  std::string address;  ///< Of whoever asked for it.
};

/// A code that has been used, or has expired.
struct DeleteGrant {
  KeyHash code;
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
  std::chrono::seconds length{0};
  protocol::Format format = protocol::Format::arena;
  std::int64_t round = 0;
  std::optional<std::string> next;  ///< The party that was opened after it.
  bool operator==(const PartySetup&) const = default;
};

/// How a party's game ended for one of its players.
struct Ending {
  std::string room;
  protocol::Outcome outcome = protocol::Outcome::unplayed;
  std::optional<Result> result;
  bool operator==(const Ending&) const = default;
};

/// Whether a party takes a token.
enum class Entry : std::uint8_t {
  in,
  removed,
  unlisted,    ///< Removed once it was over, so the others' places stay as they were.
  handed_over  ///< The old token of a place, as an entrant of its own with no name.
};

constexpr auto words_for(Entry /*any*/) {
  return std::array{"in", "removed", "unlisted", "handed_over"};
}

/// What is stored of a party's player.
struct Entrant {
  std::string party;
  PlayerId id = 0;
  std::string token;
  std::string name;  ///< Empty if the operator had it forgotten.
  Entry entry = Entry::in;
  std::int64_t wins = 0;
  std::int64_t draws = 0;
  std::int64_t losses = 0;
  std::int64_t byes = 0;
  std::int64_t rounds_sat_out = 0;
  bool sits_out = false;              ///< Of the latest round.
  std::int64_t extra_games_as_x = 0;  ///< Those as X, less those as O.

  // Their latest game.
  std::optional<RoomId> room;  ///< While it is in play.
  Mark mark = Mark::O;
  std::optional<PlayerId> opponent;
  std::optional<Ending> ending;
  bool operator==(const Entrant&) const = default;
};

/// One who never played, and has made room for another.
struct DeleteEntrant {
  std::string party;
  PlayerId id = 0;
};

/// How one of a party's players has done against another.
struct Meeting {
  std::string party;
  PlayerId player = 0;
  PlayerId opponent = 0;
  std::int64_t games = 0;  ///< With those that were not played out.
  std::int64_t points = 0;
  bool operator==(const Meeting&) const = default;
};

/// A party that is no longer kept, with its players.
struct DeleteParty {
  std::string name;
};

/// Something to store. A finished game gets its id and its time from the store.
using Change =
    std::variant<MatchSetup, MatchProgress, DeleteMatch, protocol::GameRecord, KeptName, Grant,
                 DeleteGrant, PartySetup, Entrant, DeleteEntrant, Meeting, DeleteParty>;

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
  std::vector<Meeting> meetings;
};

struct SavedGrant {
  Grant grant;
  std::chrono::seconds age;
};

/// All that an earlier run left for the hub.
struct Saved {
  std::vector<SavedMatch> matches;
  std::vector<SavedParty> parties;
  std::vector<SavedGrant> grants;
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
  std::vector<ConnectionId> charges;  ///< Who did what the rate limit counts.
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
