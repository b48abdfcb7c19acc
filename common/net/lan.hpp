// This machine's own addresses, and the two UDP datagrams by which a client finds servers.
#pragma once

#include <asio/ip/address.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/net/address.hpp"

namespace ttt::net {

struct Interface {
  std::string name;
  asio::ip::address address;
  std::optional<asio::ip::address_v4> broadcast;  ///< Of its subnet, for IPv4.
  std::optional<asio::ip::address_v4> netmask;    ///< Likewise.
  bool has_link = true;
  bool is_tunnel = false;    ///< As a VPN's is.
  bool has_gateway = false;  ///< A route leads through it to a router, unlike a container's bridge.
  bool is_hardware = false;
};

/// One entry for each address of each interface that is up.
std::vector<Interface> local_interfaces();

/// The addresses at which others reach a server bound to `bound`, the likeliest first.
std::vector<asio::ip::address> reachable_addresses(const asio::ip::address& bound,
                                                   std::vector<Interface> interfaces);

/// Where others reach a server that this machine reaches at that address. For localhost and the
/// like that is the machine's likeliest address, if the server listens on them all.
Address address_for_others(const Address& server);

/// "attic.local", if this machine's own responder of multicast DNS answers for that name at this
/// address of the machine. Nothing is sent to any other.
std::optional<std::string> local_name_at(const std::string& own_address);

/// Whether the address is private, link-local or loopback, and so not from the internet.
bool is_private(const asio::ip::address_v4& address);

/// Whether the address is on the subnet of one of the interfaces.
bool is_neighbour(const asio::ip::address_v4& address, const std::vector<Interface>& interfaces);

/// The IPv4 address behind ::ffff:a.b.c.d, which is how a dual-stack socket shows IPv4 peers.
asio::ip::address unmapped(const asio::ip::address& address);

/// One end of a connection, written the same way at both ends.
Address address_of(const asio::ip::address& address, std::uint16_t port);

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

}  // namespace ttt::net
