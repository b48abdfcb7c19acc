// The two UDP datagrams by which a client finds servers on the LAN.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ttt::protocol {

inline constexpr std::uint16_t discovery_port = 7753;

/// A query is padded to this size, so that an answer is never larger than what asked for it.
inline constexpr std::size_t discovery_datagram_bytes = 256;

struct ServerAnswer {
  std::string server_id;
  std::uint16_t port = 0;
  std::string host_name;
  bool operator==(const ServerAnswer&) const = default;
};

std::string discovery_query();

/// The datagram that answers this one, if it is a query and large enough.
std::optional<std::string> answer_discovery(std::string_view query, const ServerAnswer& answer);

std::optional<ServerAnswer> decode_discovery_answer(std::string_view datagram);

}  // namespace ttt::protocol
