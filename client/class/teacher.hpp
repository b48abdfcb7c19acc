// A class as its teacher sees it, in the terminal.
#pragma once

#include <string>

#include "client/lobby/console.hpp"
#include "client/lobby/hosted_server.hpp"

namespace ttt::client {

/// Shows the class until the teacher stops it. `marking` is the command that marks its folder, but
/// for the rules. Throws std::runtime_error if the server fails.
void teach_class(Console& console, HostedServer& server, const std::string& title,
                 const std::string& marking);

}  // namespace ttt::client
