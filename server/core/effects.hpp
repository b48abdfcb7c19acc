// What the core asks of the world. It touches no socket, database or clock itself.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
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

/// The side that the server's computer plays, and the name of its level.
struct ComputerSeat {
  Mark mark = Mark::O;
  std::string level;
  bool operator==(const ComputerSeat&) const = default;
};

/// The part of a match that is fixed once both players sit. Until then O has no name or token.
struct MatchSetup {
  RoomId id = 0;
  std::string room;
  protocol::Settings settings;
  bool quick = false;
  ByMark<std::string> names;
  ByMark<std::string> tokens;
  std::string address;  ///< Of the player who made the room.
  std::optional<ComputerSeat> computer;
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

/// Something to store. Nothing that is sent after it may go out until it is committed.
using Change = std::variant<MatchSetup, MatchProgress, ForgetMatch, protocol::GameRecord>;

/// All that follows from one event.
struct Effects {
  std::vector<Change> changes;
  std::vector<Send> sends;
  std::optional<Query> query;         ///< Its answer goes to the connection that asked.
  std::vector<ConnectionId> closes;   ///< After their sends. The hub has already forgotten them.
  std::vector<ConnectionId> charges;  ///< Who added each match or game to the database.
};

/// A match as the store gives it back.
struct SavedMatch {
  MatchSetup setup;
  MatchProgress latest;
  bool operator==(const SavedMatch&) const = default;
};

}  // namespace ttt::server
