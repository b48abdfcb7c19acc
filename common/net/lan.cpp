#include "common/net/lan.hpp"

#include <asio/ip/host_name.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/ip/udp.hpp>
#include <fmt/format.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netinet/in.h>
#include <poll.h>

#include <algorithm>
#include <bit>
#include <fstream>
#include <memory>
#include <set>
#include <sstream>
#include <tuple>

#include "common/game/typing.hpp"
#include "common/system/os.hpp"
#include "common/text/unicode.hpp"

namespace ttt::net {
namespace {

namespace ip = asio::ip;

std::uint32_t ipv4_bits(const sockaddr* address) {
  return ntohl(reinterpret_cast<const sockaddr_in*>(address)->sin_addr.s_addr);
}

ip::address_v6 ipv6(const sockaddr* address) {
  const in6_addr& bytes = reinterpret_cast<const sockaddr_in6*>(address)->sin6_addr;
  return ip::address_v6(std::bit_cast<ip::address_v6::bytes_type>(bytes));
}

/// The interfaces through which an IPv4 route leads to a router.
std::set<std::string> interfaces_with_gateways() {
  std::set<std::string> names;
  std::ifstream routes("/proc/net/route");  // Interface, destination, gateway, and more.
  for (std::string line; std::getline(routes, line);) {
    std::string name;
    std::uint32_t destination = 0;
    std::uint32_t gateway = 0;
    std::istringstream(line) >> name >> std::hex >> destination >> gateway;
    if (gateway != 0) names.insert(name);
  }
  return names;
}

Interface interface_of(const ifaddrs& entry, const std::set<std::string>& with_gateways) {
  const std::string name = entry.ifa_name;
  const std::string device = name.substr(0, name.find(':'));  // "eth0:1" is an alias.
  const auto has = [&](std::string_view file) {
    return ::access(fmt::format("/sys/class/net/{}/{}", device, file).c_str(), F_OK) == 0;
  };
  // A tunnel has no neighbours to broadcast to, unless it imitates Ethernet as a tap does.
  return {.name = name,
          .has_link = (entry.ifa_flags & IFF_RUNNING) != 0,
          .is_tunnel = (entry.ifa_flags & IFF_BROADCAST) == 0 || has("tun_flags"),
          .has_gateway = with_gateways.contains(device),
          .is_hardware = has("device")};
}

/// Lower is likelier to be the LAN. A VPN takes the default route, so that alone would mislead.
auto rank(const Interface& interface) {
  const ip::address& address = interface.address;
  return std::tuple(address.is_loopback(), !interface.has_link, interface.is_tunnel,
                    !interface.has_gateway, !interface.is_hardware, address.is_v6(),
                    address.is_v4() && !is_private(address.to_v4()), interface.name, address);
}

/// Only a server on every address holds its port on an odd loopback one too. This sends nothing.
bool is_served_on_every_address(std::uint16_t port) {
  const ip::tcp::endpoint odd(ip::make_address_v4("127.255.255.254"), port);
  const Descriptor socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const int yes = 1;  // So that a server which starts just now is not kept from the port.
  ::setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  return ::bind(socket.get(), odd.data(), odd.size()) != 0 && errno == EADDRINUSE;
}

constexpr std::string_view query_word = "TTT?";
constexpr std::string_view answer_word = "TTT!";

}  // namespace

std::vector<Interface> local_interfaces() {
  ifaddrs* first = nullptr;
  if (::getifaddrs(&first) != 0) return {};
  const std::unique_ptr<ifaddrs, decltype(&::freeifaddrs)> owner(first, &::freeifaddrs);

  const std::set<std::string> with_gateways = interfaces_with_gateways();
  std::vector<Interface> interfaces;
  for (const ifaddrs* entry = first; entry; entry = entry->ifa_next) {
    if (!entry->ifa_addr || (entry->ifa_flags & IFF_UP) == 0) continue;
    Interface interface = interface_of(*entry, with_gateways);
    if (entry->ifa_addr->sa_family == AF_INET) {
      const std::uint32_t bits = ipv4_bits(entry->ifa_addr);
      const std::uint32_t mask = ipv4_bits(entry->ifa_netmask);
      interface.address = ip::address_v4(bits);
      interface.netmask = ip::address_v4(mask);
      // From the mask, since an address may be configured without its broadcast address.
      interface.broadcast = ip::address_v4(bits | ~mask);
    } else if (entry->ifa_addr->sa_family == AF_INET6) {
      interface.address = ipv6(entry->ifa_addr);
    } else {
      continue;
    }
    interfaces.push_back(std::move(interface));
  }
  return interfaces;
}

std::vector<ip::address> reachable_addresses(const ip::address& bound,
                                             std::vector<Interface> interfaces) {
  if (!bound.is_unspecified()) return {bound};
  std::ranges::sort(interfaces, {}, rank);
  std::vector<ip::address> addresses;
  for (const Interface& interface : interfaces) {
    const ip::address& address = interface.address;
    // A link-local IPv6 address needs the name of the friend's own interface.
    const bool usable = address.is_v4() || (bound.is_v6() && !address.to_v6().is_link_local());
    if (usable && (addresses.empty() || !address.is_loopback())) addresses.push_back(address);
  }
  return addresses;
}

Address address_for_others(const Address& server) {
  const bool is_here = server.is_loopback() || lowercase(server.host) == lowercase(ip::host_name());
  if (!is_here || !is_served_on_every_address(server.port)) return server;
  const auto addresses = reachable_addresses(ip::address_v4::any(), local_interfaces());
  return addresses.empty() ? server : Address{addresses.front().to_string(), server.port};
}

std::optional<std::string> local_name_at(const std::string& own_address) {
  asio::error_code error;
  const ip::address_v4 address = ip::make_address_v4(own_address, error);
  if (error || address.is_loopback()) return std::nullopt;
  const std::string machine = lowercase(ip::host_name(error));
  const std::string label = machine.substr(0, machine.find('.'));

  // A DNS header with one question, and then that question: the name's IPv4 address.
  using namespace std::string_literals;
  const std::string query =
      "\0\1\0\0\0\1\0\0\0\0\0\0"s + static_cast<char>(label.size()) + label + "\5local\0\0\1\0\1"s;
  const ip::udp::endpoint responder(address, 5353);
  const Descriptor socket(::socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  pollfd answer{.fd = socket.get(), .events = POLLIN};
  constexpr int patience_ms = 200;  // With no responder at all, the refusal comes at once.
  const bool is_answered = ::connect(socket.get(), responder.data(), responder.size()) == 0 &&
                           ::write(socket.get(), query.data(), query.size()) > 0 &&
                           ::poll(&answer, 1, patience_ms) > 0 &&
                           read_some(socket.get()).size() > query.size();
  return is_answered ? std::optional(label + ".local") : std::nullopt;
}

bool is_private(const ip::address_v4& address) {
  const auto [a, b, c, d] = address.to_bytes();
  return a == 10 || a == 127 || (a == 172 && b >= 16 && b <= 31) || (a == 192 && b == 168) ||
         (a == 169 && b == 254);
}

bool is_neighbour(const ip::address_v4& address, const std::vector<Interface>& interfaces) {
  return std::ranges::any_of(interfaces, [&](const Interface& ours) {
    return ours.netmask &&
           ((address.to_uint() ^ ours.address.to_v4().to_uint()) & ours.netmask->to_uint()) == 0;
  });
}

ip::address unmapped(const ip::address& address) {
  if (address.is_v4() || !address.to_v6().is_v4_mapped()) return address;
  return ip::make_address_v4(ip::v4_mapped, address.to_v6());
}

Address address_of(const ip::address& address, std::uint16_t port) {
  const std::string host = unmapped(address).to_string();
  // Each machine has its own name for the interface in fe80::1%eth0.
  return {.host = host.substr(0, host.find('%')), .port = port};
}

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

}  // namespace ttt::net
