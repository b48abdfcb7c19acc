#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>

#include "server/core/effects.hpp"

namespace ttt::server {

/// The limits that protect the server: how many connections there may be, in all and from one
/// address, and how fast an address may add matches and games to the database.
///
/// That rate limit is a token bucket for each address. Past it nothing is refused: the connection
/// is just not read for a while.
class Admission {
 public:
  static constexpr int bucket_size = 200;
  static constexpr std::chrono::milliseconds time_per_token{50};

  explicit Admission(std::size_t max_connections) : max_connections_(max_connections) {}

  /// Counts a new connection in, unless it has a `refusal` afterwards.
  void admit(ConnectionId id, const std::string& address, Time now);

  /// For every connection that ends, admitted or not.
  void release(ConnectionId id, const std::string& address);

  /// Takes a token for a new match or a stored game.
  void charge(ConnectionId id, const std::string& address, Time now);

  /// Why the connection must be turned away, if it must.
  Refused refusal(ConnectionId id) const;

  /// Whether the address, and the server, have connections to spare for a browser to leave idle.
  bool has_room_to_spare(const std::string& address) const;

  /// Until when the connection waits: for its rate limit, or to be told its refusal.
  std::optional<Time> waits_until(ConnectionId id) const { return waits_.of(id); }
  std::optional<ConnectionId> take_done_waiting(Time now) { return waits_.take_due(now); }
  std::optional<Time> next_deadline() const { return waits_.next(); }

 private:
  /// Against the limits, or against that fraction of them.
  Refused check_room_for(const std::string& address, std::size_t divisor = 1) const;
  void wait_for_token(ConnectionId id, const std::string& address, Time now);

  std::size_t max_connections_;
  std::size_t connections_ = 0;
  std::map<std::string, std::size_t> connections_by_address_;
  std::unordered_map<ConnectionId, Refusal> refusals_;
  Deadlines<std::string> full_at_;  ///< When each address's bucket is full again.
  Deadlines<ConnectionId> waits_;
};

}  // namespace ttt::server
