// The places outside a match. Each `visit_` returns when the person goes back from its place.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/lobby/matches.hpp"
#include "client/net/finder.hpp"

namespace ttt::client {

/// Tells the menu how a question stands.
template <typename Answer>
void show_progress(Menu& menu, const Latest<Answer>& latest) {
  menu.refresh_by(latest.due);
  if (latest.is_loading()) menu.is_loading = true;
  if (!latest.failure.empty()) menu.trouble = latest.failure;
}

// home.cpp
void visit_home(Console& console);

enum class Form : std::uint8_t { table, computer, two_here };

/// Asks for the rules of a match, with the usual ones filled in, and then starts it.
void set_up_match(Console& console, const std::string& title, Form form,
                  const std::function<void(protocol::Join)>& start);

// your_name.cpp. Each needs a connection that has the person's name.
void visit_name(Console& console, Connection& connection);

/// Why somebody has a numbered name, or that a guest is not rated. Empty for anybody else.
std::string name_notice(const protocol::Welcome& welcome);

/// The two ways on from a name that another device has. The first is false if the person goes back.
bool choose_another_name(Console& console, Connection& connection);
void get_name_back(Console& console, Connection& connection);

/// A new code for this name, with the ways to use it on another device.
Menu name_code_menu(Connection& connection);
std::optional<std::string> ask_code(Console& console, const std::string& text);
void redeem_name(Console& console, Connection& connection, const std::string& code);

/// Adds the current claim to a host's menu, if there is one.
void offer_claim(Console& console, NameClaims& claims, Menu& menu);

// servers.cpp

/// Searches the LAN, and lists who is on each server, above the other choices. It takes a lone
/// server unasked, unless told to ask.
std::optional<Server> pick_server(Console& console, bool always_ask = false,
                                  const std::vector<Item>& others = {});

/// The server that a command was given, or else the one on the LAN, or the one that the person
/// picks. Throws std::runtime_error if none answers.
std::optional<Server> given_or_found(Console& console, const std::optional<net::Link>& given);

// tables.cpp
void visit_lobby(Console& console, const Server& server);

/// A server's games in play, to watch.
void visit_gallery(Console& console, const Server& server);

/// Where a command's join is to sit down. Before a quick match it offers the tables that wait on a
/// server that was found, offers a person a party, and asks them before they are put on a clock.
/// Nothing if they quit, or went to the party.
std::optional<protocol::Join> pick_table(Console& console, const Server& server,
                                         const protocol::Join& join, bool afresh);

/// The table with a clock where a quick match would seat someone who asked for none, if any.
const protocol::RoomSummary* clock_in_the_way(const std::vector<protocol::RoomSummary>& rooms,
                                              const protocol::Join& join);

/// A name for a new table of this player's that no listed one has.
std::string free_table_name(const std::vector<protocol::RoomSummary>& rooms,
                            std::string_view player);

// party.cpp

/// With a code from the host, the person takes over a player's place.
void visit_party(Console& console, const net::Address& server, const std::string& party,
                 const std::optional<std::string>& code = {});
void visit_finished_parties(Console& console, const Server& server);

/// Opens a party, or goes back to the one that this user left unfinished: on a server that it
/// starts, or on one that is running. With no format, a person chooses one at the start.
void host_party(Console& console, const protocol::OpenParty& rules, const HostSettings& settings,
                std::optional<protocol::Format> format = {});
void host_party_at(Console& console, const protocol::OpenParty& rules, const net::Address& server,
                   std::optional<protocol::Format> format = {});

// scores.cpp
void visit_standings(Console& console, const Server& server);

/// The games of the name that this person has on the server.
void visit_own_games(Console& console, const Server& server);

/// A server's finished games: all, or one player's.
void visit_history(Console& console, const Server& server,
                   const std::optional<std::string>& player);

/// A file's games, to choose from.
void visit_games(Console& console, const std::string& title,
                 std::span<const protocol::GameRecord> games);

}  // namespace ttt::client
