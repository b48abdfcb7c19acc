#include "server/net/admission.hpp"

#include <fmt/format.h>

#include "server/core/effects.hpp"

namespace ttt::server {

Refused Admission::admit(const std::string& address) {
  if (connections_ >= max_connections_) {
    return Refusal(code::server_full, "The server is full; try again later.");
  }
  std::size_t& held = connections_by_address_[address];
  if (held >= protocol::max_connections_per_address && !is_loopback(address)) {
    return Refusal(code::server_full,
                   fmt::format("Your address has {} connections already; close one first.", held));
  }
  ++held;
  ++connections_;
  return std::nullopt;
}

void Admission::release(const std::string& address) {
  --connections_;
  if (--connections_by_address_.at(address) == 0) connections_by_address_.erase(address);
}

}  // namespace ttt::server
