// The places outside a match. Each function returns when the person goes back from its place.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/lobby/visitor.hpp"

namespace ttt::client::lobby {

struct Server {
  net::Address address;
  std::string title;                ///< "attic at 192.168.1.5"
  std::optional<std::string> room;  ///< The one that a pasted link leads to.
};

// home.cpp
void visit_home(Visitor& visitor);

/// The name that was last chosen on the home screen, if one was.
std::optional<std::string> remembered_name();

// servers.cpp

/// Searches the LAN, and lists who is on each server. It takes a lone one unasked, unless told to
/// ask.
/// The other choices are listed below the servers.
std::optional<Server> pick_server(Visitor& visitor, bool always_ask = false,
                                  const std::vector<Item>& others = {});

// tables.cpp
void visit_lobby(Visitor& visitor, Server server);

/// A server's games in play, to watch.
void visit_gallery(Visitor& visitor, const Server& server);

/// Sitting at this table, by the rules that were listed for it.
protocol::Join join_for(const protocol::RoomSummary& room);

/// The table with a clock where a quick match would seat someone who asked for none, if any.
const protocol::RoomSummary* clock_in_the_way(const std::vector<protocol::RoomSummary>& rooms,
                                              const protocol::Join& join);

/// A name for a new table of this player's that no listed one has.
std::string free_table_name(const std::vector<protocol::RoomSummary>& rooms,
                            std::string_view player);

// scores.cpp
void visit_standings(Visitor& visitor, const Server& server);

/// A server's finished games: all, or one player's.
void visit_history(Visitor& visitor, const Server& server,
                   const std::optional<std::string>& player);

/// A file's games, to choose from.
void visit_games(Visitor& visitor, const std::string& title,
                 std::span<const protocol::GameRecord> games);

}  // namespace ttt::client::lobby
