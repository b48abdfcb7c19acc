#pragma once

#include <cstddef>
#include <map>
#include <string>

#include "common/game/refusal.hpp"

namespace ttt::server {

/// Counts connections, in all and by address, and refuses those past the limits.
class Admission {
 public:
  explicit Admission(std::size_t max_connections) : max_connections_(max_connections) {}

  Refused admit(const std::string& address);
  void release(const std::string& address);

 private:
  std::size_t max_connections_;
  std::size_t connections_ = 0;
  std::map<std::string, std::size_t> connections_by_address_;
};

}  // namespace ttt::server
