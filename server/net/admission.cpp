#include "server/net/admission.hpp"

#include <fmt/format.h>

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

void Admission::charge(const std::string& address, Time now) {
  if (is_loopback(address)) return;
  while (debts_.take_due(now)) continue;
  debts_.set(address, debts_.of(address).value_or(now) + time_for_each_addition);
}

Time Admission::paid_at(const std::string& address) const {
  const std::optional<Time> cleared = debts_.of(address);
  return cleared ? *cleared - additions_at_once * time_for_each_addition : Time::min();
}

}  // namespace ttt::server
