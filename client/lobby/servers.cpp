#include <fmt/format.h>

#include <map>
#include <stdexcept>
#include <utility>

#include "client/lobby/live.hpp"
#include "client/lobby/places.hpp"
#include "client/lobby/wording.hpp"
#include "client/net/finder.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client::lobby {
namespace {

using namespace std::chrono_literals;

std::optional<Server> ask_address(Visitor& visitor) {
  const auto fault_of = [](const std::string& typed) -> std::optional<std::string> {
    try {
      const auto room = net::Link::parse(typed).room;
      const auto fault = room ? text_fault(*room, protocol::max_name_characters) : std::nullopt;
      return fault ? std::optional("That link's room " + *fault + ".") : std::nullopt;
    } catch (const std::invalid_argument& error) {
      return error.what();
    }
  };
  const auto typed = visitor.interface.ask(
      {.title = "A server's address",
       .text = "Type the address on the host's screen, such as 192.168.1.5, or paste their link.",
       .fault_of = fault_of});
  if (!typed) return std::nullopt;
  const net::Link link = net::Link::parse(*typed);
  return Server{link.address, link.address.shortest(), link.room};
}

/// The servers that answer on the LAN, and who is on each.
class ServerList {
 public:
  ServerList(Visitor& visitor, bool always_ask, std::vector<Item> others)
      : visitor_(visitor), always_ask_(always_ask), others_(std::move(others)) {}

  std::optional<Server> pick() {
    while (!picked_ && visitor_.choose_once([this](Time now) { return menu(now); })) {
    }
    return picked_;
  }

 private:
  using Rooms = Live<std::vector<protocol::RoomSummary>>;

  Menu menu(Time now) {
    Menu menu{.title = "Servers on this network"};
    found_.update(now, menu);
    Section section{
        .columns = {"server", "who is there"},
        .if_empty = found_.is_loading()
                        ? "Looking..."
                        : "No server has answered yet; still looking. Someone must host a "
                          "game first. Guest Wi-Fi and firewalls often block this search: "
                          "then type the address on the host's screen."};
    for (const FoundServer& found : found_.answer().value_or(std::vector<FoundServer>())) {
      const Server server{found.address,
                          fmt::format("{} at {}", found.host_name, found.address.shortest())};
      section.items.push_back({.id = found.server_id,
                               .cells = {server.title, who_is_on(found.address, now, menu)},
                               .action = [this, server] { picked_ = server; }});
    }
    if (section.items.size() == 1 && !always_ask_) menu.skip_to = section.items.front().action;
    if (!found_.is_loading()) always_ask_ = true;  // A server that turns up later is only listed.
    menu.sections = {section};
    if (!others_.empty()) menu.sections.push_back({.items = others_});
    menu.buttons = {
        {"address", {"Type an address"}, 'a', [this] { picked_ = ask_address(visitor_); }}};
    return menu;
  }

  /// One server that fails must not alarm, or hold up, the list of the others.
  std::string who_is_on(const net::Address& address, Time now, Menu& menu) {
    const auto ask = [this, address] { return fetch_rooms(visitor_.loop, address); };
    Rooms& rooms = rooms_.try_emplace(address.with_port(), ask, 3s).first->second;
    Menu own{.refresh_at = menu.refresh_at};
    rooms.update(now, own);
    menu.refresh_at = own.refresh_at;
    return rooms.answer() ? who_is_there(*rooms.answer()) : rooms.if_empty("");
  }

  Visitor& visitor_;
  bool always_ask_;
  std::vector<Item> others_;
  Live<std::vector<FoundServer>> found_{[this] { return find_servers(visitor_.loop); }, 2s};
  std::map<std::string, Rooms> rooms_;
  std::optional<Server> picked_;
};

}  // namespace

std::optional<Server> pick_server(Visitor& visitor, bool always_ask,
                                  const std::vector<Item>& others) {
  return ServerList(visitor, always_ask, others).pick();
}

}  // namespace ttt::client::lobby
