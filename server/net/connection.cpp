#include "server/net/connection.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <utility>

#include "common/protocol/limits.hpp"

namespace ttt::server {
namespace {

constexpr std::chrono::seconds time_to_send_last{30};
constexpr std::chrono::seconds time_to_drain{2};

/// Failures are ignored: they mean that the client has gone, which the first read reports.
void set_option(Connection::Socket& socket, int level, int name, int value) {
  ::setsockopt(socket.native_handle(), level, name, &value, sizeof value);
}

}  // namespace

Connection::Connection(Socket socket) : socket_(std::move(socket)) {
  asio::error_code ignored;
  socket_.non_blocking(true, ignored);  // NOLINT(bugprone-unused-return-value, cert-err33-c)
  set_option(socket_, IPPROTO_TCP, TCP_NODELAY, 1);
  // Left alone, the kernel keeps megabytes for a client that does not read.
  set_option(socket_, SOL_SOCKET, SO_SNDBUF, 64 * 1024);
  // Notice a vanished client in a minute rather than in hours, with or without data in flight.
  set_option(socket_, SOL_SOCKET, SO_KEEPALIVE, 1);
#ifdef __linux__
  set_option(socket_, IPPROTO_TCP, TCP_KEEPIDLE, 30);
  set_option(socket_, IPPROTO_TCP, TCP_KEEPINTVL, 10);
  set_option(socket_, IPPROTO_TCP, TCP_KEEPCNT, 3);
  set_option(socket_, IPPROTO_TCP, TCP_USER_TIMEOUT, 60'000);
#endif
}

std::string_view Connection::read() {
  if (unread_ == 0) await_input();
  return {inbox_.data(), std::exchange(unread_, 0)};
}

bool Connection::is_stalled() const {
  return !socket_.is_open() || unsent_.size() >= protocol::unsent_bytes_to_pause;
}

bool Connection::has_ended() const {
  return !socket_.is_open() || (input_ == Input::ended && !is_stalled());
}

void Connection::write(std::string_view bytes) {
  if (!socket_.is_open()) return;
  if (unsent_.size() + bytes.size() > protocol::unsent_bytes_to_close) {
    close_socket();
    return;
  }
  const bool is_sending = !unsent_.empty();
  unsent_ += bytes;
  if (!is_sending) send_unsent();
}

void Connection::set_time_limit(std::optional<std::chrono::seconds> limit) {
  time_limit_.reset();
  if (!limit || !socket_.is_open()) return;
  time_limit_ = std::make_unique<asio::steady_timer>(socket_.get_executor(), *limit);
  time_limit_->async_wait([self = shared_from_this()](asio::error_code cancelled) {
    if (!cancelled) self->close_socket();
  });
}

void Connection::close() {
  closing_ = true;
  await_input();
  if (unsent_.empty()) {
    finish_closing();
  } else {
    set_time_limit(time_to_send_last);
  }
}

void Connection::await_input() {
  if (input_ != Input::idle || !socket_.is_open()) return;
  input_ = Input::awaited;
  socket_.async_read_some(asio::buffer(inbox_),
                          [self = shared_from_this()](asio::error_code error, std::size_t size) {
                            self->on_input(error, size);
                          });
}

void Connection::on_input(const asio::error_code& error, std::size_t size) {
  input_ = error ? Input::ended : Input::idle;
  unread_ = size;
  const bool is_broken = error && error != asio::error::eof;
  const bool both_sides_are_done = closing_ && input_ == Input::ended && unsent_.empty();
  if (is_broken || both_sides_are_done) {
    close_socket();
  } else if (!closing_) {
    wake();
  } else {
    await_input();
  }
}

void Connection::send_unsent() {
  asio::error_code error;
  unsent_.erase(0, socket_.write_some(asio::buffer(unsent_), error));
  if (error && error != asio::error::would_block) {
    close_socket();  // The client has reset, so the requests that it left behind are dropped.
  } else if (unsent_.empty()) {
    unsent_.shrink_to_fit();
  } else {
    socket_.async_wait(Socket::wait_write,
                       [self = shared_from_this()](asio::error_code) { self->on_writable(); });
  }
}

void Connection::on_writable() {
  const bool was_stalled = is_stalled();
  send_unsent();
  if (was_stalled && !is_stalled()) wake();
  if (closing_ && unsent_.empty()) finish_closing();
}

/// Waits a moment for the client to close its side. Closing a socket with input unread resets the
/// connection, and the client could lose the last message.
void Connection::finish_closing() {
  if (input_ == Input::ended || ::shutdown(socket_.native_handle(), SHUT_WR) != 0) {
    close_socket();
  } else {
    set_time_limit(time_to_drain);
  }
}

void Connection::close_socket() {
  asio::error_code ignored;
  socket_.close(ignored);  // NOLINT(bugprone-unused-return-value, cert-err33-c)
  time_limit_.reset();
  wake();
}

void Connection::wake() const {
  if (!closing_) wake_reader_();
}

}  // namespace ttt::server
