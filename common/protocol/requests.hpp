// What a client sends. docs/protocol.md gives the meaning of each field.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "common/engine/level.hpp"
#include "common/protocol/limits.hpp"
#include "common/protocol/writer.hpp"

namespace ttt::protocol {

/// Text that other people will see comes out of these without the spaces around it.
namespace rule {
Fault name(std::string& text);
Fault name_or_empty(std::string& text);
Fault chat(std::string& text);
Fault variant(std::string& text);
Fault token(const std::string& text);
Fault heartbeat(int seconds);
Fault clock(int seconds);
Fault party_clock(int seconds);
Fault party_length(int seconds);
Fault count(std::int64_t number);
}  // namespace rule

/// A query is a request that stores nothing, and costs as much to answer as dozens of moves. Its
/// type has a `query` that says where the answer is: in the server's memory, or in its database.
enum class QueryKind : std::uint8_t { live, stored };

template <typename T>
concept AnyQuery = requires { T::query; };

template <typename T>
concept StoredQuery = AnyQuery<T> && T::query == QueryKind::stored;

struct Hello {
  static constexpr std::string_view type = "hello";
  std::optional<std::string> name;
  std::optional<std::int64_t> protocol;
  std::optional<int> heartbeat;
  std::optional<std::string> key;        ///< The secret by which the client keeps its names.
  std::optional<std::string> challenge;  ///< Asks for a Proof.
  bool operator==(const Hello&) const = default;
};

void fields(auto& field, Is<Hello> auto& hello) {
  field("name", hello.name, rule::name_or_empty);
  field("protocol", hello.protocol);
  field("heartbeat", hello.heartbeat, rule::heartbeat);
  field("key", hello.key, rule::token);
  field("challenge", hello.challenge, rule::token);
}

/// Each setting that is left out is the room's own.
struct Join {
  static constexpr std::string_view type = "join";
  std::optional<std::string> room;
  std::optional<std::string> variant;
  std::optional<First> first;
  std::optional<bool> is_private;
  std::optional<int> clock;               ///< 0 states that there is none.
  std::optional<std::string> token;       ///< The seat's token, if the client chooses it.
  std::optional<engine::Level> computer;  ///< Play the server's computer, in a new room.
  std::optional<Mark> mark;               ///< The person's side against the computer.
  bool existing = false;                  ///< Never make the room.

  /// Whether it asks to play whoever else asks so.
  bool is_quick() const { return !room && !is_private.value_or(false) && !computer; }
  bool operator==(const Join&) const = default;
};

void fields(auto& field, Is<Join> auto& join) {
  field("room", join.room, rule::name);
  field("private", join.is_private);
  field("clock", join.clock, rule::clock);
  field("variant", join.variant, rule::variant);
  field("first", join.first);
  field("token", join.token, rule::token);
  field("computer", join.computer);
  field.forbid(join.computer && join.room,
               R"(the computer plays in a new room, so leave "room" out)");
  if (join.computer) field("mark", join.mark);
  field.flag("existing", join.existing);
  field.forbid(join.existing && !join.room, R"("existing" needs the name of a "room")");
}

/// What is fixed when a room is made.
struct Settings {
  std::string variant{default_variant().name};
  First first = First::x;
  bool is_private = false;
  std::optional<int> clock;  ///< Seconds for each move.

  /// The settings that a join states, and the defaults for the rest.
  static Settings from(const Join& join);

  /// The join that states them all.
  Join as_join(std::string room) const;

  /// How these differ from what a join states ("plays ultimate"), or nothing if they agree.
  std::optional<std::string> conflict_with(const Join& join) const;

