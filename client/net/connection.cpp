#include "client/net/connection.hpp"

#include <asio/io_context.hpp>
#include <asio/posix/stream_descriptor.hpp>
#include <asio/redirect_error.hpp>
#include <asio/use_awaitable.hpp>
#include <asio/write.hpp>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <future>
#include <thread>

#include "common/game/typing.hpp"
#include "common/system/os.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

using asio::ip::tcp;
using Endpoints = tcp::resolver::results_type;

ConnectionLost no_answer(const net::Address& server, std::chrono::seconds waited) {
  return ConnectionLost{
      fmt::format("No answer from {} in {} seconds; check the address, and that its firewall lets "
                  "the port through.",
                  server.with_port(), waited.count())};
}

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

constexpr std::chrono::seconds time_to_connect{10};
constexpr std::chrono::seconds heartbeat{5};
constexpr std::chrono::seconds longest_silence{12};  // Two heartbeats, and time for an answer.

const protocol::Say* chat_in(const std::optional<protocol::Request>& request) {
  return request ? std::get_if<protocol::Say>(&*request) : nullptr;
}

}  // namespace

std::runtime_error too_old(const net::Address& server) {
  return std::runtime_error(fmt::format(
      "The server at {} is too old to answer that; it needs a newer ttt.", server.with_port()));
}

