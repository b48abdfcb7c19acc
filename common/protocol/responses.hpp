// What the server sends. docs/protocol.md gives the meaning of each field.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "common/engine/review.hpp"
#include "common/game/position.hpp"
#include "common/protocol/requests.hpp"
#include "common/text/sentences.hpp"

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
inline constexpr std::string_view in_match = "in_match";
inline constexpr std::string_view stale_move = "stale_move";
inline constexpr std::string_view chat_off = "chat_off";
inline constexpr std::string_view rate_limited = "rate_limited";
inline constexpr std::string_view history_unavailable = "history_unavailable";
inline constexpr std::string_view no_computer = "no_computer";
inline constexpr std::string_view not_practice = "not_practice";
inline constexpr std::string_view no_such_party = "no_such_party";
inline constexpr std::string_view name_taken = "name_taken";
inline constexpr std::string_view party_over = "party_over";
inline constexpr std::string_view party_full = "party_full";
inline constexpr std::string_view too_long = "too_long";
inline constexpr std::string_view too_many_errors = "too_many_errors";
inline constexpr std::string_view server_full = "server_full";
inline constexpr std::string_view replaced = "replaced";
}  // namespace ttt::code

namespace ttt::protocol {

namespace rule {
/// Cuts a length of time down to what cannot overflow a clock.
inline constexpr auto duration = []<typename Number>(Number& time) {
  time = std::clamp<Number>(time, 0, INT32_MAX);
  return Fault();
};

/// Takes any letter case, and spaces around it.
Fault word(std::string& text);
}  // namespace rule

// The game's own types, as parts of a message.

void fields(auto& field, Is<Refusal> auto& refusal) {
  field("code", refusal.code);
  field("text", refusal.text);
  field("field", refusal.field);
  field("limit", refusal.limit);
  field("character", refusal.character);
  field.flag("unasked", refusal.unasked);
}

void fields(auto& field, Is<Result> auto& result) {
  field.nullable("winner", result.winner);
  field("reason", result.reason);
  field.defaulted("line", result.line);
  field.derived("text", result_text(result));
}

struct Welcome {
  static constexpr std::string_view type = "welcome";
  std::int64_t protocol = version;
  std::string name;
  std::string server_id;
  std::optional<int> grace;           ///< The seconds that an absent player has to return.
  std::optional<std::string> wanted;  ///< The name that was asked for, if it is somebody else's.
  bool serves_page = false;           ///< So a link to it opens in a browser.
  bool operator==(const Welcome&) const = default;
};

void fields(auto& field, Is<Welcome> auto& welcome) {
  field("protocol", welcome.protocol);
  field("name", welcome.name);
  field.defaulted("server_id", welcome.server_id);
  field("grace", welcome.grace, rule::duration);
  field("wanted", welcome.wanted);
  field.flag("page", welcome.serves_page);
}

/// The server's signature of a hello's challenge. It comes before the welcome.
struct Proof {
  static constexpr std::string_view type = "proof";
  std::string public_key;
  std::string signature;
  bool operator==(const Proof&) const = default;
};

void fields(auto& field, Is<Proof> auto& proof) {
  field("public_key", proof.public_key);
  field("signature", proof.signature);
}

/// What hands over a name, or a place in a party. It works once.
struct Code {
  static constexpr std::string_view type = "code";
  std::string code;
  bool operator==(const Code&) const = default;
};

void fields(auto& field, Is<Code> auto& code) { field("code", code.code); }

/// A spectator has neither a mark nor a token.
struct Joined {
  static constexpr std::string_view type = "joined";
  std::string room;
  std::optional<Mark> mark;
  std::optional<std::string> token;
  std::optional<std::string> party;  ///< The one whose game this is.
  bool operator==(const Joined&) const = default;
};

void fields(auto& field, Is<Joined> auto& joined) {
  field("room", joined.room);
  field.nullable("mark", joined.mark);
  field.nullable("token", joined.token);
  field("party", joined.party);
}

struct Occupant {
  std::string name;
  bool online = true;
  std::optional<std::int64_t> forfeit_ms;  ///< The time left to return, while it counts down.
  bool computer = false;                   ///< The server's own player.
  std::optional<std::string> level;        ///< The computer's.
  bool rests = false;  ///< Lost a party's game by absence, so should not enter again unasked.
  bool operator==(const Occupant&) const = default;
};

void fields(auto& field, Is<Occupant> auto& occupant) {
  field("name", occupant.name);
  field("online", occupant.online);
  field("forfeit_ms", occupant.forfeit_ms, rule::duration);
  field.flag("computer", occupant.computer);
  field("level", occupant.level);
  field.flag("rests", occupant.rests);
}

/// Why a room's games change nobody's scores.
enum class Unrated : std::uint8_t { is_private, guest, same_name, no_key };

constexpr auto words_for(Unrated /*any*/) {
  return std::array{"private", "guest", "same_name", "no_key"};
}

/// Everything there is to know about a room.
struct State {
  static constexpr std::string_view type = "state";

