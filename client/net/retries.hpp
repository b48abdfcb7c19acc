#pragma once

#include <chrono>
#include <optional>
#include <random>

#include "client/net/connection.hpp"

namespace ttt::client {

/// Decides whether to connect again after a loss, and how soon.
///
/// An outage lasts until a connection has been steady for a while or the match has moved on, so a
/// server that accepts and then fails each connection is given up like one that is down.
class Retries {
 public:
  Retries(net::Address server, std::chrono::seconds give_up_after)
      : server_(std::move(server)), give_up_after_(give_up_after) {}

  /// The server has let the client in. True if the connection had been lost.
  bool note_up();

  void note_progress() { outage_.reset(); }

  /// Throws std::runtime_error if trying again would be no use. True if the connection had been up.
  /// A first connection is retried only for the sake of a seat that it may have taken.
  bool note_loss(const ConnectionLost& loss, bool may_hold_a_seat);

  /// Twice as long each time, up to a limit. Jitter keeps the clients of a restarted server from
  /// all returning in the same instant.
  std::chrono::milliseconds next_pause();

  bool in_outage() const { return outage_.has_value(); }

 private:
  struct Outage {
    Clock::time_point began;
    std::chrono::milliseconds backoff;
    int broken_connections;  ///< Those given up because the server broke the protocol.
  };

  net::Address server_;
  std::chrono::seconds give_up_after_;
  bool has_been_up_ = false;
  std::optional<Clock::time_point> up_since_;
  std::optional<Outage> outage_;
  std::minstd_rand jitter_{std::random_device()()};
};

}  // namespace ttt::client
