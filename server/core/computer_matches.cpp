#include "server/core/computer_matches.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ttt::server {

Refused ComputerMatches::check_room_for(const std::string& address) const {
  if (!enabled_) return Refusal(code::no_computer, "The computer is turned off on this server.");
  if (addresses_.size() >= max_in_all) {
    return Refusal(code::no_computer,
                   "The computer has all the games it can play; try again later.");
  }
  const auto held = static_cast<std::size_t>(std::ranges::count_if(
      addresses_, [&](const auto& match) { return match.second == address; }));
  if (held >= max_per_address && !is_loopback(address)) {
    return Refusal(
        code::no_computer,
        fmt::format("Your address has {} games against the computer; leave one first.", held));
  }
  return std::nullopt;
}

void ComputerMatches::update(const Room& room, const std::string& address, Time now) {
  addresses_[room.id()] = address;
  const bool waits = room.status() == Status::playing && room.is_computer(room.match().turn());
  waiting_since_.set(room.id(), waits ? std::optional(now) : std::nullopt);
}

void ComputerMatches::remove(RoomId id) {
  addresses_.erase(id);
  waiting_since_.set(id, std::nullopt);
}

}  // namespace ttt::server
