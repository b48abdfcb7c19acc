#include "server/net/serve.hpp"

#include <asio/ip/host_name.hpp>
#include <asio/posix/stream_descriptor.hpp>
#include <asio/signal_set.hpp>
#include <spdlog/spdlog.h>

#include <csignal>
#include <iostream>

#include "common/net/address.hpp"
#include "common/net/interfaces.hpp"
#include "common/system/environment.hpp"
#include "common/text/sentences.hpp"
#include "server/net/listener.hpp"
#include "server/net/responder.hpp"
#include "server/net/switchboard.hpp"

namespace ttt::server {
namespace {

void announce(const asio::ip::tcp::endpoint& endpoint) {
  const auto at = [&](const asio::ip::address& address) {
    return net::Address{.host = address.to_string(), .port = endpoint.port()};
  };
  std::string text = fmt::format("listening on {}\n", at(endpoint.address()).with_port());
  for (const auto& address :
       net::reachable_addresses(endpoint.address(), net::local_interfaces())) {
    text += fmt::format("{} join {}\n", client_command(), at(address).shortest());
  }
  std::cout << text << std::flush;
}

void make_room_for(std::size_t connections) {
  if (const std::size_t limit = raise_descriptor_limit(); limit < connections) {
    spdlog::warn("the system allows {} open files, so fewer than {} connections will fit", limit,
                 connections);
  }
}

/// Players can always type the address, so a server that cannot be found still runs.
std::unique_ptr<Responder> answer_discovery(asio::io_context& io,
                                            const asio::ip::tcp::endpoint& endpoint,
                                            const std::string& server_id) try {
  return std::make_unique<Responder>(
      io, endpoint.address(),
      protocol::ServerAnswer{
          .server_id = server_id, .port = endpoint.port(), .host_name = asio::ip::host_name()});
} catch (const std::runtime_error& error) {
  spdlog::warn("players must type this server's address: no LAN discovery ({})", error.what());
  return nullptr;
}

}  // namespace

void serve(const Options& options) {
  make_room_for(options.policy.max_connections);
  asio::io_context io(ASIO_CONCURRENCY_HINT_UNSAFE_IO);  // One thread, so sockets need no locks.
  const auto stop = [&io](auto... /*outcome*/) { io.stop(); };
  asio::signal_set signals(io, SIGINT, SIGTERM);
  signals.async_wait(stop);
  asio::posix::stream_descriptor lifeline(io);
  if (options.hosted) {
    lifeline.assign(STDIN_FILENO);
    lifeline.async_wait(asio::posix::descriptor_base::wait_read, stop);
  }

  Listener listener(
      io, options.bind ? std::optional(asio::ip::make_address(*options.bind)) : std::nullopt,
      options.port);
  Store store(options.database);
  Hub hub(options.policy, store.server_id(), random_token);
  hub.restore(store.load_matches(), std::chrono::steady_clock::now());
  Switchboard switchboard(io, hub, store);
  listener.start(
      [&](auto socket, const auto& peer) { switchboard.attach(std::move(socket), peer); });
  const auto responder =
      options.discovery ? answer_discovery(io, listener.endpoint(), store.server_id()) : nullptr;

  announce(listener.endpoint());
  if (options.hosted) std::cout << '\n' << std::flush;  // The host need wait for no more lines.
  spdlog::info("started on {:?}, with {} to resume", options.database.string(),
               count_of(static_cast<std::int64_t>(hub.lobby().count_abandoned()), "match"));
  io.run();

  switchboard.end_turn();
  const std::size_t in_play = hub.lobby().count_in_play();
  spdlog::info("stopped with {} in play", count_of(static_cast<std::int64_t>(in_play), "match"));
  if (options.hosted) std::cout << "in play " << in_play << '\n' << std::flush;
}

}  // namespace ttt::server
