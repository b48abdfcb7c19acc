// The load generator. It uses plain sockets, so that it costs far less than the server it drives.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/system/descriptor.hpp"

namespace ttt::bench {

inline constexpr std::array drawn_game{"CC", "TL", "TC", "BC", "CL", "CR", "BL", "TR", "BR"};

/// A blocking connection to 127.0.0.1 that has said hello. It throws if the server fails it.
class Peer {
 public:
  explicit Peer(std::uint16_t port);

  void say(std::string_view lines) const;
  void join(const std::string& room) const;
  void move(std::string_view square) const;

  /// Reads once.
  std::string hear() const;

  /// Reads until this many lines have come.
  std::string await(std::ptrdiff_t lines) const;

  int descriptor() const { return socket_.get(); }

 private:
  Descriptor socket_;
};

/// Matches that play drawn games without pause, each with one request in flight.
class Load {
 public:
  Load(std::uint16_t port, std::size_t matches);

  /// Gives each move's round trip, from sending it until both players have the state.
  std::vector<std::chrono::nanoseconds> play_for(std::chrono::seconds duration);

  /// Has every player send one heartbeat, evenly over the period.
  void ping_over(std::chrono::seconds period) const;

 private:
  struct Table {
    std::array<Peer, 2> players;
    std::size_t step = drawn_game.size();  ///< A move, or the rematch after the last.
    std::ptrdiff_t lines_owed = 0;
    std::chrono::steady_clock::time_point sent;

    void advance();
  };

  Descriptor epoll_;
  std::vector<Table> tables_;
};

}  // namespace ttt::bench
