#include "client/net/connection.hpp"

#include <asio/redirect_error.hpp>
#include <asio/use_awaitable.hpp>
#include <asio/write.hpp>
#include <fmt/format.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>

#include "common/game/typing.hpp"
#include "common/protocol/codec.hpp"

namespace ttt::client {
namespace {

constexpr std::chrono::seconds time_to_connect{10};
constexpr std::chrono::seconds heartbeat{5};
constexpr std::chrono::seconds longest_silence{12};  // Two heartbeats, and time for an answer.

const protocol::Say* chat_in(const std::optional<protocol::Request>& request) {
  return request ? std::get_if<protocol::Say>(&*request) : nullptr;
}

}  // namespace

asio::awaitable<void> Connection::connect() {
  auto socket = co_await dial(server_, time_to_connect);
  socket.non_blocking(true);
  socket.set_option(asio::ip::tcp::no_delay(true));
  socket_ = std::make_shared<asio::ip::tcp::socket>(std::move(socket));
  last_heard_ = Clock::now();
}

asio::awaitable<protocol::Welcome> Connection::greet(std::string name) {
  write(protocol::Hello{
      .name = std::move(name), .protocol = protocol::version, .heartbeat = heartbeat.count()});
  try {
    co_return co_await await<protocol::Welcome>(time_to_connect);
  } catch (const RefusalError& refusal) {  // It may be full just now.
    throw ConnectionLost(fmt::format("{} says: {}", server_.with_port(), refusal.what()));
  }
}

void Connection::send(const protocol::Request& request) {
  write(request);
  ping(request);  // A state does not say which request it answers, but this pong marks the end.
}

void Connection::ping(std::optional<protocol::Request> after) {
  write(protocol::Ping{});
  asked_.push_back(std::move(after));
}

/// Requests are small, so the socket is full only if the server has long stopped reading. The
/// connection is then shut, and the reader reports the loss.
void Connection::write(const protocol::Request& request) {
  asio::error_code error;
  asio::write(*socket_, asio::buffer(protocol::encode_request(request)), error);
  if (error == asio::error::would_block) ::shutdown(socket_->native_handle(), SHUT_RDWR);
  last_sent_ = Clock::now();
}

asio::awaitable<std::optional<protocol::Response>> Connection::receive(Clock::time_point deadline) {
  while (true) {
    if (auto message = next_message()) co_return message;
    check_deadlines();
    if (Clock::now() >= deadline) co_return std::nullopt;
    if (Clock::now() >= last_sent_ + heartbeat) ping(std::nullopt);
    co_await read_until(std::min(deadline, next_duty()));
  }
}

/// When a ping, a line from the server or an awaited answer is next due.
Clock::time_point Connection::next_duty() const {
  const auto routine = std::min(last_sent_ + heartbeat, last_heard_ + longest_silence);
  return awaited_ ? std::min(routine, awaited_->due()) : routine;
}

asio::awaitable<void> Connection::read_until(Clock::time_point time) {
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
