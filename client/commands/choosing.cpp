#include "client/commands/choosing.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "client/commands/playing.hpp"
#include "client/lobby/line_interface.hpp"
#include "client/lobby/places.hpp"
#include "client/lobby/wording.hpp"
#include "client/net/queries.hpp"
#include "client/plain/plain.hpp"
#include "common/net/lan.hpp"
#include "common/system/os.hpp"

namespace ttt::client {
namespace {

constexpr std::size_t max_rooms_offered = 20;

std::optional<std::size_t> pick(Console& console, const std::string& heading,
                                const std::vector<std::string>& choices) {
  return lobby::LineInterface(console.loop, console.input, console.style).pick(heading, choices);
}

std::string server_text(const FoundServer& server) {
  return fmt::format("{} at {}", server.host_name, server.address.shortest());
}

/// Each server, with who is there on a second line. All are asked at once, and none for long.
std::vector<std::string> describe_servers(Loop& loop, const std::vector<FoundServer>& servers) {
  std::vector<Pending<std::vector<protocol::RoomSummary>>> answers;
  answers.reserve(servers.size());
  for (const FoundServer& server : servers) answers.push_back(fetch_rooms(loop, server.address));

  const auto deadline = Clock::now() + std::chrono::seconds(2);
  std::vector<std::string> lines;
  for (std::size_t i = 0; i < servers.size(); ++i) {
    while (!answers[i].is_ready() && Clock::now() < deadline) loop.wait({.deadline = deadline});
    std::string who = "It does not say who is there";
    try {
      if (answers[i].is_ready()) who = lobby::who_is_there(answers[i].get());
    } catch (const std::runtime_error& error) {
      who = error.what();
    }
    lines.push_back(fmt::format("{}\n     {}", server_text(servers[i]), who));
  }
  return lines;
}

/// A list of ways to join, and the asking of it.
struct Offers {
  std::vector<std::string> texts;
  std::vector<protocol::Join> joins;

  void add(std::string text, protocol::Join join) {
    texts.push_back(std::move(text));
    joins.push_back(std::move(join));
  }

  void add_table(const protocol::RoomSummary& room) {
    add(fmt::format("Room {}, where {} waits to play {}", room.room,
                    room.players.x.value_or("someone"), lobby::rules_text(room.settings)),
        lobby::join_for(room));
  }

  /// A quick match, unless it might have a clock that was not asked for.
  void add_way_to_wait(const std::vector<protocol::RoomSummary>& rooms, const std::string& name,
                       protocol::Join join) {
    if (!lobby::clock_in_the_way(rooms, join)) {
      add("A quick match, with anyone who names no room", join);
      return;
    }
    join.room = lobby::free_table_name(rooms, name);
    add("A table of your own, with no clock", join);
  }

  bool ask(Console& console, protocol::Join& join) const {
    const auto picked = pick(console, "Where would you like to play?", texts);
    if (picked) join = joins[*picked];
    return picked.has_value();
  }
};

}  // namespace

std::optional<FoundServer> choose_server(Console& console) {
  plain::print(console.loop, {{.text = "Looking for servers on the LAN...\n"}});
  const std::vector<FoundServer> servers = find_servers(console.loop).get();
  if (servers.empty()) {
    throw std::runtime_error(fmt::format(
        "No server answered. Check that your friend has run \"{0} host\", that you are both on the "
        "same network, and that their firewall lets UDP port {1} in; or give the address in the "
        "\"{0} join "
        "ADDRESS\" line on their screen.",
        client_command(), net::discovery_port));
  }
  if (servers.size() > 1) {
    const auto picked =
        pick(console, "Several servers answered:", describe_servers(console.loop, servers));
    return picked ? std::optional(servers[*picked]) : std::nullopt;
  }
  plain::print(console.loop, {{.text = fmt::format("Found {}.\n", server_text(servers.front()))}});
  return servers.front();
}

std::optional<net::Address> given_or_found(Console& console,
                                           const std::optional<net::Address>& given) {
  if (given) return given;
  const auto found = choose_server(console);
  return found ? std::optional(found->address) : std::nullopt;
}

bool choose_room(Console& console, const FoundServer& server, const std::string& name,
                 protocol::Join& join) {
  if (join.room || join.is_private || join.computer) return true;
  const auto rooms = fetch_rooms(console.loop, server.address).get();

  // A script has no answer ready for a question that it does not expect.
  const bool minds_clock = console.input.is_terminal() && lobby::clock_in_the_way(rooms, join);
  std::vector<protocol::RoomSummary> offered;
  for (const protocol::RoomSummary& room : rooms) {
    const bool is_wanted = room.status == Status::waiting && (!room.quick || minds_clock);
    if (is_wanted && offered.size() < max_rooms_offered) offered.push_back(room);
  }
  if (offered.empty()) {
    const protocol::RoomSummary* timed = lobby::clock_in_the_way(rooms, join);
    if (timed) {
      plain::print(console.loop, {{.text = fmt::format("A table there has {}.\n",
                                                       lobby::clock_text(timed->settings.clock))}});
    }
    return true;
  }

  // Naming no room takes back a seat if the server still holds it, which only trying can tell.
  Offers offers;
  const bool has_seat = has_saved_seat(server.server_id, name, join);
  if (has_seat) offers.add("Your last match, if it is still on; or else a quick match", join);
  for (const protocol::RoomSummary& room : offered) offers.add_table(room);
  if (!has_seat) offers.add_way_to_wait(rooms, name, join);
  return offers.ask(console, join);
}

bool accept_clock(Console& console, const net::Address& server, const std::string& name,
                  protocol::Join& join) {
  if (!console.input.is_terminal()) return true;
  const auto rooms = fetch_rooms(console.loop, server).get();
  const protocol::RoomSummary* timed = lobby::clock_in_the_way(rooms, join);
  if (!timed) return true;
  Offers offers;
  offers.add_table(*timed);
  offers.add_way_to_wait(rooms, name, join);
  return offers.ask(console, join);
}

}  // namespace ttt::client
