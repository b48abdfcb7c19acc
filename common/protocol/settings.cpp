#include "common/protocol/settings.hpp"

#include <fmt/format.h>

namespace ttt::protocol {

Settings Settings::from(const Join& join) {
  const Settings defaults;
  return {.variant = join.variant.value_or(defaults.variant),
          .first = join.first.value_or(defaults.first),
          .is_private = join.is_private.value_or(defaults.is_private),
          .clock = join.clock};
}

Join Settings::as_join(std::string room) const {
  return {.room = std::move(room),
          .variant = variant,
          .first = first,
          .is_private = is_private,
          .clock = clock};
}

std::optional<std::string> Settings::conflict_with(const Join& join) const {
  if (join.variant && join.variant != variant) return "plays " + variant;
  if (join.first && join.first != first) return fmt::format("has first set to {}", name_of(first));
  if (join.is_private && join.is_private != is_private) {
    return is_private ? "is private" : "is not private";
  }
  if (join.clock && join.clock != clock) {
    return clock ? fmt::format("has a clock of {} s", *clock) : "has no clock";
  }
  return std::nullopt;
}

}  // namespace ttt::protocol
