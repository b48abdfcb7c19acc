#pragma once

#include <asio/io_context.hpp>
#include <asio/thread_pool.hpp>

#include <functional>
#include <optional>
#include <random>
#include <stop_token>

#include "server/core/computer_matches.hpp"

namespace ttt::server {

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

}  // namespace ttt::server
