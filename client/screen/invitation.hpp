// How a friend gets in: a link with its QR code, and a command.
#pragma once

#include <string>

#include "client/screen/scene.hpp"

namespace ttt::client::screen {

/// Fills the area while the other seat is empty. Gives the room that is left for the log.
Rect draw_invitation(Canvas& canvas, Rect area, const Scene& scene);

/// A host's reminder once the match has begun: the command, and the link if one line holds both.
std::string way_in(const View& view, int width);

}  // namespace ttt::client::screen
