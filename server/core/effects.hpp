// What the core asks of the world. It touches no socket, database or clock itself.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "common/protocol/requests.hpp"
#include "common/protocol/responses.hpp"

namespace ttt::server {

using Time = std::chrono::steady_clock::time_point;
using ConnectionId = std::uint64_t;
using RoomId = std::int64_t;

/// A line for one connection. Everyone in a room shares one copy.
struct Send {
  ConnectionId to = 0;
  std::shared_ptr<const std::string> line;
};

/// Answer this connection with a page of finished games, which only the store has.
struct SendHistory {
  ConnectionId to = 0;
  protocol::ListGames query;
};

/// Close the connection once its lines are sent. The core has already forgotten it.
struct Close {
  ConnectionId connection = 0;
};

/// The side that the server's computer plays, and the name of its level.
struct ComputerSeat {
  Mark mark = Mark::O;
  std::string level;
  bool operator==(const ComputerSeat&) const = default;
};

/// The part of a match that never changes.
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

/// The part that does.
struct MatchProgress {
  RoomId id = 0;
  Progress progress;
  std::optional<Mark> quitter;  ///< Who closed the match, and so gave up their token.
  bool operator==(const MatchProgress&) const = default;
};

struct ForgetMatch {
  RoomId id = 0;
};

/// Something to store. No line of the same turn of the loop may go out until it is committed.
using Change = std::variant<MatchSetup, MatchProgress, ForgetMatch, protocol::GameRecord>;

using Effect = std::variant<Send, SendHistory, Close, Change>;
using Effects = std::vector<Effect>;

/// A match as the store gives it back.
struct SavedMatch {
  MatchSetup setup;
  MatchProgress latest;
  bool operator==(const SavedMatch&) const = default;
};

}  // namespace ttt::server
