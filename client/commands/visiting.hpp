#pragma once

#include <functional>
#include <optional>
#include <string>

#include "client/commands/console.hpp"
#include "client/lobby/visitor.hpp"
#include "client/play/replay.hpp"

namespace ttt::client {

/// Sets a visitor up with the console's interface and real matches, and sends them to `place`.
/// A signal ends the visit as quitting would.
void visit(Console& console, const std::optional<std::string>& typed_name,
           const std::function<void(lobby::Visitor&)>& place, ReplayOptions replays = {});

}  // namespace ttt::client
