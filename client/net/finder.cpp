#include "client/net/finder.hpp"

#include <asio/ip/udp.hpp>
#include <asio/redirect_error.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "client/net/task.hpp"
#include "common/net/lan.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

using asio::ip::udp;

// Wi-Fi drops broadcasts freely, so the question is put several times.
constexpr int rounds = 4;
constexpr std::chrono::milliseconds round_time{250};
constexpr std::size_t max_servers = 100;

/// Each subnet gets its own broadcast, since 255.255.255.255 leaves by the default route alone.
void broadcast_query(udp::socket& socket) {
  const std::string query = net::discovery_query();
  for (const net::Interface& interface : net::local_interfaces()) {
    if (!interface.broadcast) continue;
    asio::error_code unreachable;  // The other interfaces may still do.
    socket.send_to(asio::buffer(query), {*interface.broadcast, net::discovery_port}, 0,
                   unreachable);
  }
}

void note_answer(std::vector<Server>& found, std::string_view datagram,
                 const udp::endpoint& sender) {
  const auto answer = net::decode_discovery_answer(datagram);
  if (!answer || found.size() == max_servers) return;
  const bool known = std::ranges::any_of(found, [&](const Server& server) {
    return server.id == answer->server_id && server.address.port == answer->port;
  });
  if (known) return;
  const net::Address address{.host = sender.address().to_string(), .port = answer->port};
  found.push_back({.address = address,
                   .title = fmt::format("{} at {}", answer->host_name, address.shortest()),
                   .id = answer->server_id});
}

asio::awaitable<std::vector<Server>> search_lan() {
  const auto executor = co_await asio::this_coro::executor;
  const auto socket = std::make_shared<udp::socket>(executor, udp::endpoint(udp::v4(), 0));
  socket->set_option(udp::socket::broadcast(true));

  std::vector<Server> found;
  for (int round = 0; round < rounds; ++round) {
    broadcast_query(*socket);
    for (const auto end = Clock::now() + round_time; Clock::now() < end;) {
      const auto alarm = cancel_at(socket, end);
      std::array<char, net::discovery_datagram_bytes> datagram{};
      udp::endpoint sender;
      asio::error_code error;
      const std::size_t size = co_await socket->async_receive_from(
          asio::buffer(datagram), sender, asio::redirect_error(asio::use_awaitable, error));
      if (!error) note_answer(found, {datagram.data(), size}, sender);
    }
  }
  std::ranges::sort(found, reads_before, &Server::title);
  co_return found;
}

asio::awaitable<void> keep_searching(Latest<std::vector<Server>>& found) {
  while (true) {
    try {
      auto servers = co_await search_lan();
      found = {.answer = std::move(servers)};
    } catch (const std::system_error& error) {
      found = {.failure = error.what()};
    }
    co_await sleep_for(std::chrono::seconds(2));
  }
}

}  // namespace

Finder::Finder(Loop& loop) : task_(std::make_shared<Task>(loop, keep_searching(found_))) {}

}  // namespace ttt::client
