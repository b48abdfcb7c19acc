// The line interface, for scripts and screen readers: it only ever appends text.
#pragma once

#include <vector>

#include "client/plain/transcript.hpp"
#include "client/play/session.hpp"
#include "client/system/line_input.hpp"
#include "client/system/loop.hpp"

namespace ttt::client::plain {

/// Runs until the session ends, or until a signal or a vanished terminal leaves it as it stands.
void play(Loop& loop, Session& session, LineInput& input);

/// Prints the pieces in order. The loop goes on, even if nobody reads them.
void print(Loop& loop, const std::vector<Text>& pieces);

}  // namespace ttt::client::plain
