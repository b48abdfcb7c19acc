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

/// Writes the text into the string that is there already, if there is one.
void overwrite(JsonOut& json, std::string_view text) {
  if (json.is_string()) {
    json.get_ref<std::string&>() = text;
  } else {
    json = text;
  }
}

/// Writes a field that is left out when it has no value.
template <typename T>
void put_or_erase(JsonOut& object, std::string_view key, const std::optional<T>& value) {
  if (value) {
    object[key] = *value;
  } else {
    object.erase(key);
  }
}

void write_position(JsonOut& json, const Position& position) {
  const Variant& variant = position.variant();
  overwrite(json["board"], position.game().cells());
  if (position.last()) {
    overwrite(json["last"], variant.name_of(*position.last()));
  } else {
    json["last"] = nullptr;
  }
  json["turn"] = or_null(position.turn());

  const std::vector<Cell> cells = position.legal();
  JsonOut& legal = json["legal"];
  if (legal.is_null()) legal = JsonOut::array();
  legal.get_ref<JsonOut::array_t&>().resize(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) overwrite(legal[i], variant.name_of(cells[i]));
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
  overwrite(json["name"], occupant.name);
  json["online"] = occupant.online;
  put_or_erase(json, "forfeit_ms", occupant.forfeit_ms);
}

void from_json(const JsonIn& json, Occupant& occupant) {
  const Fields fields(json);
  occupant.name = fields.required<std::string>("name");
  occupant.online = fields.required<bool>("online");
  occupant.forfeit_ms = duration_field(fields, "forfeit_ms");
}

/// `json` may hold an earlier state. Every field is then written over or erased.
void to_json(JsonOut& json, const State& state) {
  const Settings& settings = state.settings;
  overwrite(json["room"], state.room);
  overwrite(json["variant"], settings.variant);
  overwrite(json["first"], name_of(settings.first));
  json["game"] = state.game;
  json["ply"] = state.ply;
  overwrite(json["status"], name_of(state.status));
  for (const Mark mark : both_marks) {
    JsonOut& player = json["players"][name_of(mark)];
    if (state.players[mark]) {
      to_json(player, *state.players[mark]);
    } else {
      player = nullptr;
    }
  }
  write_position(json, state.position.value());
  JsonOut& again = json["again"] = JsonOut::array();
  for (const Mark mark : both_marks) {
    if (state.again[mark]) again.push_back(mark);
  }
  overwrite(json["rendering"], render(*state.position, Style::letters));
  json["result"] = or_null(state.result);

  JsonOut& score = json["score"];
  for (const Mark mark : both_marks) score[name_of(mark)] = state.score.wins[mark];
  score["draws"] = state.score.draws;
  put_or_erase(score, "text", state.result ? std::optional(scoreboard(state.score)) : std::nullopt);

  put_or_erase(json, "private", settings.is_private ? std::optional(true) : std::nullopt);
  put_or_erase(json, "clock", settings.clock);
  put_or_erase(json, "clock_ms", state.clock_ms);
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
