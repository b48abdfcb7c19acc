// What wakes the switchboard: its clients' sockets, the computer's threads, and time.
#pragma once

#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/steady_timer.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "server/net/switchboard.hpp"

namespace ttt::server {

/// A Stream over a TCP socket. Its pending reads and writes keep it alive.
class Socket final : public Stream, public std::enable_shared_from_this<Socket> {
 public:
  using Tcp = asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;

  explicit Socket(Tcp socket);

  std::string_view read() override;
  bool is_stalled() const override;
  bool has_ended() const override;
  void write(std::string_view bytes) override;
  void set_time_limit(std::optional<std::chrono::seconds> limit) override;
  void expect_bulk() override;
  std::optional<net::Address> local_address() const override;
  void close() override;

 private:
  enum class Input : std::uint8_t { idle, awaited, ended };

  std::span<char> inbox();
  void await_input();
  void on_input(const asio::error_code& error, std::size_t size);
  void send(std::string_view bytes);
  void on_writable();
  void finish_closing();
  void close_socket();
  void wake_reader() const;

  Tcp socket_;
  std::string unsent_;
  std::unique_ptr<asio::steady_timer> time_limit_;
  Input input_ = Input::idle;
  bool closing_ = false;
  std::size_t unread_ = 0;         ///< How much of the inbox `read` has yet to give.
  std::array<char, 256> inbox_{};  ///< Small, since every idle player has one.
  std::unique_ptr<std::array<char, 32'768>> bulk_inbox_;
};

/// Runs Asio's handlers and the switchboard's turns, by turns, until `io` is stopped.
///
/// It also keeps the server's time, which starts at `Time()` and leaves out any spell in which the
/// server stood still, so that none counts against a player. Such a spell shows as a turn that
/// comes later than was planned.
void run_turns(asio::io_context& io, Switchboard& switchboard, Hub& hub);

}  // namespace ttt::server
