#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <utility>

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
  bool note_up() {
    if (up_since_) return false;
    up_since_ = Clock::now();
    return std::exchange(has_been_up_, true);
  }

  void note_progress() { outage_.reset(); }

  /// Throws std::runtime_error if trying again would be no use. True if the connection had been up.
  /// A first connection is retried only for the sake of a seat that it may have taken.
  bool note_loss(const ConnectionLost& loss, bool may_hold_a_seat) {
    const auto now = Clock::now();
    const auto was_up_since = std::exchange(up_since_, std::nullopt);
    if (!outage_ || (was_up_since && now - *was_up_since > steady_connection)) {
      outage_ = {.began = now, .backoff = first_retry, .broken_connections = 0};
    }
    const bool is_broken = dynamic_cast<const BrokenServer*>(&loss) != nullptr;
    if (is_broken && ++outage_->broken_connections == max_broken_connections) {
      throw std::runtime_error(loss.what());
    }
    if (!has_been_up_ && (is_broken || !may_hold_a_seat || now - outage_->began > time_to_get_in)) {
      throw std::runtime_error(loss.what());
    }
    if (now - outage_->began >= give_up_after_) {
      throw std::runtime_error(
          fmt::format("Gave up on {}, which has not come back. When it does, run this command "
                      "again to carry on.",
                      server_.with_port()));
    }
    return was_up_since.has_value();
  }

  /// Twice as long each time, up to a limit. Jitter keeps the clients of a restarted server from
  /// all returning in the same instant.
  std::chrono::milliseconds next_pause() {
    const auto longest = outage_->backoff.count();
    outage_->backoff = std::min(2 * outage_->backoff, slowest_retry);
    return std::chrono::milliseconds(std::uniform_int_distribution(longest / 2, longest)(jitter_));
  }

  bool in_outage() const { return outage_.has_value(); }

  std::string notice() const {
    return fmt::format("Lost the connection to {}; reconnecting...", server_.with_port());
  }

 private:
  static constexpr std::chrono::milliseconds first_retry{100};
  static constexpr std::chrono::milliseconds slowest_retry{2000};
  static constexpr std::chrono::seconds time_to_get_in{5};
  static constexpr std::chrono::seconds steady_connection{10};
  static constexpr int max_broken_connections = 3;

  struct Outage {
    Time began;
    std::chrono::milliseconds backoff;
    int broken_connections;  ///< Those given up because the server broke the protocol.
  };

  net::Address server_;
  std::chrono::seconds give_up_after_;
  bool has_been_up_ = false;
  std::optional<Time> up_since_;
  std::optional<Outage> outage_;
  std::minstd_rand jitter_{std::random_device()()};
};

}  // namespace ttt::client
