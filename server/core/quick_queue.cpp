#include "server/core/quick_queue.hpp"

#include <array>

namespace ttt::server {
namespace {

template <typename Setting>
std::array<std::optional<Setting>, 2> stated_or_not(const std::optional<Setting>& setting) {
  return {setting, std::nullopt};
}

}  // namespace

void QuickQueue::add(const Room& room) {
  for (const Wish& wish : wishes_met_by(room.settings())) rooms_.emplace(wish, room.id());
}

void QuickQueue::remove(const Room& room) {
  for (const Wish& wish : wishes_met_by(room.settings())) rooms_.erase({wish, room.id()});
}

std::optional<RoomId> QuickQueue::find(const protocol::Join& join) const {
  if (join.is_private.value_or(false)) return std::nullopt;
  const Wish wish{.variant = join.variant, .first = join.first, .clock = join.clock};
  const auto found = rooms_.lower_bound({wish, 0});
  if (found == rooms_.end() || found->first != wish) return std::nullopt;
  return found->second;
}

std::vector<QuickQueue::Wish> QuickQueue::wishes_met_by(const protocol::Settings& settings) {
  std::vector<Wish> wishes;
  for (const auto& variant : stated_or_not<std::string>(settings.variant)) {
    for (const auto first : stated_or_not<First>(settings.first)) {
      for (const auto clock : stated_or_not(settings.clock)) {
        wishes.push_back({.variant = variant, .first = first, .clock = clock});
      }
    }
  }
  return wishes;
}

}  // namespace ttt::server
