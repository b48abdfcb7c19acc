// Each request's JSON. Reading is strict, since anyone may have sent the line.
#include "common/protocol/requests.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "common/protocol/json.hpp"

namespace ttt::protocol {
namespace {

std::optional<std::string> name_field(const Fields& fields, std::string_view key) {
  return fields.nonempty_text(key, max_name_characters);
}

std::optional<std::string> variant_field(const Fields& fields) {
  auto name = fields.word("variant");
  if (name && !find_variant(*name)) Fields::reject("variant", "must be one of " + variant_names());
  return name;
}

std::optional<First> first_field(const Fields& fields) {
  const auto name = fields.word("first");
  if (name && !first_named(*name)) Fields::reject("first", R"(must be "x" or "alternate")");
  return name ? first_named(*name) : std::nullopt;
}

std::optional<engine::Level> computer_field(const Fields& fields) {
  const auto name = fields.word("computer");
  if (!name) return std::nullopt;
  if (const auto level = engine::level_named(*name)) return level;
  std::string levels;
  for (const engine::Level level : engine::all_levels) {
    levels.append(levels.empty() ? "" : ", ").append(name_of(level));
  }
  Fields::reject("computer", "must be one of " + levels);
}

std::optional<std::string> chosen_token_field(const Fields& fields) {
  auto token = fields.optional<std::string>("token");
  if (token && (token->size() != token_digits ||
                token->find_first_not_of("0123456789abcdef") != std::string::npos)) {
    Fields::reject("token", fmt::format("must be {} lower-case hex digits", token_digits));
  }
  return token;
}

/// A number that is off the board must stay off it when it becomes an int.
int coordinate(std::int64_t number) {
  return static_cast<int>(std::clamp<std::int64_t>(number, -1, std::numeric_limits<int>::max()));
}

}  // namespace

void to_json(JsonOut& json, const Hello& hello) {
  put(json, "name", hello.name);
  put(json, "protocol", hello.protocol);
  put(json, "heartbeat", hello.heartbeat);
}

void from_json(const JsonIn& json, Hello& hello) {
  const Fields fields(json);
  hello.name = fields.text("name", max_name_characters);
  hello.protocol = fields.optional<std::int64_t>("protocol");
  hello.heartbeat = fields.seconds("heartbeat", max_heartbeat_seconds);
}

void to_json(JsonOut& json, const Join& join) {
  put(json, "room", join.room);
  put(json, "variant", join.variant);
  if (join.first) json["first"] = name_of(*join.first);
  put(json, "private", join.is_private);
  put(json, "clock", join.clock);
  put(json, "token", join.token);
  if (join.computer) json["computer"] = name_of(*join.computer);
  put(json, "mark", join.mark);
}

void from_json(const JsonIn& json, Join& join) {
  const Fields fields(json);
  join.room = name_field(fields, "room");
  join.is_private = fields.optional<bool>("private");
  join.clock = fields.seconds("clock", max_clock_seconds);
  join.variant = variant_field(fields);
  join.first = first_field(fields);
  join.token = chosen_token_field(fields);
  join.computer = computer_field(fields);
  if (!join.computer) return;
  if (join.room) throw Malformed(R"(the computer plays in a new room, so leave "room" out)");
  join.mark = fields.optional<Mark>("mark");
}

void to_json(JsonOut& json, const Play& play) {
  if (const auto* cell = std::get_if<Cell>(&play.move)) {
    json["row"] = cell->row;
    json["col"] = cell->col;
  } else {
    json["square"] = std::get<std::string>(play.move);
  }
  put(json, "game", play.game);
  put(json, "ply", play.ply);
}

void from_json(const JsonIn& json, Play& play) {
  const Fields fields(json);
  auto square = fields.optional<std::string>("square");
  const auto row = fields.optional<std::int64_t>("row");
  const auto col = fields.optional<std::int64_t>("col");
  if (square && !row && !col) {
    play.move = std::move(*square);
  } else if (!square && row && col) {
    play.move = Cell{.row = coordinate(*row), .col = coordinate(*col)};
  } else {
    throw Malformed(R"(a move gives either "square", such as "TL", or both "row" and "col")");
  }
  play.game = fields.optional<std::int64_t>("game");
  play.ply = fields.optional<std::int64_t>("ply");
}

void to_json(JsonOut& json, const Again& again) { json["answer"] = again.answer; }

void from_json(const JsonIn& json, Again& again) {
  again.answer = Fields(json).required<bool>("answer");
}

void to_json(JsonOut& json, const Resume& resume) { json["token"] = resume.token; }

void from_json(const JsonIn& json, Resume& resume) {
  resume.token = Fields(json).required<std::string>("token");
}

void to_json(JsonOut& json, const Watch& watch) { json["room"] = watch.room; }

void from_json(const JsonIn& json, Watch& watch) {
  watch.room = Fields::present("room", name_field(Fields(json), "room"));
}

void to_json(JsonOut& json, const Say& say) { json["text"] = say.text; }

void from_json(const JsonIn& json, Say& say) {
  say.text = Fields::present("text", Fields(json).nonempty_text("text", max_chat_characters));
}

void to_json(JsonOut& json, const ListRooms& query) { put(json, "after", query.after); }

void from_json(const JsonIn& json, ListRooms& query) {
  query.after = Fields(json).text("after", max_name_characters);
}

void to_json(JsonOut& json, const ListGames& query) {
  put(json, "before", query.before);
  put(json, "id", query.id);
  put(json, "player", query.player);
}

void from_json(const JsonIn& json, ListGames& query) {
  const Fields fields(json);
  query.before = fields.optional<std::int64_t>("before");
  query.id = fields.optional<std::int64_t>("id");
  if (query.before && query.id) throw Malformed(R"(give "before" or "id", not both)");
  query.player = name_field(fields, "player");
}

void to_json(JsonOut& json, const ListStandings& query) {
  json["variant"] = query.variant;
  json["skip"] = query.skip;
}

void from_json(const JsonIn& json, ListStandings& query) {
  const Fields fields(json);
  query.variant = variant_field(fields).value_or(query.variant);
  query.skip = fields.optional<std::int64_t>("skip").value_or(0);
  if (query.skip < 0) Fields::reject("skip", "must be 0 or more");
}

void to_json(JsonOut& json, const AskRivalry& query) {
  json["name"] = query.name;
  json["against"] = query.against;
}

void from_json(const JsonIn& json, AskRivalry& query) {
  const Fields fields(json);
  query.name = Fields::present("name", name_field(fields, "name"));
  query.against = Fields::present("against", name_field(fields, "against"));
}

}  // namespace ttt::protocol
