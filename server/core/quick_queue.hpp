#pragma once

#include <compare>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "server/core/room.hpp"

namespace ttt::server {

/// The rooms that wait for a quick match. Each is filed under every way of asking for it, so that
/// finding one never walks past those that do not suit.
class QuickQueue {
 public:
  void add(const Room& room);
  void remove(const Room& room);

  /// The longest-waiting room that has the settings which the join states.
  std::optional<RoomId> find(const protocol::Join& join) const;

 private:
  struct Wish {
    std::optional<std::string> variant;
    std::optional<First> first;
    std::optional<int> clock;
    auto operator<=>(const Wish&) const = default;
  };

  static std::vector<Wish> wishes_met_by(const protocol::Settings& settings);

  std::set<std::pair<Wish, RoomId>> rooms_;  ///< Ids grow, so the least has waited longest.
};

}  // namespace ttt::server
