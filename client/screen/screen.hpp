// The full-screen interface.
#pragma once

#include <vector>

#include "client/play/replay.hpp"
#include "client/play/session.hpp"

namespace ttt::client::screen {

/// Runs until the session ends, or until a signal or a vanished terminal leaves it as it stands.
/// The last board and the score stay on the ordinary screen.
void play(Session& session);

/// Steps through one game, or several.
void replay(const std::vector<protocol::GameRecord>& games, Style style);

}  // namespace ttt::client::screen
