#include "common/net/connection.hpp"

#include <asio/post.hpp>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include "common/game/typing.hpp"
#include "common/protocol/limits.hpp"

namespace ttt::net {
namespace {

constexpr std::chrono::seconds time_to_send_last{30};
constexpr std::chrono::seconds time_to_drain{2};

/// Failures are ignored: they mean that the peer has gone, which the first read reports.
void set_option(Connection::Socket& socket, int level, int name, int value) {
  ::setsockopt(socket.native_handle(), level, name, &value, sizeof value);
}

void tune(Connection::Socket& socket) {
  asio::error_code ignored;
  socket.non_blocking(true, ignored);  // NOLINT(bugprone-unused-return-value, cert-err33-c)
  set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1);
  // Left alone, the kernel keeps megabytes for a peer that does not read.
  set_option(socket, SOL_SOCKET, SO_SNDBUF, 64 * 1024);
  // Notice a vanished peer in a minute rather than in hours, with or without data in flight.
  set_option(socket, SOL_SOCKET, SO_KEEPALIVE, 1);
#ifdef __linux__
  set_option(socket, IPPROTO_TCP, TCP_KEEPIDLE, 30);
  set_option(socket, IPPROTO_TCP, TCP_KEEPINTVL, 10);
  set_option(socket, IPPROTO_TCP, TCP_KEEPCNT, 3);
  set_option(socket, IPPROTO_TCP, TCP_USER_TIMEOUT, 60'000);
#endif
}

}  // namespace

Connection::Connection(Socket socket, std::size_t max_line_bytes, Handlers handlers)
    : socket_(std::move(socket)), handlers_(std::move(handlers)), framer_(max_line_bytes) {}

void Connection::start() {
  tune(socket_);
  read();
}

void Connection::queue(std::string_view line) {
  if (!socket_.is_open()) return;
  if (unsent() + line.size() > protocol::unsent_bytes_to_close) {
    close_socket();
  } else {
    queued_ += line;
  }
}

void Connection::queue_close() {
  if (phase_ == Phase::open) phase_ = Phase::closing;
}

void Connection::flush() {
  if (sending_.empty()) sending_.swap(queued_);
  sending_ += std::exchange(queued_, {});
  if (phase_ == Phase::closing) {
    phase_ = Phase::sending_last;
    close_after(time_to_send_last);
  }
  if (!waiting_to_write_) write();
}

void Connection::abort() {
  phase_ = Phase::draining;
  close_socket();
}

void Connection::read() {
  if (!deliver_lines()) {
    reading_paused_ = true;
  } else if (!input_ended_) {
    socket_.async_read_some(asio::buffer(inbox_),
                            [self = shared_from_this()](asio::error_code error, std::size_t size) {
                              self->on_read(error, size);
                            });
  } else if (phase_ == Phase::open) {
    handlers_.on_end();
  } else if (phase_ == Phase::draining) {
    close_socket();
  }
}

void Connection::on_read(const asio::error_code& error, std::size_t size) {
  if (phase_ == Phase::open) framer_.feed({inbox_.data(), size});
  if (error == asio::error::eof) framer_.finish();
  input_ended_ = static_cast<bool>(error);
  read();
}

/// False if it had to stop because the peer has not read the answers to its earlier lines.
bool Connection::deliver_lines() {
  while (phase_ == Phase::open && socket_.is_open()) {
    if (unsent() >= protocol::unsent_bytes_to_pause) return false;
    const auto line = framer_.next();
    if (!line) break;
    if (line->too_long || !trim(line->text).empty()) handlers_.on_line(*line);
  }
  return true;
}

void Connection::resume_reading() {
  if (!std::exchange(reading_paused_, false)) return;
  asio::post(socket_.get_executor(), [self = shared_from_this()] { self->read(); });
}

void Connection::write() {
  asio::error_code error;
  if (!sending_.empty()) sending_.erase(0, socket_.write_some(asio::buffer(sending_), error));
  if (error && error != asio::error::would_block) sending_.clear();  // The reader will find out.
  if (unsent() < protocol::unsent_bytes_to_pause) resume_reading();

  waiting_to_write_ = !sending_.empty();
  if (waiting_to_write_) {
    socket_.async_wait(Socket::wait_write,
                       [self = shared_from_this()](asio::error_code) { self->write(); });
  } else {
    on_all_sent();
  }
}

void Connection::on_all_sent() {
  sending_.shrink_to_fit();
  if (phase_ != Phase::sending_last) return;
  // Closing with input unread would reset the peer, and it would lose our last line.
  phase_ = Phase::draining;
  if (input_ended_ || ::shutdown(socket_.native_handle(), SHUT_WR) != 0) {
    close_socket();
  } else {
    close_after(time_to_drain);
  }
}

void Connection::close_after(std::chrono::seconds delay) {
  close_timer_ = std::make_unique<asio::steady_timer>(socket_.get_executor(), delay);
  close_timer_->async_wait([self = shared_from_this()](asio::error_code cancelled) {
    if (!cancelled) self->close_socket();
  });
}

/// Every way of ending comes through the reader, which this wakes.
void Connection::close_socket() {
  asio::error_code ignored;
  socket_.close(ignored);  // NOLINT(bugprone-unused-return-value, cert-err33-c)
  close_timer_.reset();
  resume_reading();
}

}  // namespace ttt::net
