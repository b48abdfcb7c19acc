// The line interface, for scripts and screen readers: it only ever appends text.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "client/play/replay.hpp"
#include "client/play/session.hpp"
#include "client/system/line_input.hpp"

namespace ttt::client::plain {

/// Runs until the session ends, or until a signal or a vanished terminal leaves it as it stands.
void play(Session& session, LineInput& input);

void print_replay(std::ostream& out, const Replay& replay, Style style);

/// Lists the choices and gives the index of the one picked; Enter picks the first.
/// Gives nothing after `quit`, or at the end of input.
std::optional<std::size_t> pick(const std::string& heading, const std::vector<std::string>& choices,
                                LineInput& input);

}  // namespace ttt::client::plain
