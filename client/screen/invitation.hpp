// How a friend gets in: a link with its QR code, and a command.
#pragma once

#include "client/screen/scene.hpp"

namespace ttt::client::screen {

/// Fills the area while the other seat is empty. Gives the room that is left for the log.
Rect draw_invitation(Canvas& canvas, Rect area, const Scene& scene);

/// A reminder at the foot of the area, once the match has begun. Gives the rest of the area.
Rect draw_way_in(Canvas& canvas, Rect area, const View& view);

}  // namespace ttt::client::screen
