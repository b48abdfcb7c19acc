#include "client/commands/choosing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iostream>
#include <stdexcept>

#include "client/net/finder.hpp"
#include "client/net/queries.hpp"
#include "client/plain/plain.hpp"
#include "common/protocol/discovery.hpp"
#include "common/system/environment.hpp"

namespace ttt::client {
namespace {

constexpr std::size_t max_rooms_offered = 20;

std::optional<FoundServer> choose_server(LineInput& input) {
  std::cout << "Looking for servers on the LAN...\n" << std::flush;
  const std::vector<FoundServer> servers = find_servers();
  if (servers.empty()) {
    throw std::runtime_error(fmt::format(
        "No server answered. Check that your friend has run \"{0} host\", that you are both on the "
        "same network, and that their firewall lets UDP port {1} in; or run the \"{0} join "
        "ADDRESS\" line on their screen.",
        client_command(), protocol::discovery_port));
  }
  std::vector<std::string> names;
  names.reserve(servers.size());
  for (const FoundServer& server : servers) {
    names.push_back(fmt::format("{} at {}", server.host_name, server.address.shortest()));
  }
  if (servers.size() > 1) {
    const auto picked = plain::pick("Several servers answered:", names, input);
    return picked ? std::optional(servers[*picked]) : std::nullopt;
  }
  std::cout << "Found " << names.front() << ".\n" << std::flush;
  return servers.front();
}

bool choose_room(RemoteOptions& options, LineInput& input) {
  std::vector<std::optional<std::string>> rooms;
  std::vector<std::string> choices;
  for (const protocol::RoomSummary& room : fetch_rooms(options.server)) {
    if (room.status != Status::waiting || room.quick || rooms.size() == max_rooms_offered) continue;
    rooms.emplace_back(room.room);
    choices.push_back(fmt::format("Room {}, where {} waits to play {}", room.room,
                                  room.players.x.value_or("someone"), room.variant));
  }
  if (rooms.empty()) return true;

  // Naming no room takes back a seat if the server still holds it, which only trying can tell.
  if (SeatFile::claim(*options.seat_folder, options.owner, options.join)) {
    rooms.emplace(rooms.begin());
    choices.emplace(choices.begin(), "Your last match, if it is still on; or else a quick match");
  } else {
    rooms.emplace_back();
    choices.emplace_back("A quick match, with anyone who names no room");
  }
  const auto picked = plain::pick("Where would you like to play?", choices, input);
  if (picked) options.join.room = rooms[*picked];
  return picked.has_value();
}

}  // namespace

bool choose_on_lan(RemoteOptions& options, LineInput& input) {
  const auto server = choose_server(input);
  if (!server) return false;
  options.server = server->address;
  options.owner.server_id = server->server_id;
  return options.join.room || options.join.is_private || choose_room(options, input);
}

}  // namespace ttt::client
