#pragma once

#include "client/net/remote_table.hpp"
#include "client/system/line_input.hpp"

namespace ttt::client {

/// Fills in a server that is found on the LAN, and perhaps a room, asking when there is a choice.
/// False if the player quits instead.
bool choose_on_lan(RemoteOptions& options, LineInput& input);

}  // namespace ttt::client