  std::string room;
  Settings settings;
  std::int64_t game = 1;
  std::int64_t ply = 0;
  Status status = Status::waiting;
  ByMark<std::optional<Occupant>> players;
  std::optional<Mark> turn;
  ByMark<bool> again;
  std::optional<Result> result;
  Score score;
  std::optional<std::int64_t> clock_ms;
  bool starting = false;  ///< Not both have moved, so no clock runs, and leaving loses nothing.
  bool held = false;      ///< O has come while X was away, and the room waits for X.
  std::optional<Unrated> unrated;

  // The whole game, once it has a result. A minimal server gives no opener, and no moves.
  std::vector<std::string> moves;
  std::optional<Mark> opener;

  // The position, in the words that are sent. Of a variant that only the server knows, just `last`
  // and `rendering` are read.
  std::string board;
  std::optional<std::string> last;
  std::vector<std::string> legal;
  std::string rendering;

  /// What those words mean, if this program knows the variant.
  std::optional<Position> position;
  const Variant* variant() const { return position ? &position->variant() : nullptr; }

  /// Makes it nobody's turn.
  void halt();

  /// Whether both are at the same point of the same game, whoever wants another.
  bool is_same_turn(const State& other) const {
    return game == other.game && ply == other.ply && status == other.status;
  }

