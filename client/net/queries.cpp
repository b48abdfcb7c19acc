#include "client/net/queries.hpp"

#include <stdexcept>

#include "client/net/link.hpp"

namespace ttt::client {
namespace {

/// Sends the request, and then the one that `on_answer` gives for each answer, while it gives one.
template <typename Answer>
void converse(const net::Address& server, const protocol::Request& first,
              const std::function<std::optional<protocol::Request>(const Answer&)>& on_answer) {
  asio::io_context io;
  std::shared_ptr<Link> link;
  std::optional<std::string> failure;
  const auto on_response = [&](const protocol::Response& response) {
    std::optional<protocol::Request> next;
    if (std::holds_alternative<protocol::Welcome>(response)) next = first;
    if (const auto* refusal = std::get_if<Refusal>(&response)) failure = refusal->text;
    if (const auto* answer = std::get_if<Answer>(&response)) next = on_answer(*answer);
    if (next) {
      link->send(*next);
    } else {
      link->close();
    }
  };
  link = std::make_shared<Link>(
      io, server,
      Link::Handlers{.on_response = on_response,
                     .on_lost = [&](const std::string& why) { failure = why; }});
  link->open("Guest");
  io.run();
  if (failure) throw std::runtime_error(*failure);
}

}  // namespace

std::vector<protocol::RoomSummary> fetch_rooms(const net::Address& server) {
  std::vector<protocol::RoomSummary> rooms;
  converse<protocol::RoomList>(server, protocol::ListRooms{}, [&](const protocol::RoomList& page) {
    rooms.insert(rooms.end(), page.rooms.begin(), page.rooms.end());
    const bool more = page.more && !page.rooms.empty();
    return more ? std::optional(protocol::ListRooms{.after = rooms.back().room}) : std::nullopt;
  });
  return rooms;
}

protocol::GameList fetch_games(const net::Address& server, const protocol::ListGames& query) {
  protocol::GameList games;
  converse<protocol::GameList>(server, query, [&](const protocol::GameList& page) {
    games = page;
    return std::nullopt;
  });
  return games;
}

}  // namespace ttt::client
