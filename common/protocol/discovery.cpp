#include "common/protocol/discovery.hpp"

#include <fmt/format.h>

#include "common/game/typing.hpp"
#include "common/text/unicode.hpp"

namespace ttt::protocol {
namespace {

constexpr std::string_view query_word = "TTT?";
constexpr std::string_view answer_word = "TTT!";

}  // namespace

std::string discovery_query() {
  return fmt::format("{:<{}}", query_word, discovery_datagram_bytes);
}

std::optional<std::string> answer_discovery(std::string_view query, const ServerAnswer& answer) {
  std::string datagram =
      fmt::format("{} {} {} {}\n", answer_word, answer.server_id, answer.port, answer.host_name);
  if (!query.starts_with(query_word) || datagram.size() > query.size()) return std::nullopt;
  return datagram;
}

std::optional<ServerAnswer> decode_discovery_answer(std::string_view datagram) {
  const auto words = split_words(datagram);
  if (words.size() < 4 || words[0] != answer_word) return std::nullopt;
  const auto port = parse_int(words[2]);
  if (!port || *port < 1 || *port > UINT16_MAX) return std::nullopt;
  return ServerAnswer{.server_id = printable(words[1]),
                      .port = static_cast<std::uint16_t>(*port),
                      .host_name = printable(words[3])};
}

}  // namespace ttt::protocol
