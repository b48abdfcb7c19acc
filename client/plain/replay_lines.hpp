// Replays and reviews in plain mode.
#pragma once

#include "client/play/replay.hpp"
#include "client/system/line_input.hpp"
#include "client/system/loop.hpp"

namespace ttt::client::plain {

/// Prints each move with its board, and stops early if the output fails or a signal comes.
void print_replay(Loop& loop, const Replay& replay, const ReplayOptions& options);

/// Improves the replay's estimates, if it has any. At a terminal it shows its progress, and Enter
/// stops it.
void review_thoroughly(Loop& loop, LineInput& input, Replay& replay);

/// Reviews a game that has just been played, and prints the moves without their boards.
void print_review(Loop& loop, LineInput& input, const protocol::GameRecord& game, Style style);

}  // namespace ttt::client::plain
