// What a command asks, in plain lines, when it was not told where to go.
#pragma once

#include <optional>
#include <string>

#include "client/commands/console.hpp"
#include "client/net/finder.hpp"
#include "common/protocol/requests.hpp"

namespace ttt::client {

/// Searches the LAN, and asks which server if several answer. Gives nothing if the person quits
/// instead, and throws std::runtime_error if none answers.
std::optional<FoundServer> choose_server(Console& console);

/// The server that was typed, or else the one that `choose_server` gives.
std::optional<net::Address> given_or_found(Console& console,
                                           const std::optional<net::Address>& given);

/// Offers the tables that are waiting, unless the join names its own. False if the person quits.
bool choose_room(Console& console, const FoundServer& server, const std::string& name,
                 protocol::Join& join);

/// Asks a person at a terminal before a quick match puts them on someone else's clock, and offers a
/// table of their own instead. False if they quit.
bool accept_clock(Console& console, const net::Address& server, const std::string& name,
                  protocol::Join& join);

}  // namespace ttt::client
