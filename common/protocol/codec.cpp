#include "common/protocol/codec.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <limits>
#include <type_traits>

#include "common/game/typing.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::protocol {
namespace {

using nlohmann::json;

// Writing.

/// For each byte, whether it stands for itself in a JSON string.
constexpr auto is_plain = [] {
  std::array<bool, 256> plain{};
  for (std::size_t byte = ' '; byte < 0x80; ++byte) plain[byte] = byte != '"' && byte != '\\';
  return plain;
}();

void write_message(Writer& writer, const auto& message) { writer.write(message); }

/// Every move writes a state. With each call inlined, its keys are constants that cost little.
[[gnu::flatten]] void write_message(Writer& writer, const State& state) { writer.write(state); }

template <typename... Messages>
std::string_view write_line(Writer& writer, const std::variant<Messages...>& any) {
  writer.clear();
  std::visit([&writer](const auto& message) { write_message(writer, message); }, any);
  return writer.end_line();
}

std::string line_of(const auto& message) {
  Writer writer;
  return std::string(write_line(writer, message));
}

// Reading.

/// A server may be of a later release, so what it sends is read more tolerantly.
enum class Sender : bool { client, server };

/// A line with one field that is wrong.
struct WrongField : Malformed {
  WrongField(std::string_view key, Refusal why)
      : Malformed(fmt::format("the field \"{}\" {}", key, why.text)), fault(std::move(why)) {
    fault.field = key;
  }
  Refusal fault;
};

/// Fills a type's fields from a parsed object: see writer.hpp. Throws Malformed, naming the field,
/// for one that is wrong. nlohmann's own `get` is too forgiving: it takes 4.9 and `true` for
/// integers.
class Reader {
 public:
  Reader(const json::object_t& object, Sender sender) : object_(object), sender_(sender) {}

  void operator()(std::string_view key, auto& value, const auto&... rule) const {
    take(key, required(key), value, rule...);
  }

  template <typename T>
  void operator()(std::string_view key, std::optional<T>& value, const auto&... rule) const {
    if (const json* from = find(key)) take(key, *from, value.emplace(), rule...);
  }

  void operator()(Move& move) const {
    std::optional<std::string> square;
    std::optional<int> row;
    std::optional<int> col;
    (*this)("square", square);
    (*this)("row", row);
    (*this)("col", col);
    forbid(square ? row || col : !row || !col,
           R"(a move gives either "square", such as "TL", or both "row" and "col")");
    move = square ? Move(std::move(*square)) : Cell{.row = *row, .col = *col};
  }

  void nullable(std::string_view key, auto& value) const { (*this)(key, value); }

  void defaulted(std::string_view key, auto& value, const auto&... rule) const {
    if (const json* from = find(key)) take(key, *from, value, rule...);
  }

  void flag(std::string_view key, bool& value) const { defaulted(key, value); }
  static void derived(std::string_view /*key*/, const auto& /*value*/) {}
  void within(std::string_view key, const auto& list) const {
    read_object(key, required(key), list);
  }

  static void forbid(bool is_wrong, std::string_view why) {
    if (is_wrong) throw Malformed(std::string(why));
  }

  [[noreturn]] static void reject(std::string_view key, std::string clause) {
    throw WrongField(key, {code::bad_message, std::move(clause)});
  }

 private:
  static void check(std::string_view key, const Fault& fault) {
    if (fault) throw WrongField(key, *fault);
  }

  void take(std::string_view key, const json& from, auto& value, const auto&... rule) const {
    read(key, from, value);
    (check(key, rule(value)), ...);
  }

  /// Null if the field is left out.
  const json* find(std::string_view key) const {
    const auto found = std::ranges::find(object_, key, &json::object_t::value_type::first);
    if (found == object_.end()) return nullptr;
    return sender_ == Sender::server && found->second.is_null() ? nullptr : &found->second;
  }

  const json& required(std::string_view key) const {
    const auto found = std::ranges::find(object_, key, &json::object_t::value_type::first);
    if (found == object_.end()) reject(key, "is missing");
    return found->second;
  }