  bool operator==(const Settings&) const = default;
};

/// How the names begin that a server gives to a quick match, and to a private room.
inline constexpr std::string_view quick_room_prefix = "quick-";
inline constexpr std::string_view private_room_prefix = "private-";

struct Play {
  static constexpr std::string_view type = "move";
  Move move;
  std::optional<std::int64_t> game;
  std::optional<std::int64_t> ply;
  bool operator==(const Play&) const = default;
};

void fields(auto& field, Is<Play> auto& play) {
  field(play.move);
  field("game", play.game);
  field("ply", play.ply);
}

struct Again {
  static constexpr std::string_view type = "again";
  bool answer = false;
  bool operator==(const Again&) const = default;
};

void fields(auto& field, Is<Again> auto& again) { field("answer", again.answer); }

/// Takes back a yes to another game.
struct Withdraw {
  static constexpr std::string_view type = "withdraw";
  bool operator==(const Withdraw&) const = default;
};

/// Whether the person is looking. A phone may keep its connection while it shows another app.
struct Presence {
  static constexpr std::string_view type = "presence";
  bool here = true;
  bool operator==(const Presence&) const = default;
};

void fields(auto& field, Is<Presence> auto& presence) { field("here", presence.here); }

struct Rename {
  static constexpr std::string_view type = "rename";
  std::string name;
  std::optional<std::string> key;  ///< Without one, the connection keeps the key that it has.
  bool operator==(const Rename&) const = default;
};

void fields(auto& field, Is<Rename> auto& rename) {
  field("name", rename.name, rule::name_or_empty);
  field("key", rename.key, rule::token);
}

/// Asks for a code that gives this connection's name to another device.
struct HandOver {
  static constexpr std::string_view type = "hand_over";
  bool operator==(const HandOver&) const = default;
};

struct Redeem {
  static constexpr std::string_view type = "redeem";
  std::string code;
  bool operator==(const Redeem&) const = default;
};

void fields(auto& field, Is<Redeem> auto& redeem) { field("code", redeem.code); }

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

void fields(auto& field, Is<Resume> auto& resume) { field("token", resume.token); }

struct Watch {
  static constexpr std::string_view type = "watch";
  std::string room;
  bool operator==(const Watch&) const = default;
};

void fields(auto& field, Is<Watch> auto& watch) { field("room", watch.room, rule::name); }

struct Say {
  static constexpr std::string_view type = "chat";
  std::string text;
  bool operator==(const Say&) const = default;
};

void fields(auto& field, Is<Say> auto& say) { field("text", say.text, rule::chat); }

struct AskRecap {
  static constexpr std::string_view type = "recap";
  bool operator==(const AskRecap&) const = default;
};

struct ListRooms {
  static constexpr std::string_view type = "rooms";
  static constexpr QueryKind query = QueryKind::live;
  std::optional<std::string> after;
  bool operator==(const ListRooms&) const = default;
};

void fields(auto& field, Is<ListRooms> auto& query) {
  field("after", query.after, rule::name_or_empty);
}

struct ListGames {
  static constexpr std::string_view type = "history";
  static constexpr QueryKind query = QueryKind::stored;
  std::optional<std::int64_t> before;
  std::optional<std::int64_t> id;
  std::optional<std::string> player;
  bool operator==(const ListGames&) const = default;
};

void fields(auto& field, Is<ListGames> auto& query) {
  field("before", query.before);
  field("id", query.id);
  field.forbid(query.before && query.id, R"(give "before" or "id", not both)");
  field("player", query.player, rule::name);
}

struct ListStandings {
  static constexpr std::string_view type = "standings";
  static constexpr QueryKind query = QueryKind::stored;
  std::string variant{default_variant().name};
  std::int64_t skip = 0;
  bool operator==(const ListStandings&) const = default;
};

void fields(auto& field, Is<ListStandings> auto& query) {
  field.defaulted("variant", query.variant, rule::variant);
  field.defaulted("skip", query.skip, rule::count);
}

struct AskRivalry {
  static constexpr std::string_view type = "rivalry";
  static constexpr QueryKind query = QueryKind::stored;
  std::string name;
  std::string against;
  bool operator==(const AskRivalry&) const = default;
};

void fields(auto& field, Is<AskRivalry> auto& query) {
  field("name", query.name, rule::name);
  field("against", query.against, rule::name);
}

// Learning.

struct AskReview {
  static constexpr std::string_view type = "review";
  std::string variant;
  Mark first = Mark::X;
  std::vector<std::string> moves;
  bool operator==(const AskReview&) const = default;
};

void fields(auto& field, Is<AskReview> auto& game) {
  field("variant", game.variant, rule::variant);
  field("first", game.first);
  field("moves", game.moves);
}

struct AskHint {
  static constexpr std::string_view type = "hint";
  bool operator==(const AskHint&) const = default;
};

struct Undo {
  static constexpr std::string_view type = "undo";
  bool operator==(const Undo&) const = default;
};

// Parties.

struct OpenParty {
  static constexpr std::string_view type = "open_party";
  std::string variant = "ultimate";
  int clock = 20;     ///< Seconds for each move.
  int seconds = 900;  ///< From the start until the last pairing.
  bool operator==(const OpenParty&) const = default;
};

void fields(auto& field, Is<OpenParty> auto& party) {
  field.defaulted("variant", party.variant, rule::variant);
  field.defaulted("clock", party.clock, rule::party_clock);
  field.defaulted("seconds", party.seconds, rule::party_length);
}

struct Enter {
  static constexpr std::string_view type = "enter";
  std::string party;
  std::string token;
  std::optional<std::string> code;  ///< From the host, to take over a player's place.
  bool operator==(const Enter&) const = default;
};

void fields(auto& field, Is<Enter> auto& enter) {
  field("party", enter.party, rule::name);
  field("token", enter.token, rule::token);
  field("code", enter.code);
}

struct Follow {
  static constexpr std::string_view type = "follow";
  static constexpr QueryKind query = QueryKind::live;
  std::string party;
  std::optional<std::string> key;  ///< The host's, to be told who has been removed.
  bool operator==(const Follow&) const = default;
};

void fields(auto& field, Is<Follow> auto& follow) {
  field("party", follow.party, rule::name);
  field("key", follow.key);
}

struct ListFinishedParties {
  static constexpr std::string_view type = "parties";
  static constexpr QueryKind query = QueryKind::live;
  bool operator==(const ListFinishedParties&) const = default;
};

/// How a party pairs its players: each as soon as they are ready, or all at once.
enum class Format : std::uint8_t { arena, rounds };
constexpr auto words_for(Format /*any*/) { return std::array{"arena", "rounds"}; }

enum class Action : std::uint8_t { start, end, remove, restore, rename, hand_over, again };

constexpr auto words_for(Action /*any*/) {
  return std::array{"start", "end", "remove", "restore", "rename", "hand_over", "again"};
}

struct Steer {
  static constexpr std::string_view type = "steer";
  std::string party;
  std::string key;
  Action action = Action::start;
  std::string name;              ///< The player whom the action concerns.
  std::string to;                ///< Their new name.
  std::optional<Format> format;  ///< To start in.

  bool concerns_a_player() const {
    return action != Action::start && action != Action::end && action != Action::again;
  }
  bool operator==(const Steer&) const = default;
};

void fields(auto& field, Is<Steer> auto& steer) {
  field("party", steer.party, rule::name);
  field("key", steer.key);
  field("action", steer.action);
  if (steer.concerns_a_player()) field("name", steer.name, rule::name);
  if (steer.action == Action::rename) field("to", steer.to, rule::name);
  if (steer.action == Action::start) field("format", steer.format);
}

using Request = std::variant<Hello, Join, Play, Again, Resign, Leave, Ping, Resume, Watch, Say,
                             ListRooms, ListGames, ListStandings, AskRivalry, Withdraw, Presence,
                             Rename, AskRecap, AskReview, AskHint, Undo, OpenParty, Enter, Follow,
                             Steer, HandOver, Redeem, ListFinishedParties>;

}  // namespace ttt::protocol
