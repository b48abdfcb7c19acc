// What wakes the switchboard: its clients' sockets, the computer's threads, and time.
#pragma once

#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/steady_timer.hpp>
#include <asio/thread_pool.hpp>

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <random>
#include <stop_token>
#include <string>

#include "server/net/switchboard.hpp"

namespace ttt::server {

/// A Stream over a TCP socket. Its pending reads and writes keep it alive.
class Socket final : public Stream, public std::enable_shared_from_this<Socket> {
 public:
  using Tcp = asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;

  explicit Socket(Tcp socket);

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
  void send(std::string_view bytes);
  void on_writable();
  void finish_closing();
  void close_socket();
  void wake() const;

  Tcp socket_;
  std::function<void()> wake_reader_;
  std::string unsent_;
  std::unique_ptr<asio::steady_timer> time_limit_;
  Input input_ = Input::idle;
  bool closing_ = false;
  std::size_t unread_ = 0;         ///< How much of the inbox `read` has yet to give.
  std::array<char, 256> inbox_{};  ///< Small, since every idle player has one.
};

/// A few threads of low priority that think for the computer in all its matches. They keep nothing
/// from one move to the next, so memory does not grow with the number of matches.
class Searchers {
 public:
  /// `on_move` is called on the event loop.
  Searchers(asio::io_context& io, std::function<void(ComputerMove)> on_move);
  ~Searchers() { stop_.request_stop(); }
  Searchers(const Searchers&) = delete;
  Searchers& operator=(const Searchers&) = delete;

  bool has_one_idle() const { return busy_ < threads_; }
  void think(const ComputerTurn& turn);

 private:
  asio::io_context& io_;
  std::function<void(ComputerMove)> on_move_;
  std::size_t threads_;
  std::size_t busy_ = 0;
  std::mt19937_64 seeds_{std::random_device()()};
  std::stop_source stop_;
  std::optional<asio::thread_pool> pool_;  ///< Started when it is first needed.
};

/// Runs the switchboard's turns on Asio's loop: when there is news, when a deadline comes, and
/// when the computer has chosen a move.
///
/// It also keeps the server's time, which starts at `Time()` and leaves out any spell in which the
/// server stood still, so that none counts against a player. Such a spell shows as a turn that
/// comes later than was planned.
class EventLoop {
 public:
  EventLoop(asio::io_context& io, Switchboard& switchboard, Hub& hub);

  /// Serves a client that has just connected.
  void add(Socket::Tcp tcp, const std::string& address);

 private:
  using RealClock = std::chrono::steady_clock;

  void request_turn();
  void take_turn();
  void start_searches();
  void plan_next_turn();
  void set_timer(RealClock::time_point time);

  asio::io_context& io_;
  Switchboard& switchboard_;
  Hub& hub_;
  Searchers searchers_;
  bool turn_is_posted_ = false;
  asio::steady_timer timer_;
  std::optional<RealClock::time_point> timer_set_for_;

  Time now_;
  RealClock::time_point last_turn_ = RealClock::now();
  Time::duration longest_step_{};  ///< The most that the time may advance at the next turn.
};

}  // namespace ttt::server
