// The ways into a match, for the commands and the menus alike. Each returns when the match is over
// or a signal has come, and throws std::runtime_error, in a player's words, if it fails.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/lobby/console.hpp"
#include "client/lobby/hosted_server.hpp"
#include "client/net/remote_table.hpp"
#include "client/play/local_table.hpp"
#include "common/protocol/hosted.hpp"

namespace ttt::client {

struct HostSettings {
  std::string name;
  protocol::Join join;
  std::uint16_t port = protocol::default_port;
  std::vector<std::string> server_options;  ///< For ttt-server. They win over the port.
  bool afresh = false;                      ///< Leave a match from an earlier run, unasked.
  bool keep_serving = false;                ///< Go on serving after the match, unasked.
};

/// The options that were given, with a port and a database unless they name their own.
std::vector<std::string> server_options_for(const HostSettings& settings);
Invitation invitation_to(const protocol::hosted::Started& server, const protocol::Join& join);

/// The claims on a server that must outlive them.
std::unique_ptr<NameClaims> claims_on(Loop& loop, HostedServer& server);

void host_match(Console& console, const HostSettings& settings);
void join_match(Console& console, const net::Address& server, const std::string& name,
                const protocol::Join& join, bool afresh = false);

/// With no room, it follows one live match after another. With `follows_room`, as for a link, it
/// waits for that room and shows each next match in it.
void watch_match(Console& console, const net::Address& server, const std::string& name,
                 const std::optional<std::string>& room, bool follows_room = false);

/// Against `join.computer`, or else between two people. With no name, the person who plays the
/// computer has the user's, and two people are Player X and Player O.
void play_locally(Console& console, const std::optional<std::string>& name,
                  const protocol::Join& join, const ComputerOptions& computer = {});
void continue_locally(Console& console, const ComputerOptions& computer = {});

/// A match that an earlier run left.
struct UnfinishedMatch {
  Item line;                                           ///< Its action carries the match on.
  std::optional<std::chrono::milliseconds> time_left;  ///< Until its seat is lost.
  bool has_clock = false;
};

/// Those whose time is running out come first. They are read from disk, and no server is asked
/// whether it still has them.
std::vector<UnfinishedMatch> unfinished_matches(Console& console);

}  // namespace ttt::client
