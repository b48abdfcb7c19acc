// What stands beside the board: the players, their score and countdowns, and the log.
#pragma once

#include <chrono>
#include <optional>

#include "client/screen/scene.hpp"

namespace ttt::client::screen {

void draw_panel(Canvas& canvas, Rect area, const Scene& scene);

/// The parts of it, for a window too narrow for the whole. The players take a line each.
void draw_players(Canvas& canvas, Rect area, const Scene& scene);
void draw_log(Canvas& canvas, Rect area, const Messages& log);

/// How long until a countdown in the scene shows another number, if one is running.
std::optional<std::chrono::milliseconds> time_to_next_change(const Scene& scene);

}  // namespace ttt::client::screen
