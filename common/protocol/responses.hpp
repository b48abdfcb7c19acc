// What the server sends. docs/protocol.md gives the meaning of each field.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "common/game/refusal.hpp"
#include "common/protocol/limits.hpp"
#include "common/protocol/state.hpp"

namespace ttt::code {
inline constexpr std::string_view bad_json = "bad_json";
inline constexpr std::string_view bad_message = "bad_message";
inline constexpr std::string_view unknown_type = "unknown_type";
inline constexpr std::string_view hello_required = "hello_required";
inline constexpr std::string_view unsupported_protocol = "unsupported_protocol";
inline constexpr std::string_view already_in_room = "already_in_room";
inline constexpr std::string_view room_full = "room_full";
inline constexpr std::string_view room_mismatch = "room_mismatch";
inline constexpr std::string_view no_such_room = "no_such_room";
inline constexpr std::string_view bad_token = "bad_token";
inline constexpr std::string_view not_in_room = "not_in_room";
inline constexpr std::string_view not_a_player = "not_a_player";
inline constexpr std::string_view stale_move = "stale_move";
inline constexpr std::string_view chat_off = "chat_off";
inline constexpr std::string_view rate_limited = "rate_limited";
inline constexpr std::string_view history_unavailable = "history_unavailable";
inline constexpr std::string_view no_computer = "no_computer";
inline constexpr std::string_view too_long = "too_long";
inline constexpr std::string_view too_many_errors = "too_many_errors";
inline constexpr std::string_view server_full = "server_full";
inline constexpr std::string_view replaced = "replaced";
}  // namespace ttt::code

namespace ttt::protocol {

struct Welcome {
  static constexpr std::string_view type = "welcome";
  std::int64_t protocol = version;
  std::string name;
  std::string server_id;
  std::optional<int> grace;  ///< The seconds that an absent player has to return.
  bool operator==(const Welcome&) const = default;
};

/// A spectator has neither a mark nor a token.
struct Joined {
  static constexpr std::string_view type = "joined";
  std::string room;
  std::optional<Mark> mark;
  std::optional<std::string> token;
  bool operator==(const Joined&) const = default;
};

struct Pong {
  static constexpr std::string_view type = "pong";
  bool operator==(const Pong&) const = default;
};

struct Chat {
  static constexpr std::string_view type = "chat";
  std::string name;
  std::optional<Mark> mark;
  std::string text;
  bool operator==(const Chat&) const = default;
};

struct RoomSummary {
  std::string room;
  std::string variant;
  Status status = Status::waiting;
  ByMark<std::optional<std::string>> players;
  bool quick = false;  ///< Made by quick match, so nobody chose its name.
  bool away = false;   ///< Neither player is there.
  First first = First::x;
  std::optional<int> clock;
  bool operator==(const RoomSummary&) const = default;
};

struct RoomList {
  static constexpr std::string_view type = "rooms";
  std::vector<RoomSummary> rooms;
  bool more = false;
  bool operator==(const RoomList&) const = default;
};

/// A finished game.
struct GameRecord {
  std::int64_t id = 0;
  std::string variant;
  ByMark<std::string> players;
  Mark first = Mark::X;
  std::vector<std::string> moves;
  Result result;
  std::string ended;
  std::optional<std::string> fault;  ///< Why a bot forfeited, in an arena's record.
  bool operator==(const GameRecord&) const = default;
};

/// The record of the game that a match has just finished, with no id or time yet.
GameRecord record_of(const Match& match, ByMark<std::string> names);

struct GameList {
  static constexpr std::string_view type = "history";
  std::vector<GameRecord> games;
  bool more = false;
  bool operator==(const GameList&) const = default;
};

/// One player's line in the standings.
struct Standing {
  std::string name;
  std::int64_t rating = 0;
  std::int64_t games = 0;
  std::int64_t wins = 0;
  std::int64_t draws = 0;
  std::int64_t losses = 0;
  bool operator==(const Standing&) const = default;
};

struct Standings {
  static constexpr std::string_view type = "standings";
  std::string variant;
  std::vector<Standing> players;
  bool more = false;
  bool operator==(const Standings&) const = default;
};

/// How `name` has done against `against`, over all variants.
struct Rivalry {
  static constexpr std::string_view type = "rivalry";
  std::string name;
  std::string against;
  std::int64_t wins = 0;
  std::int64_t draws = 0;
  std::int64_t losses = 0;
  bool operator==(const Rivalry&) const = default;
};

using Response = std::variant<Welcome, Joined, State, Refusal, Pong, Chat, RoomList, GameList,
                              Standings, Rivalry>;

}  // namespace ttt::protocol
