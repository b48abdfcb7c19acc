#include "client/net/dial.hpp"

#include <asio/io_context.hpp>
#include <asio/posix/stream_descriptor.hpp>
#include <asio/redirect_error.hpp>
#include <asio/use_awaitable.hpp>
#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <list>
#include <thread>

#include "common/system/os.hpp"

namespace ttt::client {
namespace {

using asio::ip::tcp;
using Endpoints = tcp::resolver::results_type;

/// How long one address has to itself before the next is tried beside it, as in RFC 8305.
constexpr std::chrono::milliseconds head_start{250};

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
asio::awaitable<Endpoints> look_up(net::Address server, Clock::time_point deadline) {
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

/// Attempts to connect that run side by side. The first to succeed wins.
// NOLINTNEXTLINE(misc-use-internal-linkage): g++ warns of an internal type in a public coroutine.
struct Race : std::enable_shared_from_this<Race> {
  explicit Race(const asio::any_io_executor& executor) : news(executor) {}

  void add(const tcp::endpoint& endpoint) {
    tcp::socket& socket = sockets.emplace_back(news.get_executor());
    socket.async_connect(endpoint, [weak = weak_from_this(), &socket](asio::error_code error) {
      if (const auto race = weak.lock()) race->on_outcome(socket, error);
    });
  }

  void on_outcome(tcp::socket& socket, asio::error_code error) {
    if (!error && !winner) winner = &socket;
    if (error) errors.push_back(error);
    news.cancel();
  }

  /// Waits until one attempt has succeeded, or all have failed, or the time has come.
  asio::awaitable<void> run_until(Clock::time_point time) {
    while (!winner && !has_failed() && Clock::now() < time) {
      news.expires_at(time);
      asio::error_code woken;
      co_await news.async_wait(asio::redirect_error(asio::use_awaitable, woken));
    }
  }

  bool has_failed() const { return errors.size() == sockets.size(); }

  asio::steady_timer news;
  std::list<tcp::socket> sockets;
  std::vector<asio::error_code> errors;
  tcp::socket* winner = nullptr;
};

ConnectionLost no_answer(const net::Address& server, std::chrono::seconds waited) {
  return ConnectionLost{
      fmt::format("No answer from {} in {} seconds; check the address, and that its firewall lets "
                  "the port through.",
                  server.with_port(), waited.count())};
}

asio::awaitable<tcp::socket> dial(net::Address server, std::chrono::seconds patience) {
  const Endpoints found = co_await look_up(server, Clock::now() + patience);
  const std::vector<tcp::endpoint> endpoints(found.begin(), found.end());
  co_return co_await connect_to_first(endpoints, server, patience);
}

asio::awaitable<tcp::socket> connect_to_first(std::vector<tcp::endpoint> endpoints,
                                              net::Address server, std::chrono::seconds patience) {
  const auto deadline = Clock::now() + patience;
  const auto race = std::make_shared<Race>(co_await asio::this_coro::executor);
  for (const tcp::endpoint& endpoint : endpoints) {
    if (!race->winner) race->add(endpoint);
    co_await race->run_until(std::min(deadline, Clock::now() + head_start));
  }
  co_await race->run_until(deadline);

  if (race->winner) co_return std::move(*race->winner);
  if (!race->has_failed()) throw no_answer(server, patience);
  if (std::ranges::count(race->errors, asio::error_code(asio::error::connection_refused)) > 0) {
    throw ConnectionLost(fmt::format(
        "The connection to {} was refused; check that the server is running there, on that port.",
        server.with_port()));
  }
  throw ConnectionLost(fmt::format("Cannot reach {} ({}); check the address and your network.",
                                   server.with_port(), race->errors.front().message()));
}

}  // namespace ttt::client
