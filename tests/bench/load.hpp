// The load generator. It uses plain sockets, so that it costs far less than the server it drives.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/system/os.hpp"

namespace ttt::bench {

inline constexpr std::array drawn_game{"CC", "TL", "TC", "BC", "CL", "CR", "BL", "TR", "BR"};

enum class Wire : std::uint8_t { lines, websocket };

/// A blocking connection to 127.0.0.1 that has said hello. It throws if the server fails it.
class Peer {
 public:
  explicit Peer(std::uint16_t port, Wire wire = Wire::lines);

  /// Over a WebSocket, one line at a time.
  void say(std::string_view lines) const;
  void join(const std::string& room) const;
  void move(std::string_view square) const;

  /// Reads once. A WebSocket's messages are given as lines too.
  std::string hear();

  /// Reads until this many lines have come.
  std::string await(std::ptrdiff_t lines);

  int descriptor() const { return socket_.get(); }

 private:
  void write(std::string_view bytes) const;
  std::string read() const;

  Descriptor socket_;
  Wire wire_;
  std::string partial_frame_;
};

using RoundTrips = std::vector<std::chrono::nanoseconds>;

double percentile_us(RoundTrips times, std::size_t percent);

/// Matches that play drawn games, each with one request in flight.
class Load {
 public:
  Load(std::uint16_t port, std::size_t matches, Wire wire = Wire::lines);

  /// Gives each move's round trip, from sending it until both players have the state.
  ///
  /// With no pause between moves, most of them fall in the server's idle spells, which flatters the
  /// median. A pause holds up every match, so it suits a load of one.
  RoundTrips play_for(std::chrono::seconds duration, std::chrono::milliseconds pause = {});

  /// The same at a person's pace: each match thinks for about this long before each of its moves.
  RoundTrips play_at_pace(std::chrono::seconds duration, std::chrono::milliseconds thought);

  /// Has every player send one heartbeat, evenly over the period.
  void ping_over(std::chrono::seconds period);

 private:
  struct Table {
    std::array<Peer, 2> players;
    std::size_t step = drawn_game.size();  ///< A move, or the rematch after the last.
    std::ptrdiff_t lines_owed = 0;
    std::chrono::steady_clock::time_point sent;

    void advance();
  };

  /// Waits this long at most, and gives the tables whose players have now heard all they are owed.
  std::vector<Table*> hear(std::chrono::milliseconds patience, RoundTrips& round_trips);

  Descriptor epoll_;
  std::vector<Table> tables_;
};

}  // namespace ttt::bench
