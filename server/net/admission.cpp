#include "server/net/admission.hpp"

#include <fmt/format.h>

namespace ttt::server {
namespace {

/// A client that is refused gets a moment to speak first, so that a browser can be told over its
/// WebSocket. In a crowd of them, each is told at once.
constexpr std::chrono::milliseconds time_to_speak_first{500};
constexpr std::size_t max_waiting_refusals = 64;

}  // namespace

void Admission::admit(ConnectionId id, const std::string& address, Time now) {
  if (const Refused full = check_room_for(address)) {
    refusals_.emplace(id, *full);
    if (refusals_.size() <= max_waiting_refusals) waits_.set(id, now + time_to_speak_first);
    return;
  }
  ++connections_;
  ++connections_by_address_[address];
  wait_for_token(id, address, now);  // Or connecting again would be a way round the limit.
}

void Admission::release(ConnectionId id, const std::string& address) {
  waits_.set(id, std::nullopt);
  if (refusals_.erase(id) > 0) return;
  --connections_;
  if (--connections_by_address_.at(address) == 0) connections_by_address_.erase(address);
}

void Admission::charge(ConnectionId id, const std::string& address, Time now) {
  if (is_loopback(address)) return;
  while (full_at_.take_due(now)) continue;
  full_at_.set(address, full_at_.of(address).value_or(now) + time_per_token);
  wait_for_token(id, address, now);
}

Refused Admission::refusal(ConnectionId id) const {
  const auto found = refusals_.find(id);
  return found == refusals_.end() ? std::nullopt : Refused(found->second);
}

bool Admission::has_room_to_spare(const std::string& address) const {
  return !check_room_for(address, 2);
}

Refused Admission::check_room_for(const std::string& address, std::size_t divisor) const {
  if (connections_ >= max_connections_ / divisor) {
    return Refusal(code::server_full, "The server is full; try again later.");
  }
  const auto found = connections_by_address_.find(address);
  const std::size_t own = found == connections_by_address_.end() ? 0 : found->second;
  if (own < protocol::max_connections_per_address / divisor || is_loopback(address)) {
    return std::nullopt;
  }
  return Refusal(code::server_full,
                 fmt::format("Your address has {} connections already; close one first.", own));
}

/// Only this connection waits. Others at the address, such as classmates behind one router, play
/// on.
void Admission::wait_for_token(ConnectionId id, const std::string& address, Time now) {
  const Time token_at = full_at_.of(address).value_or(now) - bucket_size * time_per_token;
  if (token_at > now) waits_.set(id, token_at);
}

}  // namespace ttt::server
