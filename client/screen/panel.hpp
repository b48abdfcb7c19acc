// What stands beside the board: the players, their score and countdowns, and the log.
#pragma once

#include <chrono>
#include <optional>

#include "client/screen/scene.hpp"

namespace ttt::client::screen {

/// The players, their score and the last move. Gives the room that is left below them.
Rect draw_panel(Canvas& canvas, Rect area, const Scene& scene);

/// A line for each player, for a window too narrow for the panel.
void draw_players(Canvas& canvas, Rect area, const Scene& scene);

LogFit draw_log(Canvas& canvas, Rect area, const Scene& scene);

/// How long until a countdown in the scene shows another number, if one is running.
std::optional<std::chrono::milliseconds> time_to_next_change(const Scene& scene);

}  // namespace ttt::client::screen
