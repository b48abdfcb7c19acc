// Finding a server on the LAN, and choosing among several.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <stdexcept>

#include "client/lobby/places.hpp"
#include "client/play/narration.hpp"
#include "common/net/lan.hpp"

namespace ttt::client {
namespace {

Server server_at(const net::Link& link) { return {link.address, link.address.shortest(), link}; }

std::optional<Server> ask_address(Console& console) {
  const auto fault_of = [](const std::string& typed) -> std::optional<std::string> {
    try {
      net::Link::parse(typed);
      return std::nullopt;
    } catch (const std::invalid_argument& error) {
      return error.what();
    }
  };
  const auto typed = console.interface().ask(
      {.title = "A server's address",
       .text = "Type the address on the host's screen, such as 192.168.1.5, or paste their link.",
       .fault_of = fault_of});
  if (!typed) return std::nullopt;
  return server_at(net::Link::parse(*typed));
}

/// Who is on a server. Each is asked by itself, so that one which fails does not hold up the
/// others.
struct Occupancy {
  Occupancy(Loop& loop, const Server& server) : connection(loop, server.address) {}

  Connection connection;
  Poll<protocol::RoomList> rooms{connection, std::chrono::seconds(3)};
};

std::optional<Server> pick_among(Console& console, const Finder& finder, bool always_ask,
                                 const std::vector<Item>& others) {
  std::map<std::string, Occupancy> occupancy;
  std::optional<Server> picked;
  const Time list_by = Clock::now() + std::chrono::seconds(2);  // Even if a server keeps silent.
  const auto source = [&] {
    Menu menu{.title = "Servers on this network"};
    const auto& found = finder.latest();
    show_progress(menu, found);
    Section section{
        .columns = {"server", "who is there"},
        .if_empty = found.is_loading()
                        ? "Looking..."
                        : "No server has answered yet; still looking. Someone must host a "
                          "game first. Guest Wi-Fi and firewalls often block this search: "
                          "then type the address on the host's screen."};
    for (const Server& server : found.answer.value_or(std::vector<Server>())) {
      const auto known = occupancy.try_emplace(server.address.with_port(), console.loop, server);
      const auto& rooms = known.first->second.rooms.latest(protocol::ListRooms{});
      const bool is_awaited = rooms.is_loading() && Clock::now() < list_by;
      menu.is_loading |= is_awaited;
      menu.refresh_by(is_awaited ? list_by : rooms.due);
      section.items.push_back(
          {.id = server.address.with_port(),
           .cells = {server.title,
                     rooms.answer ? who_is_there(rooms.answer->rooms) : rooms.if_empty("")},
           .action = [&picked, server] { picked = server; }});
    }
    if (section.items.size() == 1 && !always_ask) menu.skip_to = section.items.front().action;
    if (!found.is_loading()) always_ask = true;  // A server that turns up later is only listed.
    menu.sections = {section};
    if (!others.empty()) menu.sections.push_back({.items = others});
    menu.buttons = {{"address", {"Type an address"}, 'a', [&] { picked = ask_address(console); }}};
    return menu;
  };
  while (!picked && console.choose_once(source)) continue;
  return picked;
}

}  // namespace

std::optional<Server> pick_server(Console& console, bool always_ask,
                                  const std::vector<Item>& others) {
  return pick_among(console, Finder(console.loop), always_ask, others);
}

std::optional<Server> given_or_found(Console& console, const std::optional<net::Link>& given) {
  if (given) return server_at(*given);
  console.print("Looking for servers on the LAN...\n");
  const Finder finder(console.loop);
  console.loop.wait_until([&] { return !finder.latest().is_loading(); });
  const auto servers = finder.latest().answer.value_or(std::vector<Server>());
  if (servers.empty()) {
    throw std::runtime_error(fmt::format(
        "No server answered. Check that your friend has run \"{0} host\", that you are both on the "
        "same network, and that their firewall lets UDP port {1} in; or give the address in the "
        "\"{0} join ADDRESS\" line on their screen.",
        client_command(), net::discovery_port));
  }
  if (servers.size() > 1) return pick_among(console, finder, true, {});
  console.print(fmt::format("Found {}.\n", servers.front().title));
  return servers.front();
}

}  // namespace ttt::client
