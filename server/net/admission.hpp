#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <string>

#include "server/core/deadlines.hpp"

namespace ttt::server {

/// The limits on connections, in all and from one address, and on how fast an address may add
/// matches and games to the database.
class Admission {
 public:
  static constexpr int additions_at_once = 200;
  static constexpr std::chrono::milliseconds time_for_each_addition{50};

  explicit Admission(std::size_t max_connections) : max_connections_(max_connections) {}

  Refused admit(const std::string& address);
  void release(const std::string& address);

  /// Counts a new match or a stored game.
  void charge(const std::string& address, Time now);

  /// When the address is within its rate again. It may be in the past.
  Time paid_at(const std::string& address) const;

 private:
  std::size_t max_connections_;
  std::size_t connections_ = 0;
  std::map<std::string, std::size_t> connections_by_address_;
  Deadlines<std::string> debts_;  ///< When each address has its whole allowance back.
};

}  // namespace ttt::server
