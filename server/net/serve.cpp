#include "server/net/serve.hpp"

#include <asio/ip/host_name.hpp>
#include <asio/signal_set.hpp>
#include <spdlog/spdlog.h>

#include <csignal>
#include <iostream>

#include "common/net/address.hpp"
#include "common/net/lan.hpp"
#include "common/system/os.hpp"
#include "common/text/render.hpp"
#include "common/text/sentences.hpp"
#include "server/net/any_transport.hpp"
#include "server/net/host_pipe.hpp"
#include "server/net/listener.hpp"
#include "server/net/responder.hpp"
#include "server/net/turn_runner.hpp"

namespace ttt::server {
namespace {

using asio::ip::tcp;
using protocol::hosted::Started;

Started describe(const tcp::endpoint& endpoint, const Options& options) {
  const asio::ip::address bound = endpoint.address();
  Started started{.own_address = bound.is_unspecified() ? "127.0.0.1" : bound.to_string(),
                  .port = endpoint.port(),
                  .serves_page = options.web.enabled};
  for (const auto& address : net::reachable_addresses(bound, net::local_interfaces())) {
    started.addresses.push_back(address.to_string());
  }
  return started;
}

/// Prints the ways in: commands, then links, and on a terminal the first link's QR code.
void announce(const tcp::endpoint& endpoint, const Started& started) {
  const auto at = [&](const std::string& host) { return net::Address{host, started.port}; };
  std::string text = "listening on " + at(endpoint.address().to_string()).with_port() + '\n';
  for (const std::string& host : started.addresses) {
    text += fmt::format("{} join {}\n", client_command(), at(host).shortest());
  }
  if (started.serves_page && !started.addresses.empty()) {
    for (const std::string& host : started.addresses) text += at(host).link() + '\n';
    if (::isatty(STDOUT_FILENO) == 1) text += qr_lines(at(started.addresses.front()).link());
  }
  std::cout << text << std::flush;
}

/// Players can always type the address, so a server that cannot be found still runs.
std::unique_ptr<Responder> answer_discovery(asio::io_context& io, const tcp::endpoint& endpoint,
                                            const std::string& server_id, Started& started) try {
  return std::make_unique<Responder>(
      io, endpoint.address(),
      net::ServerAnswer{
          .server_id = server_id, .port = endpoint.port(), .host_name = asio::ip::host_name()});
} catch (const std::runtime_error& error) {
  started.warnings.push_back(
      fmt::format("Players must type this server's address: no LAN discovery ({}).", error.what()));
  return nullptr;
}

}  // namespace

void serve(const Options& options) {
  const std::size_t descriptors = raise_descriptor_limit();
  if (descriptors < options.max_connections) {
    spdlog::warn("the system allows {} open files, so fewer than {} connections will fit",
                 descriptors, options.max_connections);
  }
  asio::io_context io(ASIO_CONCURRENCY_HINT_UNSAFE_IO);  // One thread uses the sockets.
  Listener listener(io, options.bind, options.port);
  const web::Site site(options.web);
  Store store(options.database);
  // Until here a signal ends the program at once, even in a long migration, which is safe.
  asio::signal_set signals(io, SIGINT, SIGTERM);
  signals.async_wait([&io](asio::error_code, int) { io.stop(); });

  Hub hub(options.policy, store.server_id(), random_token);
  hub.restore(store.take_matches(), Time());
  Switchboard switchboard(hub, store, options.max_connections);
  TurnRunner runner(io, switchboard);

  const auto wake = [&](ConnectionId id) {
    switchboard.wake(id);
    runner.request_turn();
  };
  listener.start([&](Connection::Socket socket, const std::string& address) {
    const auto connection = std::make_shared<Connection>(std::move(socket));
    const auto id = switchboard.attach(std::make_unique<AnyTransport>(connection, site), address);
    connection->on_news([&wake, id] { wake(id); });
    wake(id);
  });

  const tcp::endpoint endpoint = listener.endpoint();
  Started started = describe(endpoint, options);
  const auto responder =
      options.discovery ? answer_discovery(io, endpoint, store.server_id(), started) : nullptr;
  for (const std::string& warning : started.warnings) spdlog::warn("{}", warning);
  const auto host = options.for_host ? std::make_unique<HostPipe>(io, hub.lobby()) : nullptr;
  options.for_host ? report_to_host(started) : announce(endpoint, started);

  spdlog::info("started on {:?}, with {} to resume", options.database.string(),
               count_of(hub.lobby().census().paused, "match"));
  io.run();
  spdlog::info("stopped with {} in play", count_of(hub.lobby().census().playing, "match"));
}

}  // namespace ttt::server