  /// A server's text is made harmless in a terminal. Only a board's rendering keeps its line
  /// breaks.
  void read(std::string_view key, const json& from, std::string& text) const {
    if (!from.is_string()) reject(key, "must be a string, in double quotes");
    text = from.get_ref<const std::string&>();
    if (sender_ == Sender::client) return;
    text = key == "rendering" ? printable_lines(text) : printable(text);
  }

  static void read(std::string_view key, const json& from, bool& flag) {
    if (!from.is_boolean()) reject(key, "must be true or false");
    flag = from.get<bool>();
  }

  /// A number that is too large for its type must not wrap round to one that is allowed.
  template <std::integral Number>
  static void read(std::string_view key, const json& from, Number& number) {
    if (!from.is_number_integer() ||
        (from.is_number_unsigned() && !std::in_range<std::int64_t>(from.get<std::uint64_t>()))) {
      reject(key, "must be an integer, of 64 bits at most");
    }
    using Limits = std::numeric_limits<Number>;
    number = static_cast<Number>(
        std::clamp<std::int64_t>(from.get<std::int64_t>(), Limits::min(), Limits::max()));
  }

  /// One of a few fixed words, which may come in any letter case and with spaces around it.
  std::string read_word(std::string_view key, const json& from) const {
    std::string word;
    read(key, from, word);
    return lowercase(trim(word));
  }

  void read(std::string_view key, const json& from, Mark& mark) const {
    const auto named = mark_named(uppercase(from.is_string() ? read_word(key, from) : ""));
    if (!named) reject(key, R"(must be "X" or "O")");
    mark = *named;
  }

  void read(std::string_view key, const json& from, Status& status) const {
    const auto named = status_named(read_word(key, from));
    if (!named) reject(key, "must be waiting, playing, over or closed");
    status = *named;
  }

  void read(std::string_view key, const json& from, First& first) const {
    const auto named = first_named(read_word(key, from));
    if (!named && sender_ == Sender::client) reject(key, R"(must be "x" or "alternate")");
    first = named.value_or(First::x);
  }

  template <Worded Enum>
  void read(std::string_view key, const json& from, Enum& value) const {
    const auto words = words_for(value);
    const auto found = std::find(words.begin(), words.end(), read_word(key, from));
    if (found == words.end()) reject(key, fmt::format("must be one of {}", join_with(words, ", ")));
    value = static_cast<Enum>(found - words.begin());
  }

  template <typename T>
  void read(std::string_view key, const json& from, std::vector<T>& items) const {
    if (!from.is_array()) reject(key, "must be a list");
    for (const json& item : from) read(key, item, items.emplace_back());
  }

  void read(std::string_view key, const json& from, ByMark<bool>& marks) const {
    std::vector<Mark> listed;
    read(key, from, listed);
    for (const Mark mark : listed) marks[mark] = true;
  }

  template <typename T>
    requires std::is_class_v<T>
  void read(std::string_view key, const json& from, T& object) const {
    read_object(key, from, [&object](const Reader& field) { fields(field, object); });
  }

  void read_object(std::string_view key, const json& from, const auto& list) const {
    if (!from.is_object()) reject(key, "must be an object");
    const Reader field(from.get_ref<const json::object_t&>(), sender_);
    try {
      list(field);
    } catch (const WrongField& inner) {  // It is named by its path, such as players.X.name.
      throw WrongField(fmt::format("{}.{}", key, *inner.fault.field), inner.fault);
    }
  }

