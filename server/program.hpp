// ttt-server: its options, whether it serves or sends a command, and why it stops.
#pragma once

#include <string>
#include <vector>

namespace ttt::server {

/// Does what these arguments ask, and gives the exit status.
int run_program(std::vector<std::string> arguments);

}  // namespace ttt::server
