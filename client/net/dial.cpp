#include "client/net/dial.hpp"

#include <asio/io_context.hpp>
#include <asio/posix/stream_descriptor.hpp>
#include <asio/redirect_error.hpp>
#include <asio/use_awaitable.hpp>
#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <thread>

#include "client/net/task.hpp"
#include "common/system/os.hpp"

namespace ttt::client {
namespace {

using asio::ip::tcp;
using Endpoints = tcp::resolver::results_type;

ConnectionLost no_name_server(const std::string& host) {
  return ConnectionLost{
      fmt::format("Cannot look up {}: no answer came from the name server (DNS). Check your "
                  "network, or use the server's IP address.",
                  host)};
}

Endpoints resolve(const net::Address& server) {
  asio::io_context io;
  asio::error_code error;
  Endpoints found = tcp::resolver(io).resolve(server.host, std::to_string(server.port),
                                              tcp::resolver::numeric_service, error);
  if (error == asio::error::host_not_found_try_again || error == asio::error::no_recovery) {
    throw no_name_server(server.host);
  }
  if (found.empty()) {
    throw ConnectionLost(fmt::format(
        "Cannot find a host named {}; check the spelling, or use its IP address.", server.host));
  }
  return found;
}

/// Asio's own resolver cannot be abandoned while a name server keeps silent, so this one runs on a
/// detached thread. The thread closes a pipe when it is done.
asio::awaitable<Endpoints> look_up(net::Address server, Time deadline) {
  std::packaged_task<Endpoints(const net::Address&)> lookup(resolve);
  std::future<Endpoints> found = lookup.get_future();
  Pipe pipe;
  const auto done = std::make_shared<asio::posix::stream_descriptor>(
      co_await asio::this_coro::executor, ::fcntl(pipe.reader.get(), F_DUPFD_CLOEXEC, 0));
  std::thread([server, run = std::move(lookup), writer = std::move(pipe.writer)]() mutable {
    run(server);
  }).detach();

  const auto alarm = cancel_at(done, deadline);
  asio::error_code late;
  co_await done->async_wait(asio::posix::descriptor_base::wait_read,
                            asio::redirect_error(asio::use_awaitable, late));
  if (late) throw no_name_server(server.host);
  co_return found.get();
}

}  // namespace

ConnectionLost no_answer(const net::Address& server) {
  return ConnectionLost{
      fmt::format("No answer from {} in {} seconds; check the address, and that its firewall lets "
                  "the port through.",
                  server.with_port(), network_timeout.count())};
}

asio::awaitable<tcp::socket> connect_to_first(std::vector<tcp::endpoint> endpoints,
                                              net::Address server) {
  const auto deadline = Clock::now() + network_timeout;
  asio::error_code reason;
  // While several are left, each has a short turn, and the silent ones then have longer ones.
  for (std::chrono::milliseconds turn(250); !endpoints.empty(); turn *= 2) {
    if (Clock::now() >= deadline) throw no_answer(server);
    const bool is_alone = endpoints.size() == 1;
    for (const tcp::endpoint& endpoint : std::exchange(endpoints, {})) {
      const auto socket = std::make_shared<tcp::socket>(co_await asio::this_coro::executor);
      const auto alarm =
          cancel_at(socket, is_alone ? deadline : std::min(deadline, Clock::now() + turn));
      asio::error_code error;
      co_await socket->async_connect(endpoint, asio::redirect_error(asio::use_awaitable, error));
      if (!error) co_return std::move(*socket);
      if (error == asio::error::operation_aborted) {
        endpoints.push_back(endpoint);
      } else if (!reason || error == asio::error::connection_refused) {
        reason = error;
      }
    }
  }
  if (reason == asio::error::connection_refused) {
    throw ConnectionLost(fmt::format(
        "The connection to {} was refused; check that the server is running there, on that port.",
        server.with_port()));
  }
  throw ConnectionLost(fmt::format("Cannot reach {} ({}); check the address and your network.",
                                   server.with_port(), reason.message()));
}

asio::awaitable<tcp::socket> dial(net::Address server) {
  const Endpoints found = co_await look_up(server, Clock::now() + network_timeout);
  const std::vector<tcp::endpoint> endpoints(found.begin(), found.end());
  co_return co_await connect_to_first(endpoints, server);
}

}  // namespace ttt::client
