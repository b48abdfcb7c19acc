#pragma once

#include <cstddef>

#include "client/play/replay.hpp"
#include "client/screen/canvas.hpp"

namespace ttt::client::screen {

/// A chart of the chances move by move, at the top of the area: X's lead rises from the middle, and
/// O's hangs below it. Gives the rest of the area.
Rect draw_chances(Canvas& canvas, Rect area, const Replay& replay, std::size_t step);

}  // namespace ttt::client::screen
