#pragma once

#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/steady_timer.hpp>

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "server/transport/stream.hpp"

namespace ttt::server {

/// A Stream over a TCP socket. Its pending reads and writes keep it alive.
class Connection final : public Stream, public std::enable_shared_from_this<Connection> {
 public:
  using Socket = asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;

  explicit Connection(Socket socket);

  void on_news(std::function<void()> wake_reader) { wake_reader_ = std::move(wake_reader); }

  std::string_view read() override;
  bool is_stalled() const override;
  bool has_ended() const override;
  void write(std::string_view bytes) override;
  void set_time_limit(std::optional<std::chrono::seconds> limit) override;
  void close() override;

 private:
  enum class Input : std::uint8_t { idle, awaited, ended };

  void await_input();
  void on_input(const asio::error_code& error, std::size_t size);
  void send_unsent();
  void on_writable();
  void finish_closing();
  void close_socket();
  void wake() const;

  Socket socket_;
  std::function<void()> wake_reader_;
  std::string unsent_;
  std::unique_ptr<asio::steady_timer> time_limit_;
  Input input_ = Input::idle;
  bool closing_ = false;
  std::size_t unread_ = 0;         ///< How much of the inbox `read` has yet to give.
  std::array<char, 256> inbox_{};  ///< Small, since every idle player has one.
};

}  // namespace ttt::server
