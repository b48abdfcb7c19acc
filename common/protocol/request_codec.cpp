#include <nlohmann/json.hpp>

#include <algorithm>
#include <limits>

#include "common/game/typing.hpp"
#include "common/protocol/codec.hpp"
#include "common/protocol/fields.hpp"

namespace ttt::protocol {
namespace {

using Json = nlohmann::json;

template <typename T>
T required(const char* key, std::optional<T> value) {
  if (!value) Fields::reject(key, "is missing");
  return std::move(*value);
}

Join read_join(const Fields& fields) {
  Join join{.room = fields.nonempty_text("room", max_name_characters),
            .is_private = fields.boolean("private"),
            .clock = fields.seconds("clock", max_clock_seconds)};
  if (const auto name = fields.string("variant")) {
    join.variant = lowercase(trim(*name));
    if (!find_variant(*join.variant)) {
      Fields::reject("variant", "must be one of " + variant_names());
    }
  }
  if (const auto name = fields.string("first")) {
    join.first = first_named(lowercase(trim(*name)));
    if (!join.first) Fields::reject("first", R"(must be "x" or "alternate")");
  }
  return join;
}

Move read_move(const Fields& fields) {
  auto square = fields.string("square");
  const auto row = fields.integer("row");
  const auto col = fields.integer("col");
  if (square && !row && !col) return std::move(*square);
  if (square || !row || !col) {
    throw BadMessage(R"(A move gives either "square", such as "TL", or both "row" and "col".)");
  }
  // A number that is off the board must stay off it when it is narrowed.
  const auto narrow = [](std::int64_t number) {
    return static_cast<int>(std::clamp<std::int64_t>(number, -1, std::numeric_limits<int>::max()));
  };
  return Cell{.row = narrow(*row), .col = narrow(*col)};
}

std::optional<Request> read_request(const Fields& fields) {
  const std::string type = required("type", fields.string("type"));
  if (type == Play::type) {
    return Play{
        .move = read_move(fields), .game = fields.integer("game"), .ply = fields.integer("ply")};
  }
  if (type == Hello::type) {
    return Hello{.name = fields.text("name", max_name_characters),
                 .protocol = fields.integer("protocol"),
                 .heartbeat = fields.seconds("heartbeat", max_heartbeat_seconds)};
  }
  if (type == Join::type) return read_join(fields);
  if (type == Again::type) return Again{required("answer", fields.boolean("answer"))};
  if (type == Resign::type) return Resign{};
  if (type == Leave::type) return Leave{};
  if (type == Ping::type) return Ping{};
  if (type == Resume::type) return Resume{required("token", fields.string("token"))};
  if (type == Watch::type) {
    return Watch{required("room", fields.nonempty_text("room", max_name_characters))};
  }
  if (type == Say::type) {
    return Say{required("text", fields.nonempty_text("text", max_chat_characters))};
  }
  if (type == ListRooms::type) return ListRooms{fields.text("after", max_name_characters)};
  if (type == ListGames::type) {
    const ListGames query{.before = fields.integer("before"), .id = fields.integer("id")};
    if (query.before && query.id) throw BadMessage(R"(Give "before" or "id", not both.)");
    return query;
  }
  return std::nullopt;
}

template <typename T>
void put(Json& object, const char* key, const std::optional<T>& value) {
  if (value) object[key] = *value;
}

void write(Json& object, const Hello& hello) {
  put(object, "name", hello.name);
  put(object, "protocol", hello.protocol);
  put(object, "heartbeat", hello.heartbeat);
}

void write(Json& object, const Join& join) {
  put(object, "room", join.room);
  put(object, "variant", join.variant);
  if (join.first) object["first"] = name_of(*join.first);
  put(object, "private", join.is_private);
  put(object, "clock", join.clock);
}

void write(Json& object, const Play& play) {
  if (const auto* cell = std::get_if<Cell>(&play.move)) {
    object["row"] = cell->row;
    object["col"] = cell->col;
  } else {
    object["square"] = std::get<std::string>(play.move);
  }
  put(object, "game", play.game);
  put(object, "ply", play.ply);
}

void write(Json& object, const ListGames& query) {
  put(object, "before", query.before);
  put(object, "id", query.id);
}

void write(Json& object, const Again& again) { object["answer"] = again.answer; }
void write(Json& object, const Resume& resume) { object["token"] = resume.token; }
void write(Json& object, const Watch& watch) { object["room"] = watch.room; }
void write(Json& object, const Say& say) { object["text"] = say.text; }
void write(Json& object, const ListRooms& query) { put(object, "after", query.after); }

}  // namespace

std::string encode_request(const Request& request) {
  Json object;
  std::visit(
      [&]<typename Message>(const Message& message) {
        object["type"] = Message::type;
        if constexpr (!std::is_empty_v<Message>) write(object, message);
      },
      request);
  return object.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::variant<Request, Refusal> decode_request(std::string_view line) try {
  if (auto request = read_request(Fields(line))) return std::move(*request);
  return Refusal(code::unknown_type,
                 "No message has that type. Try hello, join, move, again, resign, leave, ping, "
                 "resume, watch, chat, rooms or history.");
} catch (const BadJson& error) {
  return Refusal(code::bad_json, error.what());
} catch (const BadMessage& error) {
  return Refusal(code::bad_message, error.what());
}

}  // namespace ttt::protocol
