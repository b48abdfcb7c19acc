// Each response's JSON, except the state's. Reading passes over fields that a later server adds.
#include "common/protocol/responses.hpp"

#include "common/protocol/json.hpp"

namespace ttt::protocol {

GameRecord record_of(const Match& match, ByMark<std::string> names) {
  return {.variant = std::string(match.variant().name),
          .players = std::move(names),
          .first = match.opener(),
          .moves = match.progress().moves,
          .result = match.result().value()};
}

void to_json(JsonOut& json, const Welcome& welcome) {
  json["protocol"] = welcome.protocol;
  json["name"] = welcome.name;
  json["server_id"] = welcome.server_id;
  put(json, "grace", welcome.grace);
}

void from_json(const JsonIn& json, Welcome& welcome) {
  const Fields fields(json);
  welcome.protocol = fields.required<std::int64_t>("protocol");
  welcome.name = fields.required<std::string>("name");
  welcome.server_id = fields.nullable<std::string>("server_id").value_or("");
  welcome.grace = duration_field(fields, "grace");
}

void to_json(JsonOut& json, const Joined& joined) {
  json["room"] = joined.room;
  json["mark"] = or_null(joined.mark);
  json["token"] = or_null(joined.token);
}

void from_json(const JsonIn& json, Joined& joined) {
  const Fields fields(json);
  joined.room = fields.required<std::string>("room");
  joined.mark = fields.nullable<Mark>("mark");
  joined.token = fields.nullable<std::string>("token");
}

void to_json(JsonOut& json, const Chat& chat) {
  json["name"] = chat.name;
  json["mark"] = or_null(chat.mark);
  json["text"] = chat.text;
}

void from_json(const JsonIn& json, Chat& chat) {
  const Fields fields(json);
  chat.name = fields.required<std::string>("name");
  chat.mark = fields.nullable<Mark>("mark");
  chat.text = fields.required<std::string>("text");
}

void to_json(JsonOut& json, const RoomSummary& room) {
  json["room"] = room.room;
  json["variant"] = room.variant;
  json["first"] = name_of(room.first);
  put(json, "clock", room.clock);
  json["status"] = name_of(room.status);
  for (const Mark mark : both_marks) json["players"][name_of(mark)] = or_null(room.players[mark]);
  if (room.quick) json["quick"] = true;
  if (room.away) json["away"] = true;
}

void from_json(const JsonIn& json, RoomSummary& room) {
  const Fields fields(json);
  room.room = fields.required<std::string>("room");
  room.variant = fields.required<std::string>("variant");
  room.first = first_named(fields.word("first").value_or("")).value_or(First::x);
  room.clock = duration_field(fields, "clock");
  room.status = fields.required<Status>("status");
  for (const Mark mark : both_marks) {
    room.players[mark] = fields.within("players").nullable<std::string>(name_of(mark));
  }
  room.quick = fields.optional<bool>("quick").value_or(false);
  room.away = fields.optional<bool>("away").value_or(false);
}

void to_json(JsonOut& json, const RoomList& list) {
  json["rooms"] = list.rooms;
  json["more"] = list.more;
}

void from_json(const JsonIn& json, RoomList& list) {
  const Fields fields(json);
  list.rooms = fields.required<std::vector<RoomSummary>>("rooms");
  list.more = fields.required<bool>("more");
}

void to_json(JsonOut& json, const GameRecord& game) {
  json["id"] = game.id;
  json["variant"] = game.variant;
  for (const Mark mark : both_marks) json["players"][name_of(mark)] = game.players[mark];
  json["first"] = game.first;
  json["moves"] = game.moves;
  json["result"] = game.result;
  json["ended"] = game.ended;
  put(json, "fault", game.fault);
}

void from_json(const JsonIn& json, GameRecord& game) {
  const Fields fields(json);
  game.id = fields.required<std::int64_t>("id");
  game.variant = Fields::present("variant", fields.word("variant"));
  for (const Mark mark : both_marks) {
    game.players[mark] = fields.within("players").required<std::string>(name_of(mark));
  }
  game.first = fields.required<Mark>("first");
  game.moves = fields.required<std::vector<std::string>>("moves");
  game.result = fields.required<Result>("result");
  game.ended = fields.required<std::string>("ended");
  game.fault = fields.nullable<std::string>("fault");
}

void to_json(JsonOut& json, const GameList& list) {
  json["games"] = list.games;
  json["more"] = list.more;
}

void from_json(const JsonIn& json, GameList& list) {
  const Fields fields(json);
  list.games = fields.required<std::vector<GameRecord>>("games");
  list.more = fields.required<bool>("more");
}

void to_json(JsonOut& json, const Standing& player) {
  json["name"] = player.name;
  json["rating"] = player.rating;
  json["games"] = player.games;
  json["wins"] = player.wins;
  json["draws"] = player.draws;
  json["losses"] = player.losses;
}

void from_json(const JsonIn& json, Standing& player) {
  const Fields fields(json);
  player.name = fields.required<std::string>("name");
  player.rating = fields.required<std::int64_t>("rating");
  player.games = fields.required<std::int64_t>("games");
  player.wins = fields.required<std::int64_t>("wins");
  player.draws = fields.required<std::int64_t>("draws");
  player.losses = fields.required<std::int64_t>("losses");
}

void to_json(JsonOut& json, const Standings& standings) {
  json["variant"] = standings.variant;
  json["players"] = standings.players;
  json["more"] = standings.more;
}

void from_json(const JsonIn& json, Standings& standings) {
  const Fields fields(json);
  standings.variant = fields.required<std::string>("variant");
  standings.players = fields.required<std::vector<Standing>>("players");
  standings.more = fields.required<bool>("more");
}

void to_json(JsonOut& json, const Rivalry& rivalry) {
  json["name"] = rivalry.name;
  json["against"] = rivalry.against;
  json["wins"] = rivalry.wins;
  json["draws"] = rivalry.draws;
  json["losses"] = rivalry.losses;
}

void from_json(const JsonIn& json, Rivalry& rivalry) {
  const Fields fields(json);
  rivalry.name = fields.required<std::string>("name");
  rivalry.against = fields.required<std::string>("against");
  rivalry.wins = fields.required<std::int64_t>("wins");
  rivalry.draws = fields.required<std::int64_t>("draws");
  rivalry.losses = fields.required<std::int64_t>("losses");
}

}  // namespace ttt::protocol
