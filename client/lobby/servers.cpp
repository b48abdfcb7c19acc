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

/// The servers that answer on the LAN, and who is on each. None of it waits.
class ServerList {
 public:
  explicit ServerList(Loop& loop) : loop_(loop), finder_(loop) {}

  const Latest<std::vector<Server>>& servers() { return finder_.latest(); }

  /// Each is asked by itself, so that one which fails does not hold up the others.
  const Queries::Reply& rooms_on(const Server& server) {
    const auto known =
        queries_.try_emplace(server.address.with_port(), loop_, server.address).first;
    return known->second.latest(protocol::ListRooms{}, std::chrono::seconds(3));
  }

  std::optional<std::string> who_is_on(const Server& server) {
    const auto* list = rooms_on(server).as<protocol::RoomList>();
    return list ? std::optional(who_is_there(list->rooms)) : std::nullopt;
  }

 private:
  Loop& loop_;
  Finder finder_;
  std::map<std::string, Queries> queries_;
};

/// Each server, with who is there on a second line. All are asked at once, and none for long.
std::vector<std::string> describe_servers(Loop& loop, const std::vector<Server>& servers) {
  ServerList list(loop);
  const auto is_silent = [&](const Server& server) { return list.rooms_on(server).is_loading(); };
  const Time deadline = Clock::now() + std::chrono::seconds(2);
  while (std::ranges::count_if(servers, is_silent) > 0 && Clock::now() < deadline) {
    loop.wait({.deadline = deadline});
  }
  std::vector<std::string> lines;
  for (const Server& server : servers) {
    const std::string why_not =
        is_silent(server) ? "It does not say who is there" : list.rooms_on(server).failure;
    lines.push_back(
        fmt::format("{}\n     {}", server.title, list.who_is_on(server).value_or(why_not)));
  }
  return lines;
}

}  // namespace

std::optional<Server> pick_server(Console& console, bool always_ask,
                                  const std::vector<Item>& others) {
  ServerList list(console.loop);
  std::optional<Server> picked;
  const auto source = [&] {
    Menu menu{.title = "Servers on this network"};
    const auto& found = list.servers();
    show_progress(menu, found);
    Section section{
        .columns = {"server", "who is there"},
        .if_empty = found.is_loading()
                        ? "Looking..."
                        : "No server has answered yet; still looking. Someone must host a "
                          "game first. Guest Wi-Fi and firewalls often block this search: "
                          "then type the address on the host's screen."};
    for (const Server& server : found.answer.value_or(std::vector<Server>())) {
      const Queries::Reply& rooms = list.rooms_on(server);
      menu.refresh_by(rooms.due);
      section.items.push_back(
          {.id = *server.id,
           .cells = {server.title, list.who_is_on(server).value_or(rooms.if_empty(""))},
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

std::optional<Server> given_or_found(Console& console, const std::optional<net::Link>& given) {
  if (given) return server_at(*given);
  console.print("Looking for servers on the LAN...\n");
  Finder finder(console.loop);
  const auto servers = await_answer(console.loop, [&] { return finder.latest(); });
  if (servers.empty()) {
    throw std::runtime_error(fmt::format(
        "No server answered. Check that your friend has run \"{0} host\", that you are both on the "
        "same network, and that their firewall lets UDP port {1} in; or give the address in the "
        "\"{0} join ADDRESS\" line on their screen.",
        client_command(), net::discovery_port));
  }
  if (servers.size() > 1) {
    const auto picked =
        console.lines.pick("Several servers answered:", describe_servers(console.loop, servers));
    return picked ? std::optional(servers[*picked]) : std::nullopt;
  }
  console.print(fmt::format("Found {}.\n", servers.front().title));
  return servers.front();
}

}  // namespace ttt::client
