// The ways into a match, for the commands and the home screen alike. Each returns when the match is
// over or a signal has come, and throws std::runtime_error, in a player's words, if it fails.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "client/commands/console.hpp"
#include "client/net/remote_table.hpp"
#include "client/play/local_table.hpp"
#include "client/play/session.hpp"

namespace ttt::client {

/// What is left to say after a match.
struct Parting {
  std::string summary;             ///< How it went. The match's own last lines have said so too.
  std::vector<std::string> notes;  ///< Such as how long the seat is kept. These are not yet said.
};

struct HostSettings {
  std::string name;
  protocol::Join join;
  std::uint16_t port = protocol::default_port;
  std::vector<std::string> server_options;  ///< For ttt-server. They win over the port.
  bool afresh = false;                      ///< Leave a match from an earlier run, unasked.
  bool keep_serving = false;                ///< Go on serving after the match, unasked.
};

struct LocalSettings {
  std::optional<std::string> name;  ///< By default the user's name, or Player X for two people.
  protocol::Join join;              ///< Its variant, first, computer and mark count.
  ComputerOptions computer;
};

Parting host_match(Console& console, const HostSettings& settings);
Parting join_match(Console& console, const net::Address& server, const std::string& name,
                   const protocol::Join& join, bool afresh = false);

/// With no room, it follows one live match after another.
Parting watch_match(Console& console, const net::Address& server, const std::string& name,
                    const std::optional<std::string>& room);

Parting play_locally(Console& console, const LocalSettings& settings);
Parting continue_locally(Console& console, const ComputerOptions& computer);

/// A match that an earlier run left.
struct Unfinished {
  std::string description;
  std::function<Parting(Console&)> resume;
};

/// They are read from disk, and no server is asked whether it still has them.
std::vector<Unfinished> unfinished_matches();

bool has_saved_seat(const std::string& server_id, const std::string& name,
                    const protocol::Join& join);

/// The same, for a server whose id is not known yet.
bool has_saved_seat(const net::Address& server, const std::string& name);

/// The name that was typed, or else the user's.
std::string player_name(const std::optional<std::string>& typed = {});

/// To standard error.
void print_notes(Console& console, const Parting& parting);

// What the functions above share.

/// Options for a seat that is kept from one run to the next. `command` is "host" or "join".
RemoteOptions seat_at(const net::Address& server, const std::string& name,
                      const protocol::Join& join, std::string command);

/// How a sitting ended.
struct Sitting {
  View view;
  Seated seat;
  bool stepped_away = false;  ///< From a match that has begun, and is not closed.
};

/// Plays at the table, in the console's interface.
Sitting sit_at(Table& table, Console& console, Invitation invitation = {});

std::filesystem::path local_match_folder();

}  // namespace ttt::client