asio::awaitable<tcp::socket> connect_to_first(std::vector<tcp::endpoint> endpoints,
                                              net::Address server, std::chrono::seconds patience) {
  const auto deadline = Clock::now() + patience;
  asio::error_code reason;
  // While several are left, each has a short turn, and the silent ones then have longer ones.
  for (std::chrono::milliseconds turn(250); !endpoints.empty(); turn *= 2) {
    if (Clock::now() >= deadline) throw no_answer(server, patience);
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

asio::awaitable<protocol::Welcome> Connection::open(std::string name) {
  const Endpoints found = co_await look_up(server_, Clock::now() + time_to_connect);
  const std::vector<tcp::endpoint> endpoints(found.begin(), found.end());
  socket_ =
      std::make_shared<tcp::socket>(co_await connect_to_first(endpoints, server_, time_to_connect));
  socket_->non_blocking(true);
  socket_->set_option(tcp::no_delay(true));
  last_heard_ = Clock::now();

  write(protocol::encode_request(protocol::Hello{
      .name = std::move(name), .protocol = protocol::version, .heartbeat = heartbeat.count()}));
  try {
    co_return co_await await<protocol::Welcome>(time_to_connect);
  } catch (const RefusalError& refusal) {  // It may be full just now.
    throw ConnectionLost(fmt::format("{} says: {}", server_.with_port(), refusal.what()));
  }
}

/// A state does not say which request it answers, so a ping goes in the same write, and its pong
/// marks the end of the answer.
void Connection::send(const std::optional<protocol::Request>& request) {
  write((request ? protocol::encode_request(*request) : "") +
        protocol::encode_request(protocol::Ping{}));
  asked_.push_back(request);
}

/// Requests are small, so the socket is full only if the server has long stopped reading. The
/// connection is then shut, and the reader reports the loss.
void Connection::write(const std::string& lines) {
  asio::error_code error;
  asio::write(*socket_, asio::buffer(lines), error);
  if (error == asio::error::would_block) ::shutdown(socket_->native_handle(), SHUT_RDWR);
  last_sent_ = Clock::now();
}

asio::awaitable<std::optional<protocol::Response>> Connection::receive(Time deadline) {
  while (true) {
    if (auto message = next_message()) co_return message;
    check_deadlines();
    if (Clock::now() >= deadline) co_return std::nullopt;
    if (Clock::now() >= last_sent_ + heartbeat) send(std::nullopt);
    co_await read_until(std::min(deadline, next_duty()));
  }
}

/// When a ping, a line from the server or an awaited answer is next due.
Time Connection::next_duty() const {
  const auto routine = std::min(last_sent_ + heartbeat, last_heard_ + longest_silence);
  return awaited_ ? std::min(routine, awaited_->due()) : routine;
}

asio::awaitable<void> Connection::read_until(Time time) {
  const auto alarm = cancel_at(socket_, time);
  std::array<char, 4096> bytes{};
  asio::error_code error;
  const std::size_t size = co_await socket_->async_read_some(
      asio::buffer(bytes), asio::redirect_error(asio::use_awaitable, error));
  if (error && error != asio::error::operation_aborted) {
    throw ConnectionLost(fmt::format(
        "The server at {} closed the connection; check that it is a ttt server, and running.",
        server_.with_port()));
  }
  const std::string_view received(bytes.data(), size);
  if (received.find('\n') != std::string_view::npos) last_heard_ = Clock::now();
  bytes_received_ += size;
  lines_.feed(received);
}

std::optional<protocol::Response> Connection::next_message() try {
  while (const auto line = lines_.next()) {
    if (line->too_long) throw protocol::Malformed("a line is far too long");
    auto response = trim(line->text).empty() ? std::nullopt : protocol::decode_response(line->text);
    if (!response) continue;
    // A chat line is answered when it comes back, and any other request by the pong after it.
    const auto* chat = std::get_if<protocol::Chat>(&*response);
    const auto* said = asked_.empty() ? nullptr : chat_in(asked_.front());
    if (chat && said && chat->text == said->text) asked_.front().reset();
    if (!std::holds_alternative<protocol::Pong>(*response)) return response;
    if (!asked_.empty()) asked_.pop_front();
  }
  return std::nullopt;
} catch (const protocol::Malformed& error) {
  throw BrokenServer(
      fmt::format("What answers at {} is not a ttt server ({}); check the address and port.",
                  server_.with_port(), error.what()));
}

void Connection::check_deadlines() const {
  const auto now = Clock::now();
  if (awaited_ && now >= awaited_->due()) {
    if (last_heard_ < awaited_->since + heartbeat) throw no_answer(server_, awaited_->patience);
    throw broken(
        fmt::format("has not answered a request in {} seconds", awaited_->patience.count()));
  }
  if (now >= last_heard_ + longest_silence) throw no_answer(server_, longest_silence);
}

/// What one list may take. A hundred thousand rooms or names fit.
class Connection::ListLimit {
 public:
  explicit ListLimit(std::size_t received) : max_received_(received + (std::size_t{16} << 20U)) {}

  bool allows_page(std::size_t received) {
    return pages_left_-- > 0 && received <= max_received_ && Clock::now() <= deadline_;
  }

 private:
  int pages_left_ = 1000;
  std::size_t max_received_;
  Time deadline_ = Clock::now() + std::chrono::minutes(1);
};

asio::awaitable<protocol::RoomList> Connection::ask_all(protocol::ListRooms query) {
  protocol::RoomList all;
  for (ListLimit limit(bytes_received_); limit.allows_page(bytes_received_);) {
    auto answer = ask<protocol::RoomList>(query);
    const protocol::RoomList page = co_await std::move(answer);
    all.rooms.insert(all.rooms.end(), page.rooms.begin(), page.rooms.end());
    all.parties = page.parties;
    if (!page.more || page.rooms.empty()) {
      std::ranges::sort(all.rooms, reads_before, &protocol::RoomSummary::room);
      co_return all;
    }
    if (std::exchange(query.after, page.rooms.back().room) == page.rooms.back().room) break;
  }
  throw broken("sends a list that does not end");
}

asio::awaitable<protocol::Standings> Connection::ask_all(protocol::ListStandings query) {
  protocol::Standings all;
  for (ListLimit limit(bytes_received_); limit.allows_page(bytes_received_);) {
    auto answer = ask<protocol::Standings>(query);
    const protocol::Standings page = co_await std::move(answer);
    all.players.insert(all.players.end(), page.players.begin(), page.players.end());
    if (!page.more || page.players.empty()) co_return all;
    query.skip = std::ssize(all.players);
  }
  throw broken("sends a list that does not end");
}

std::optional<protocol::Request> Connection::take_refused() {
  return asked_.empty() ? std::nullopt : std::exchange(asked_.front(), std::nullopt);
}

std::vector<std::string> Connection::unconfirmed_chat() const {
  std::vector<std::string> lines;
  for (const auto& request : asked_) {
    if (const auto* said = chat_in(request)) lines.push_back(said->text);
  }
  return lines;
}

void Connection::expect_answer_within(std::chrono::seconds patience) {
  awaited_ = {.since = Clock::now(), .patience = patience};
  socket_->cancel();  // A read that is under way starts again, with this deadline.
}

BrokenServer Connection::broken(std::string_view how) const {
  return BrokenServer{fmt::format("The server at {} {}; ask whoever runs it to look at it.",
                                  server_.with_port(), how)};
}

}  // namespace ttt::client
