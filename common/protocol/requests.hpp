// What a client sends. docs/protocol.md gives the meaning of each field.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "common/engine/level.hpp"
#include "common/game/match.hpp"

namespace ttt::protocol {

struct Hello {
  static constexpr std::string_view type = "hello";
  std::optional<std::string> name;
  std::optional<std::int64_t> protocol;
  std::optional<int> heartbeat;
  bool operator==(const Hello&) const = default;
};

/// Each setting that is left out is the room's own.
struct Join {
  static constexpr std::string_view type = "join";
  std::optional<std::string> room;
  std::optional<std::string> variant;
  std::optional<First> first;
  std::optional<bool> is_private;
  std::optional<int> clock;
  std::optional<std::string> token;       ///< The seat's token, if the client chooses it.
  std::optional<engine::Level> computer;  ///< Play the server's computer, in a new room.
  std::optional<Mark> mark;               ///< The person's side against the computer.
  bool operator==(const Join&) const = default;
};

struct Play {
  static constexpr std::string_view type = "move";
  Move move;
  std::optional<std::int64_t> game;
  std::optional<std::int64_t> ply;
  bool operator==(const Play&) const = default;
};

struct Again {
  static constexpr std::string_view type = "again";
  bool answer = false;
  bool operator==(const Again&) const = default;
};

struct Resign {
  static constexpr std::string_view type = "resign";
  bool operator==(const Resign&) const = default;
};

struct Leave {
  static constexpr std::string_view type = "leave";
  bool operator==(const Leave&) const = default;
};

struct Ping {
  static constexpr std::string_view type = "ping";
  bool operator==(const Ping&) const = default;
};

struct Resume {
  static constexpr std::string_view type = "resume";
  std::string token;
  bool operator==(const Resume&) const = default;
};

struct Watch {
  static constexpr std::string_view type = "watch";
  std::string room;
  bool operator==(const Watch&) const = default;
};

struct Say {
  static constexpr std::string_view type = "chat";
  std::string text;
  bool operator==(const Say&) const = default;
};

struct ListRooms {
  static constexpr std::string_view type = "rooms";
  std::optional<std::string> after;
  bool operator==(const ListRooms&) const = default;
};

struct ListGames {
  static constexpr std::string_view type = "history";
  std::optional<std::int64_t> before;
  std::optional<std::int64_t> id;
  std::optional<std::string> player;
  bool operator==(const ListGames&) const = default;
};

struct ListStandings {
  static constexpr std::string_view type = "standings";
  std::string variant{default_variant().name};
  std::int64_t skip = 0;
  bool operator==(const ListStandings&) const = default;
};

struct AskRivalry {
  static constexpr std::string_view type = "rivalry";
  std::string name;
  std::string against;
  bool operator==(const AskRivalry&) const = default;
};

using Request = std::variant<Hello, Join, Play, Again, Resign, Leave, Ping, Resume, Watch, Say,
                             ListRooms, ListGames, ListStandings, AskRivalry>;

}  // namespace ttt::protocol
