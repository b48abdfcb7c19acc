// Messages to and from lines of JSON. An encoded line ends with its newline.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>

#include "common/protocol/hosted.hpp"
#include "common/protocol/requests.hpp"
#include "common/protocol/responses.hpp"

namespace ttt::protocol {

/// What the message's "type" field says.
template <typename... Messages>
std::string_view type_in(const std::variant<Messages...>& message) {
  return std::visit([]<typename T>(const T& /*any*/) { return type_of<T>; }, message);
}

std::string encode_request(const Request& request);

/// Strict, since anyone may have sent the line: a request within every limit, or why it is not.
std::variant<Request, Refusal> decode_request(std::string_view line);

std::string encode_response(const Response& response);

/// The same, into a writer that the caller keeps. The line lasts until that is used again.
std::string_view encode_response(const Response& response, Writer& writer);

/// A line is not what the protocol says. `what()` is a clause: the field "id" is missing.
class Malformed : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Gives nothing for a type of message that a later server has added, and throws Malformed for a
/// line that no server would send. All text comes out printable.
std::optional<Response> decode_response(std::string_view line);

/// One entry of `history`, as a line of a file of games. Decoding throws Malformed.
std::string encode_game(const GameRecord& game);
GameRecord decode_game(std::string_view line);

/// Decoding throws std::runtime_error for a line that is no notice.
std::string encode_notice(const hosted::Notice& notice);
hosted::Notice decode_notice(std::string_view line);

/// Decoding throws Malformed. It leaves text as it is.
std::string encode_work(const work::Message& message);
work::Message decode_work(std::string_view line);

}  // namespace ttt::protocol
