#include "client/net/finder.hpp"

#include <asio/io_context.hpp>
#include <asio/ip/udp.hpp>

#include <algorithm>
#include <array>
#include <tuple>

#include "common/net/interfaces.hpp"
#include "common/protocol/discovery.hpp"

namespace ttt::client {
namespace {

using asio::ip::udp;

// Wi-Fi drops broadcasts freely, so the question is put several times.
constexpr int rounds = 4;
constexpr std::chrono::milliseconds round_time{250};
constexpr std::size_t max_servers = 100;

class Search {
 public:
  Search() : socket_(io_, udp::endpoint(udp::v4(), 0)) {
    socket_.set_option(udp::socket::broadcast(true));
    receive();
  }

  /// Each subnet is addressed by name, since 255.255.255.255 leaves by the default route alone.
  void ask_and_listen() {
    const std::string query = protocol::discovery_query();
    for (const net::Interface& interface : net::local_interfaces()) {
      if (!interface.broadcast) continue;
      asio::error_code unreachable;  // The other interfaces may still do.
      socket_.send_to(asio::buffer(query), {*interface.broadcast, protocol::discovery_port}, 0,
                      unreachable);
    }
    io_.run_for(round_time);
  }

  const std::vector<FoundServer>& found() const { return found_; }

 private:
  void receive() {
    socket_.async_receive_from(asio::buffer(inbox_), sender_,
                               [this](asio::error_code error, std::size_t size) {
                                 if (!error) note({inbox_.data(), size});
                                 receive();
                               });
  }

  void note(std::string_view datagram) {
    const auto answer = protocol::decode_discovery_answer(datagram);
    if (!answer || found_.size() == max_servers) return;
    const bool known = std::ranges::any_of(found_, [&](const FoundServer& server) {
      return server.server_id == answer->server_id && server.address.port == answer->port;
    });
    if (known) return;
    found_.push_back({.server_id = answer->server_id,
                      .host_name = answer->host_name,
                      .address = {.host = sender_.address().to_string(), .port = answer->port}});
  }

  asio::io_context io_;
  udp::socket socket_;
  udp::endpoint sender_;
  std::array<char, protocol::discovery_datagram_bytes> inbox_{};
  std::vector<FoundServer> found_;
};

}  // namespace

std::vector<FoundServer> find_servers() {
  Search search;
  for (int round = 0; round < rounds; ++round) search.ask_and_listen();
  std::vector<FoundServer> servers = search.found();
  std::ranges::sort(servers, {}, [](const FoundServer& server) {
    return std::tie(server.host_name, server.address.host, server.address.port);
  });
  return servers;
}

}  // namespace ttt::client