  bool operator==(const State&) const = default;
};

void fields(auto& field, Is<State> auto& state) {
  field("room", state.room);
  field("variant", state.settings.variant);
  field("first", state.settings.first);
  field("game", state.game);
  field("ply", state.ply);
  field("status", state.status);
  field.within("players", [&](auto& player) {
    for (const Mark mark : both_marks) player.nullable(name_of(mark), state.players[mark]);
  });
  const bool is_known = find_variant(state.settings.variant) != nullptr;
  if (is_known) field("board", state.board);
  field.nullable("last", state.last);
  field.nullable("turn", state.turn);
  if (is_known) field("legal", state.legal);
  field("again", state.again);
  field.defaulted("rendering", state.rendering);
  field.forbid(!is_known && state.rendering.empty(), R"(the field "rendering" is missing)");
  field.nullable("result", state.result);
  field.within("score", [&](auto& count) {
    for (const Mark mark : both_marks) count(name_of(mark), state.score.wins[mark]);
    count("draws", state.score.draws);
    if (state.result) count.derived("text", scoreboard(state.score));
  });
  field("opener", state.opener);
  if (state.opener) field("moves", state.moves);
  field.flag("private", state.settings.is_private);
  field("clock", state.settings.clock, rule::duration);
  field("clock_ms", state.clock_ms, rule::duration);
  field.flag("starting", state.starting);
  field.flag("held", state.held);
  field("unrated", state.unrated);

  field.forbid(state.status == Status::playing && !state.turn, "a game in play has no turn");
  const bool has_begun = state.turn || state.result || state.players.o;
  field.forbid(has_begun && !(state.players.x && state.players.o), "a player is missing");
}

/// The state of one game between players of these names.
State state_of(const Position& position, const ByMark<std::string>& names);

/// The same, for a match. A room adds what only it knows.
State state_of(const Match& match, const ByMark<std::string>& names = {.x = "X", .o = "O"});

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

void fields(auto& field, Is<Chat> auto& chat) {
  field("name", chat.name);
  field.nullable("mark", chat.mark);
  field("text", chat.text);
}

/// The last lines that a room's players said, oldest first.
struct Recap {
  static constexpr std::string_view type = "recap";
  std::vector<Chat> lines;
  bool operator==(const Recap&) const = default;
};

void fields(auto& field, Is<Recap> auto& recap) { field("lines", recap.lines); }

struct RoomSummary {
  std::string room;
  Settings settings;
  Status status = Status::waiting;
  ByMark<std::optional<std::string>> players;
  bool quick = false;  ///< Made by quick match, so nobody chose its name.
  bool away = false;   ///< Neither player is there.
  bool held = false;   ///< As in the state.
  bool operator==(const RoomSummary&) const = default;
};

void fields(auto& field, Is<RoomSummary> auto& room) {
  field("room", room.room);
  field("variant", room.settings.variant);
  field.defaulted("first", room.settings.first);
  field("clock", room.settings.clock, rule::duration);
  field("status", room.status);
  field.within("players", [&](auto& player) {
    for (const Mark mark : both_marks) player.nullable(name_of(mark), room.players[mark]);
  });
  field.flag("quick", room.quick);
  field.flag("away", room.away);
  field.flag("held", room.held);
}

enum class PartyStatus : std::uint8_t { gathering, running, ending, over };

constexpr auto words_for(PartyStatus /*any*/) {
  return std::array{"gathering", "running", "ending", "over"};
}

struct PartySummary {
  std::string party;
  std::string variant;
  int clock = 0;
  PartyStatus status = PartyStatus::gathering;
  std::int64_t players = 0;
  bool away = false;                 ///< Nobody has entered or follows it just now.
  std::optional<std::int64_t> age;   ///< The seconds since it finished, if it has.
  std::vector<std::string> winners;  ///< Likewise.
  bool operator==(const PartySummary&) const = default;
};

void fields(auto& field, Is<PartySummary> auto& party) {
  field("party", party.party);
  field("variant", party.variant);
  field("clock", party.clock, rule::duration);
  field("status", party.status);
  field("players", party.players);
  field.flag("away", party.away);
  field("age", party.age, rule::duration);
  if (party.age) field("winners", party.winners);
}

/// The latest to finish comes first.
struct FinishedParties {
  static constexpr std::string_view type = "parties";
  std::vector<PartySummary> parties;
  bool operator==(const FinishedParties&) const = default;
};

void fields(auto& field, Is<FinishedParties> auto& list) { field("parties", list.parties); }

struct RoomList {
  static constexpr std::string_view type = "rooms";
  std::vector<RoomSummary> rooms;
  bool more = false;
  std::vector<PartySummary> parties;  ///< All that are not over, on every page.
  bool operator==(const RoomList&) const = default;
};

void fields(auto& field, Is<RoomList> auto& list) {
  field("rooms", list.rooms);
  field("more", list.more);
  field.defaulted("parties", list.parties);
}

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

void fields(auto& field, Is<GameRecord> auto& game) {
  field("id", game.id);
  field("variant", game.variant, rule::word);
  field.within("players", [&](auto& player) {
    for (const Mark mark : both_marks) player(name_of(mark), game.players[mark]);
  });
  field("first", game.first);
  field("moves", game.moves);
  field("result", game.result);
  field("ended", game.ended);
  field("fault", game.fault);
}

/// The record of the game that a match has just finished, with no id or time yet.
GameRecord record_of(const Match& match, ByMark<std::string> names);

struct GameList {
  static constexpr std::string_view type = "history";
  std::vector<GameRecord> games;
  bool more = false;
  bool operator==(const GameList&) const = default;
};

void fields(auto& field, Is<GameList> auto& list) {
  field("games", list.games);
  field("more", list.more);
}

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

void fields(auto& field, Is<Standing> auto& player) {
  field("name", player.name);
  field("rating", player.rating);
  field("games", player.games);
  field("wins", player.wins);
  field("draws", player.draws);
  field("losses", player.losses);
}

struct Standings {
  static constexpr std::string_view type = "standings";
  std::string variant;
  std::vector<Standing> players;
  bool more = false;
  bool operator==(const Standings&) const = default;
};

void fields(auto& field, Is<Standings> auto& standings) {
  field("variant", standings.variant);
  field("players", standings.players);
  field("more", standings.more);
}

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

void fields(auto& field, Is<Rivalry> auto& rivalry) {
  field("name", rivalry.name);
  field("against", rivalry.against);
  field("wins", rivalry.wins);
  field("draws", rivalry.draws);
  field("losses", rivalry.losses);
}

// Learning. Chances are X's, in percent, where a draw counts half. Only a proof gives 100 or 0.

struct Mistake {
  std::int64_t ply = 0;  ///< How many moves came before it.
  std::string played;
  std::string better;
  std::vector<std::string> good;  ///< The legal moves that would have been no mistake.
  std::vector<std::string> legal;
  bool proved = false;  ///< The chances before it and after it are both those of perfect play.
  std::vector<std::string> reply;  ///< Best play after it, beginning with the opponent's.
  bool worst = false;              ///< Of its side's.
  bool operator==(const Mistake&) const = default;
};

void fields(auto& field, Is<Mistake> auto& mistake) {
  field("ply", mistake.ply);
  field("played", mistake.played);
  field("better", mistake.better);
  field("good", mistake.good);
  field("legal", mistake.legal);
  field("proved", mistake.proved);
  field.defaulted("reply", mistake.reply);
  field.flag("worst", mistake.worst);
}

struct MissedWin {
  std::int64_t ply = 0;
  std::string winning;  ///< The move that would have won at once.
  bool operator==(const MissedWin&) const = default;
};

void fields(auto& field, Is<MissedWin> auto& missed) {
  field("ply", missed.ply);
  field("winning", missed.winning);
}

struct Highlight {
  std::int64_t ply = 0;
  std::string kind;  ///< "only_move" or "punished".
  bool operator==(const Highlight&) const = default;
};

void fields(auto& field, Is<Highlight> auto& highlight) {
  field("ply", highlight.ply);
  field("kind", highlight.kind);
}

struct Review {
  static constexpr std::string_view type = "review";
  std::vector<int> chances;  ///< For the empty board, and then after each move.
  std::vector<Mistake> mistakes;
  std::vector<MissedWin> missed_wins;
  std::vector<std::int64_t> sound;  ///< The plies of the good moves that were played.
  std::vector<Highlight> highlights;
  bool operator==(const Review&) const = default;
};

void fields(auto& field, Is<Review> auto& review) {
  field("chances", review.chances);
  field("mistakes", review.mistakes);
  field.defaulted("missed_wins", review.missed_wins);
  field.defaulted("sound", review.sound);
  field.defaulted("highlights", review.highlights);
}

/// The engine's review of a game, as `positions_in` gives it.
Review review_of(const std::vector<Position>& positions, const engine::Effort& effort);

struct Hint {
  static constexpr std::string_view type = "hint";
  std::string square;
  int chances = 50;
  bool proved = false;
  bool operator==(const Hint&) const = default;
};

void fields(auto& field, Is<Hint> auto& hint) {
  field("square", hint.square);
  field("chances", hint.chances);
  field("proved", hint.proved);
}

/// The engine's advice to the side whose turn it is.
Hint hint_for(const Position& position, const engine::Effort& effort);

// Parties.

struct PartyOpened {
  static constexpr std::string_view type = "party_opened";
  std::string party;
  std::string key;  ///< The host's secret.
  bool operator==(const PartyOpened&) const = default;
};

void fields(auto& field, Is<PartyOpened> auto& opened) {
  field("party", opened.party);
  field("key", opened.key);
}

enum class Doing : std::uint8_t { ready, playing, resting };
constexpr auto words_for(Doing /*any*/) { return std::array{"ready", "playing", "resting"}; }

struct PartyPlayer {
  std::string name;
  std::int64_t points = 0;
  std::int64_t games = 0;
  std::int64_t wins = 0;
  std::int64_t draws = 0;
  std::int64_t losses = 0;
  Doing doing = Doing::resting;
  /// From 1. Equals share one, and it takes a game or a bye to have one.
  std::optional<std::int64_t> place;
  std::int64_t byes = 0;
  bool away = false;      ///< Not connected, or silent for too long to be paired.
  bool expected = false;  ///< Has just finished a game, and will likely be ready soon.
  bool sits_out = false;  ///< Of the round in play.
  bool operator==(const PartyPlayer&) const = default;
};

void fields(auto& field, Is<PartyPlayer> auto& player) {
  field("name", player.name);
  field("points", player.points);
  field("games", player.games);
  field("wins", player.wins);
  field("draws", player.draws);
  field("losses", player.losses);
  field("doing", player.doing);
  field.nullable("place", player.place);
  field.defaulted("byes", player.byes);
  field.flag("away", player.away);
  field.flag("expected", player.expected);
  field.flag("sits_out", player.sits_out);
}

/// What a party's game was worth to one of its players. A game that its loser never moved in is
/// `unplayed`, but in rounds its winner has a `bye`. One that the host stopped is `unplayed` too.
enum class Outcome : std::uint8_t { win, draw, loss, bye, unplayed };

constexpr auto words_for(Outcome /*any*/) {
  return std::array{"win", "draw", "loss", "bye", "unplayed"};
}

/// A player's latest finished game, so that one who missed its end can be told.
struct LastGame {
  std::string room;
  std::string opponent;
  Mark mark = Mark::X;
  Outcome outcome = Outcome::unplayed;
  std::optional<Result> result;
  bool operator==(const LastGame&) const = default;
};

void fields(auto& field, Is<LastGame> auto& game) {
  field("room", game.room);
  field("opponent", game.opponent);
  field("mark", game.mark);
  field("outcome", game.outcome);
  field.nullable("result", game.result);
}

struct PartyState {
  static constexpr std::string_view type = "party";
  std::string party;
  std::string variant;
  int clock = 0;
  PartyStatus status = PartyStatus::gathering;
  std::int64_t left_ms = 0;
  std::vector<PartyPlayer> players;          ///< The leader first.
  std::optional<std::string> you;            ///< For one who entered: their name in `players`.
  std::optional<std::vector<State>> boards;  ///< For one who follows.
  Format format = Format::arena;
  std::optional<std::int64_t> round;  ///< In rounds: the latest to begin, from 1, or else 0.
  std::optional<std::string> next;    ///< The party that its host has opened after it.
  std::optional<LastGame> last_game;  ///< For one who entered.
  std::optional<std::vector<std::string>>
      removed;  ///< For the host: whom `restore` can bring back.
  bool operator==(const PartyState&) const = default;
};

void fields(auto& field, Is<PartyState> auto& party) {
  field("party", party.party);
  field("variant", party.variant);
  field("clock", party.clock, rule::duration);
  field("status", party.status);
  field("left_ms", party.left_ms, rule::duration);
  field("players", party.players);
  field("you", party.you);
  field("boards", party.boards);
  field.defaulted("format", party.format);
  field("round", party.round);
  field("next", party.next);
  field("last_game", party.last_game);
  field("removed", party.removed);
}

using Response = std::variant<Welcome, Joined, State, Refusal, Pong, Chat, RoomList, GameList,
                              Standings, Rivalry, Recap, Review, Hint, PartyOpened, PartyState,
                              Code, FinishedParties, Proof>;

}  // namespace ttt::protocol