  const json::object_t& object_;
  Sender sender_;
};

struct NotJson : Malformed {
  explicit NotJson(std::size_t at_byte) : Malformed("it is not JSON"), byte(at_byte) {}
  std::size_t byte;
};

bool nests_within(const json& value, int levels) {
  const auto fits = [levels](const json& part) { return nests_within(part, levels - 1); };
  return value.is_primitive() || (levels > 0 && std::ranges::all_of(value, fits));
}

json::object_t parse_object(std::string_view line) try {
  // The parser would take a NUL for the end of the line, and ignore what follows.
  if (const auto nul = line.find('\0'); nul != std::string_view::npos) throw NotJson(nul + 1);
  json object = json::parse(line);
  if (!object.is_object()) throw Malformed(R"(a message is an object, such as {"type":"hello"})");
  if (!nests_within(object, max_nesting)) {
    throw Malformed(fmt::format("a message may nest {} levels deep at most", max_nesting));
  }
  return std::move(object.get_ref<json::object_t&>());
} catch (const json::parse_error& error) {
  throw NotJson(error.byte);
} catch (const json::out_of_range&) {
  throw Malformed("a number in that message is too large");
}

/// Reads the line as the one of these messages that has its type. False if none has.
template <typename... Messages>
bool read_line(std::string_view line, Sender sender, std::variant<Messages...>& any) {
  const json::object_t object = parse_object(line);
  const Reader field(object, sender);
  std::string type;
  field("type", type);
  return ((type == type_of<Messages> && (fields(field, any.template emplace<Messages>()), true)) ||
          ...);
}

/// "hello, join or move"
template <typename... Messages>
std::string types_of(const std::variant<Messages...>& /*any*/) {
  const std::array types{type_of<Messages>...};
  return join_with(std::span(types).first(types.size() - 1), ", ")
      .append(" or ")
      .append(types.back());
}

std::string as_sentence(std::string_view clause) {
  return fmt::format("{}{}.", uppercase(clause.substr(0, 1)), clause.substr(1));
}

/// The usual slips of somebody who is writing a server.
std::string why_not_json(std::string_view line, std::size_t byte) {
  if (byte > line.size()) {
    return "the line ends in the middle of the JSON, which must be on one line";
  }
  const std::string_view before = line.substr(0, byte - 1);
  if (trim(before).starts_with('{') && json::accept(before)) {
    return fmt::format("a newline must follow the message, at byte {}", byte);
  }
  if (line[byte - 1] == '\'') return "it is not JSON, whose strings are in double quotes";
  return fmt::format("it is not JSON in UTF-8 (see byte {})", byte);
}

/// "X has three in a row (TL, CC, BR)"
std::string ending_on_board(const Result& result) {
  if (!result.winner) return "no move is left, which is a draw";
  if (result.line.empty()) return fmt::format("{} has won more boards", name_of(*result.winner));
  return fmt::format("{} has three in a row ({})", name_of(*result.winner),
                     join_with(result.line, ", "));
}

/// The status, the turn and the result must agree with each other, and with the marks.
void check_ending(const State& state, const std::optional<Result>& on_board) {
  if (on_board) {
    const auto forbid = [&](bool is_wrong, std::string_view what) {
      if (is_wrong) throw Malformed(fmt::format("{}, but {}", ending_on_board(*on_board), what));
    };
    forbid(state.turn && !state.result, "the game goes on");
    forbid(state.turn.has_value(), R"("turn" is not null)");
    forbid(state.result && state.result->winner != on_board->winner,
           R"("result" has another "winner")");
  }
  Reader::forbid(state.status == Status::over && !state.result,
                 R"("status" is "over", but there is no "result")");
  if (on_board || !state.result) return;
  Reader::forbid(state.result->reason == reason::line,
                 R"("result" has the reason "line", but nobody has three in a row)");
  Reader::forbid(state.result->reason == reason::full,
                 R"("result" has the reason "full", but moves are left)");
}

/// Interfaces and bots index the board by the position, so a server's word is checked here.
void read_position(State& state) {
  const Variant* variant = find_variant(state.settings.variant);
  if (!variant) return;
  try {
    state.position.emplace(*variant, state.board, variant->cell_named(state.last.value_or("")),
                           state.turn);
  } catch (const std::invalid_argument&) {
    Reader::reject("board", fmt::format(R"(must have {} characters, each "X", "O" or ".")",
                                        variant->cell_count()));
  }
  const Game& game = state.position->game();
  check_ending(state, game.result());
  for (const std::string& move : state.legal) {
    const auto cell = variant->cell_named(move);
    if (cell && !game.mark_at(*cell)) continue;
    Reader::reject("legal", fmt::format(R"(has "{}", which is {})", first_characters(move, 16),
                                        cell ? "taken" : "not a square"));
  }
}

}  // namespace

