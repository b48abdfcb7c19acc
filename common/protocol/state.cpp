#include "common/protocol/state.hpp"

#include <algorithm>
#include <stdexcept>

#include "common/protocol/json.hpp"
#include "common/text/render.hpp"
#include "common/text/sentences.hpp"

namespace ttt {

void to_json(protocol::JsonOut& json, Mark mark) { json = name_of(mark); }

void to_json(protocol::JsonOut& json, const Result& result) {
  json["winner"] = protocol::or_null(result.winner);
  json["reason"] = result.reason;
  json["line"] = result.line;
  json["text"] = result_text(result);
}

void from_json(const protocol::JsonIn& json, Result& result) {
  const protocol::Fields fields(json);
  result.winner = fields.nullable<Mark>("winner");
  result.reason = fields.required<std::string>("reason");
  result.line = fields.nullable<std::vector<std::string>>("line").value_or(result.line);
}

}  // namespace ttt

namespace ttt::protocol {
namespace {

/// An ordered object copies its fields each time it grows, and a state is written for every move.
void make_room(JsonOut& object, std::size_t fields) {
  if (object.is_null()) object = JsonOut::object();
  object.get_ref<JsonOut::object_t&>().reserve(fields);
}

/// Interfaces and bots index the board by the position, so a server's word is checked here.
Position read_position(const Fields& fields, const Variant& variant, const State& state) try {
  const auto last = fields.nullable<std::string>("last");
  Position position(variant, fields.required<std::string>("board"),
                    last ? variant.cell_named(*last) : std::nullopt, state.turn);
  for (const std::string& move : fields.required<std::vector<std::string>>("legal")) {
    const auto cell = variant.cell_named(move);
    if (!cell || position.game().mark_at(*cell)) Fields::reject("legal", "does not fit the board");
  }
  if (state.turn && position.game().result()) throw Malformed("a finished game has a turn");
  return position;
} catch (const std::invalid_argument& error) {
  throw Malformed(error.what());
}

}  // namespace

void State::halt() {
  turn.reset();
  if (position) position = position->halted();
}

State state_of(const Match& match, const ByMark<std::string_view>& names) {
  const Position position(match);
  return {.settings = {.variant = std::string(match.variant().name), .first = match.first()},
          .game = match.game_number(),
          .ply = std::ssize(match.moves()),
          .status = match.status(),
          .players = {.x = Occupant{.name = std::string(names.x)},
                      .o = Occupant{.name = std::string(names.o)}},
          .position = position,
          .turn = position.turn(),
          .again = match.again(),
          .result = match.result(),
          .score = match.score()};
}

std::optional<int> duration_field(const Fields& fields, std::string_view key) {
  const auto number = fields.nullable<std::int64_t>(key);
  if (!number) return std::nullopt;
  return static_cast<int>(std::clamp<std::int64_t>(*number, 0, INT32_MAX));
}

void to_json(JsonOut& json, const Occupant& occupant) {
  make_room(json, 3);
  json["name"] = occupant.name;
  json["online"] = occupant.online;
  put(json, "forfeit_ms", occupant.forfeit_ms);
}

void from_json(const JsonIn& json, Occupant& occupant) {
  const Fields fields(json);
  occupant.name = fields.required<std::string>("name");
  occupant.online = fields.required<bool>("online");
  occupant.forfeit_ms = duration_field(fields, "forfeit_ms");
}

void to_json(JsonOut& json, const State& state) {
  const Position& position = state.position.value();
  const Variant& variant = position.variant();
  make_room(json, 20);
  json["room"] = state.room;
  json["variant"] = state.settings.variant;
  json["first"] = name_of(state.settings.first);
  if (state.settings.is_private) json["private"] = true;
  put(json, "clock", state.settings.clock);
  put(json, "clock_ms", state.clock_ms);
  json["game"] = state.game;
  json["ply"] = state.ply;
  json["status"] = name_of(state.status);

  JsonOut& players = json["players"];
  make_room(players, 2);
  for (const Mark mark : both_marks) players[name_of(mark)] = or_null(state.players[mark]);

  json["board"] = position.game().cells();
  json["last"] = position.last() ? JsonOut(variant.name_of(*position.last())) : JsonOut();
  json["turn"] = or_null(state.turn);
  JsonOut& legal = json["legal"] = JsonOut::array();
  for (const Cell cell : position.legal()) legal.push_back(variant.name_of(cell));
  JsonOut& again = json["again"] = JsonOut::array();
  for (const Mark mark : both_marks) {
    if (state.again[mark]) again.push_back(mark);
  }
  json["rendering"] = render(position, Style::letters);
  json["result"] = or_null(state.result);

  JsonOut& score = json["score"];
  make_room(score, 4);
  for (const Mark mark : both_marks) score[name_of(mark)] = state.score.wins[mark];
  score["draws"] = state.score.draws;
  if (state.result) score["text"] = scoreboard(state.score);
}

void from_json(const JsonIn& json, State& state) {
  const Fields fields(json);
  state.room = fields.required<std::string>("room");
  state.settings.variant = fields.required<std::string>("variant");
  state.settings.first = first_named(fields.required<std::string>("first")).value_or(First::x);
  state.settings.is_private = fields.optional<bool>("private").value_or(false);
  state.settings.clock = duration_field(fields, "clock");
  state.clock_ms = duration_field(fields, "clock_ms");
  state.game = fields.required<std::int64_t>("game");
  state.ply = fields.required<std::int64_t>("ply");
  state.status = fields.required<Status>("status");
  state.turn = fields.nullable<Mark>("turn");
  state.result = fields.nullable<Result>("result");
  for (const Mark mark : both_marks) {
    state.players[mark] = fields.within("players").nullable<Occupant>(name_of(mark));
    state.score.wins[mark] = fields.within("score").required<std::int64_t>(name_of(mark));
  }
  state.score.draws = fields.within("score").required<std::int64_t>("draws");
  for (const Mark mark : fields.required<std::vector<Mark>>("again")) state.again[mark] = true;

  if (state.status == Status::playing && !state.turn) throw Malformed("a game in play has no turn");
  const bool has_begun = state.turn || state.result || state.players.o;
  if (has_begun && !(state.players.x && state.players.o)) {
    throw Malformed("a player is missing");
  }
  if (const Variant* variant = find_variant(state.settings.variant)) {
    state.position = read_position(fields, *variant, state);
  } else {
    state.rendering = fields.required<std::string>("rendering");
    state.last_move = fields.nullable<std::string>("last");
  }
}

}  // namespace ttt::protocol
