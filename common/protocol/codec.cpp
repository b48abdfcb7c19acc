#include "common/protocol/codec.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <type_traits>

#include "common/game/typing.hpp"
#include "common/protocol/json.hpp"
#include "common/text/unicode.hpp"

namespace ttt::protocol {
namespace {

constexpr std::string_view error_type = "error";

struct NotJson : Malformed {
  explicit NotJson(std::size_t at_byte) : Malformed("it is not JSON"), byte(at_byte) {}
  std::size_t byte;
};

std::string line_of(const JsonOut& json) {
  return json.dump(-1, ' ', false, JsonOut::error_handler_t::replace) + '\n';
}

template <typename Message>
std::string encode(const Message& message) {
  JsonOut json;
  json["type"] = Message::type;
  if constexpr (!std::is_empty_v<Message>) to_json(json, message);
  return line_of(json);
}

/// A state is sent for every move, and filling the last one's tree costs half as much as a new one.
std::string encode(const State& state) {
  thread_local JsonOut json{{"type", State::type}};
  to_json(json, state);
  return line_of(json);
}

std::string encode(const Refusal& refusal) {
  return line_of({{"type", error_type}, {"code", refusal.code}, {"text", refusal.text}});
}

bool nests_within(const JsonIn& json, int levels) {
  const auto fits = [levels](const JsonIn& part) { return nests_within(part, levels - 1); };
  return json.is_primitive() || (levels > 0 && std::ranges::all_of(json, fits));
}

JsonIn parse_object(std::string_view line) try {
  // The parser would take a NUL for the end of the line, and ignore what follows.
  if (const auto nul = line.find('\0'); nul != std::string_view::npos) throw NotJson(nul + 1);
  JsonIn json = JsonIn::parse(line);
  if (!json.is_object()) throw Malformed(R"(a message is an object, such as {"type":"hello"})");
  if (!nests_within(json, max_nesting)) {
    throw Malformed(fmt::format("a message may nest {} levels deep at most", max_nesting));
  }
  return json;
} catch (const JsonIn::parse_error& error) {
  throw NotJson(error.byte);
} catch (const JsonIn::out_of_range&) {
  throw Malformed("a number in that message is too large");
}

/// Makes every string harmless in a terminal. Only a board's rendering keeps its line breaks.
void make_printable(JsonIn& json, bool keep_lines = false) {
  if (json.is_string()) {
    auto& text = json.get_ref<std::string&>();
    text = keep_lines ? printable_lines(text) : printable(text);
  } else if (json.is_structured()) {
    for (const auto& part : json.items()) make_printable(part.value(), part.key() == "rendering");
  }
}

/// Reads the alternative of `Messages` that has this type, if one has.
template <typename Messages, std::size_t index = 0>
std::optional<Messages> read_message(const JsonIn& json, std::string_view type) {
  if constexpr (index == std::variant_size_v<Messages>) {
    return std::nullopt;
  } else {
    using Message = std::variant_alternative_t<index, Messages>;
    if constexpr (std::is_empty_v<Message>) {
      if (type == Message::type) return Message{};
    } else if constexpr (!std::is_same_v<Message, Refusal>) {
      if (type == Message::type) return json.get<Message>();
    }
    return read_message<Messages, index + 1>(json, type);
  }
}

}  // namespace

std::string encode_request(const Request& request) {
  return std::visit([](const auto& message) { return encode(message); }, request);
}

std::variant<Request, Refusal> decode_request(std::string_view line) try {
  const JsonIn json = parse_object(line);
  const auto type = Fields(json).required<std::string>("type");
  if (auto request = read_message<Request>(json, type)) return std::move(*request);
  return Refusal(code::unknown_type,
                 "No message has that type. Try hello, join, move, again, resign, leave, ping, "
                 "resume, watch, chat, rooms, history, standings or rivalry.");
} catch (const NotJson& error) {
  return Refusal(
      code::bad_json,
      fmt::format("That line is not JSON in UTF-8 (see byte {}). Send one object on each line, "
                  R"(such as {{"type":"hello"}} or {{"type":"move","square":"TL"}}.)",
                  error.byte));
} catch (const Malformed& error) {
  const std::string_view clause = error.what();
  return Refusal(code::bad_message,
                 fmt::format("{}{}.", uppercase(clause.substr(0, 1)), clause.substr(1)));
}

std::string encode_response(const Response& response) {
  return std::visit([](const auto& message) { return encode(message); }, response);
}

std::optional<Response> decode_response(std::string_view line) {
  JsonIn json = parse_object(line);
  make_printable(json);
  const Fields fields(json);
  const auto type = fields.required<std::string>("type");
  if (type != error_type) return read_message<Response>(json, type);
  const auto error_code = fields.required<std::string>("code");
  return Refusal(error_code, fields.required<std::string>("text"));
}

std::string encode_game(const GameRecord& game) { return line_of(game); }

GameRecord decode_game(std::string_view line) {
  JsonIn json = parse_object(line);
  make_printable(json);
  return json.get<GameRecord>();
}

}  // namespace ttt::protocol