void Writer::grow() { json_.resize(2 * size_); }

void Writer::write_text(std::string_view text) {
  constexpr std::size_t longest_escape = 6;
  char* place = extend(2 + longest_escape * text.size());
  *place++ = '"';
  for (const char* at = text.begin(); at != text.end(); ++at) {
    const auto byte = static_cast<unsigned char>(*at);
    if (is_plain[byte]) {
      *place++ = static_cast<char>(byte);
    } else if (byte == '"' || byte == '\\' || byte == '\n') {
      *place++ = '\\';
      *place++ = byte == '\n' ? 'n' : *at;
    } else if (byte < ' ') {
      place += fmt::format("\\u{:04x}", byte).copy(place, longest_escape);
    } else if (const std::size_t size = first_character_size({at, text.end()}); size > 0) {
      place = std::copy_n(at, size, place);
      at += size - 1;
    } else {
      place += std::string_view("\uFFFD").copy(place, longest_escape);
    }
  }
  *place++ = '"';
  size_ = static_cast<std::size_t>(place - json_.data());
}

std::string encode_request(const Request& request) { return line_of(request); }
std::string encode_response(const Response& response) { return line_of(response); }
std::string encode_notice(const hosted::Notice& notice) { return line_of(notice); }
std::string encode_work(const work::Message& message) { return line_of(message); }

std::string_view encode_response(const Response& response, Writer& writer) {
  return write_line(writer, response);
}

std::string encode_game(const GameRecord& game) {
  Writer writer;
  writer.write(game);
  return std::string(writer.end_line());
}

std::variant<Request, Refusal> decode_request(std::string_view line) try {
  Request request;
  if (read_line(line, Sender::client, request)) return request;
  return Refusal(code::unknown_type,
                 fmt::format("No message has that type. Try {}.", types_of(request)));
} catch (const NotJson& error) {
  return Refusal(
      code::bad_json,
      fmt::format("That line is not JSON in UTF-8 (see byte {}). Send one object on each line, "
                  R"(such as {{"type":"hello"}} or {{"type":"move","square":"TL"}}.)",
                  error.byte));
} catch (const WrongField& error) {
  Refusal refusal = error.fault;
  refusal.text = as_sentence(error.what());
  return refusal;
} catch (const Malformed& error) {
  return Refusal(code::bad_message, as_sentence(error.what()));
}

std::optional<Response> decode_response(std::string_view line) try {
  Response response;
  if (!read_line(line, Sender::server, response)) return std::nullopt;
  if (auto* state = std::get_if<State>(&response)) read_position(*state);
  if (auto* party = std::get_if<PartyState>(&response); party && party->boards) {
    std::ranges::for_each(*party->boards, read_position);
  }
  return response;
} catch (const NotJson& error) {
  throw Malformed(why_not_json(line, error.byte));
}

GameRecord decode_game(std::string_view line) {
  const json::object_t object = parse_object(line);
  const Reader field(object, Sender::server);
  GameRecord game;
  fields(field, game);
  return game;
}

hosted::Notice decode_notice(std::string_view line) try {
  hosted::Notice notice;
  Reader::forbid(!read_line(line, Sender::server, notice), "its type is unknown");
  return notice;
} catch (const Malformed&) {
  throw std::runtime_error("ttt-server is not of the same version as ttt; install them together.");
}

work::Message decode_work(std::string_view line) {
  work::Message message;
  Reader::forbid(!read_line(line, Sender::client, message), "its type is unknown");
  return message;
}

}  // namespace ttt::protocol
