#include "client/net/queries.hpp"

#include <algorithm>

#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

using protocol::ListRooms;
using protocol::ListStandings;
using protocol::RoomList;
using protocol::Standings;

// Each adds a page to the list, and gives the query for the next page if there is one.

std::optional<ListRooms> add_page(RoomList& all, const RoomList& page, const ListRooms& /*query*/) {
  all.rooms.insert(all.rooms.end(), page.rooms.begin(), page.rooms.end());
  all.parties = page.parties;
  if (page.more && !page.rooms.empty()) return ListRooms{.after = page.rooms.back().room};
  std::ranges::sort(all.rooms, reads_before, &protocol::RoomSummary::room);
  return std::nullopt;
}

std::optional<ListStandings> add_page(Standings& all, const Standings& page,
                                      const ListStandings& query) {
  all.players.insert(all.players.end(), page.players.begin(), page.players.end());
  if (!page.more || page.players.empty()) return std::nullopt;
  return ListStandings{.variant = query.variant, .skip = std::ssize(all.players)};
}

/// A list that is being read, from a server that may never stop saying "more". A hundred thousand
/// rooms or names fit in its limits.
template <typename List>
struct Download {
  Connection& connection;
  Connection::OnReply on_reply;
  List all;
  int pages_left = 1000;
  std::size_t max_bytes = connection.bytes_received() + (std::size_t{16} << 20U);
  Time deadline = Clock::now() + std::chrono::minutes(1);

  bool allows_another_page() {
    return --pages_left > 0 && connection.bytes_received() <= max_bytes && Clock::now() <= deadline;
  }
};

template <typename List, typename Query>
void ask_for_page(const std::shared_ptr<Download<List>>& list, const Query& query) {
  list->connection.template send<List>(query, [list, query](const protocol::Response& reply) {
    const auto* page = std::get_if<List>(&reply);
    const std::optional<Query> next = page ? add_page(list->all, *page, query) : std::nullopt;
    if (!next) {
      list->on_reply(page ? std::move(list->all) : reply);
    } else if (next != query && list->allows_another_page()) {
      ask_for_page(list, *next);
    } else {
      list->on_reply(list->connection.broken("sends a list that does not end"));
    }
  });
}

template <typename List>
std::shared_ptr<Download<List>> download(Connection& connection, Connection::OnReply on_reply) {
  return std::make_shared<Download<List>>(Download<List>{connection, std::move(on_reply)});
}

}  // namespace

const protocol::Welcome& await_welcome(Connection& connection) {
  connection.open();
  connection.loop().wait_until([&] { return connection.is_online() || connection.is_closed(); });
  if (connection.is_closed()) throw RefusalError(Refusal(code::offline, connection.trouble()));
  return connection.welcome();
}

void send_for_all_pages(Connection& connection, const protocol::Request& request,
                        Connection::OnReply on_reply) {
  if (const auto* rooms = std::get_if<ListRooms>(&request)) {
    ask_for_page(download<RoomList>(connection, std::move(on_reply)), *rooms);
  } else {
    ask_for_page(download<Standings>(connection, std::move(on_reply)),
                 std::get<ListStandings>(request));
  }
}

}  // namespace ttt::client
