// The drawing of each kind of board.
#pragma once

#include "client/screen/scene.hpp"

namespace ttt::client::screen {

/// The largest drawing of the scene's board that fits, with its labels; failing that, the smallest.
Size board_size(const Scene& scene, Size room);

/// Draws the board at the largest size that fits the area.
void draw_board(Canvas& canvas, Rect area, const Scene& scene);

}  // namespace ttt::client::screen
