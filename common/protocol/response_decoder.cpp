#include <nlohmann/json.hpp>

#include <algorithm>

#include "common/protocol/codec.hpp"
#include "common/text/unicode.hpp"

namespace ttt::protocol {
namespace {

using Json = nlohmann::json;

std::string read_text(const Json& value) { return printable(value.get<std::string>()); }

/// Any length of time in the protocol fits an int, and one that does not would overflow a clock.
int read_duration(const Json& value) {
  return static_cast<int>(std::clamp<std::int64_t>(value.get<std::int64_t>(), 0, INT32_MAX));
}

Mark read_mark(const Json& value) {
  for (const Mark mark : both_marks) {
    if (value.get<std::string>() == name_of(mark)) return mark;
  }
  throw Malformed("a mark is neither X nor O");
}

Status read_status(const Json& value) {
  if (const auto status = status_named(value.get<std::string>())) return *status;
  throw Malformed("the status is unknown");
}

/// Reads a field that may be null or left out.
template <typename T>
std::optional<T> maybe(const Json& object, std::string_view key, T (*read)(const Json&)) {
  const auto found = object.find(key);
  if (found == object.end() || found->is_null()) return std::nullopt;
  return read(*found);
}

/// Reads an array. Null is an empty one.
template <typename T>
std::vector<T> each(const Json& array, T (*read)(const Json&)) {
  std::vector<T> items;
  for (const Json& item : array) items.push_back(read(item));
  return items;
}

template <typename T>
ByMark<std::optional<T>> by_mark(const Json& object, T (*read)(const Json&)) {
  return {.x = maybe(object, "X", read), .o = maybe(object, "O", read)};
}

Result read_result(const Json& object) {
  return {.winner = maybe(object, "winner", read_mark),
          .reason = read_text(object.at("reason")),
          .line = object.contains("line") ? each(object["line"], read_text)
                                          : std::vector<std::string>()};
}

Occupant read_occupant(const Json& object) {
  return {.name = read_text(object.at("name")),
          .online = object.at("online"),
          .forfeit_ms = maybe(object, "forfeit_ms", read_duration)};
}

/// Interfaces and bots index the board by these fields, so they must agree with each other.
void check_board(const State& state) {
  const bool has_both_players = state.players.x && state.players.o;
  if (state.status == Status::playing && (!state.turn || state.legal.empty())) {
    throw Malformed("a game in play has no move to make");
  }
  if ((state.turn || state.result) && !has_both_players) throw Malformed("a player is missing");
  const Variant* variant = state.variant();
  if (!variant) return;
  const auto is_empty_cell = [&](const std::string& name) {
    const auto cell = variant->cell_named(name);
    return cell && state.board[cell->index()] == no_mark;
  };
  if (state.board.size() != variant->cell_count() ||
      state.board.find_first_not_of("XO.") != std::string::npos ||
      !std::ranges::all_of(state.legal, is_empty_cell)) {
    throw Malformed("the board does not fit its variant");
  }
}

State read_state(const Json& object) {
  const Json& score = object.at("score");
  State state{
      .room = read_text(object.at("room")),
      .settings = {.variant = read_text(object.at("variant")),
                   .first = first_named(read_text(object.at("first"))).value_or(First::x),
                   .is_private = object.value("private", false),
                   .clock = maybe(object, "clock", read_duration)},
      .game = object.at("game"),
      .ply = object.at("ply"),
      .status = read_status(object.at("status")),
      .players = by_mark(object.at("players"), read_occupant),
      .board = read_text(object.at("board")),
      .last = maybe(object, "last", read_text),
      .turn = maybe(object, "turn", read_mark),
      .legal = each(object.at("legal"), read_text),
      .rendering = printable_lines(object.at("rendering").get<std::string>()),
      .result = maybe(object, "result", read_result),
      .score = {.wins = {.x = score.at("X"), .o = score.at("O")}, .draws = score.at("draws")},
      .clock_ms = maybe(object, "clock_ms", read_duration)};
  for (const Mark mark : each(object.at("again"), read_mark)) state.again[mark] = true;
  check_board(state);
  return state;
}

RoomSummary read_room(const Json& object) {
  return {.room = read_text(object.at("room")),
          .variant = read_text(object.at("variant")),
          .status = read_status(object.at("status")),
          .players = by_mark(object.at("players"), read_text),
          .quick = object.value("quick", false),
          .away = object.value("away", false)};
}

GameRecord read_game(const Json& object) {
  const Json& players = object.at("players");
  return {.id = object.at("id"),
          .variant = read_text(object.at("variant")),
          .players = {.x = read_text(players.at("X")), .o = read_text(players.at("O"))},
          .first = read_mark(object.at("first")),
          .moves = each(object.at("moves"), read_text),
          .result = read_result(object.at("result")),
          .ended = read_text(object.at("ended"))};
}

std::optional<Response> read_response(const Json& object) {
  const auto text = [&](const char* key) { return read_text(object.at(key)); };
  const std::string type = text("type");
  if (type == State::type) return read_state(object);
  if (type == Pong::type) return Pong{};
  if (type == "error") return Refusal(text("code"), text("text"));
  if (type == Welcome::type) {
    return Welcome{.protocol = object.at("protocol"),
                   .name = text("name"),
                   .server_id = maybe(object, "server_id", read_text).value_or("")};
  }
  if (type == Joined::type) {
    return Joined{.room = text("room"),
                  .mark = maybe(object, "mark", read_mark),
                  .token = maybe(object, "token", read_text)};
  }
  if (type == Chat::type) {
    return Chat{
        .name = text("name"), .mark = maybe(object, "mark", read_mark), .text = text("text")};
  }
  if (type == RoomList::type) {
    return RoomList{.rooms = each(object.at("rooms"), read_room), .more = object.at("more")};
  }
  if (type == GameList::type) {
    return GameList{.games = each(object.at("games"), read_game), .more = object.at("more")};
  }
  return std::nullopt;
}

template <typename T>
T decode(std::string_view line, T (*read)(const Json&)) try {
  return read(Json::parse(line));
} catch (const Json::parse_error&) {
  throw Malformed("it is not JSON");
} catch (const Json::exception& error) {
  const std::string_view message = error.what();  // "[json.exception.NAME] what is wrong"
  throw Malformed(printable(message.substr(message.find(' ') + 1)));
}

}  // namespace

std::optional<Response> decode_response(std::string_view line) {
  return decode(line, read_response);
}

GameRecord decode_game(std::string_view line) { return decode(line, read_game); }

}  // namespace ttt::protocol
