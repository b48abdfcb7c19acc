#pragma once

#include <optional>
#include <string>

#include "common/protocol/requests.hpp"

namespace ttt::protocol {

/// What is fixed when a room is made.
struct Settings {
  std::string variant{default_variant().name};
  First first = First::x;
  bool is_private = false;
  std::optional<int> clock;  ///< Seconds for each move.

  /// The settings that a join states, and the defaults for the rest.
  static Settings from(const Join& join);

  /// The join that states them all.
  Join as_join(std::string room) const;

  /// How these differ from what a join states ("plays ultimate"), or nothing if they agree.
  std::optional<std::string> conflict_with(const Join& join) const;

  bool operator==(const Settings&) const = default;
};

}  // namespace ttt::protocol
