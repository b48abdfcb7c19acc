#include "client/net/queries.hpp"

#include <fmt/format.h>

#include <functional>

#include "client/net/lists.hpp"
#include "client/net/task.hpp"

namespace ttt::client {
namespace {

template <typename Result>
using Inquiry = std::function<asio::awaitable<Result>(Connection&)>;

/// Makes the inquiry on a connection of its own.
template <typename Result>
asio::awaitable<Result> inquire(net::Address server, Inquiry<Result> inquiry) {
  Connection connection(server);
  const std::string name = "Guest";
  co_await connection.connect();
  co_await connection.greet(name);
  try {
    co_return co_await inquiry(connection);
  } catch (const RefusalError& refusal) {
    if (refusal.code != code::unknown_type) throw;
    throw std::runtime_error(fmt::format(
        "The server at {} is too old to answer that; it needs a newer ttt.", server.with_port()));
  }
}

template <typename Answer>
Pending<Answer> fetch_page(Loop& loop, const net::Address& server, const protocol::Request& query) {
  return start(loop, inquire<Answer>(server, [query](Connection& connection) {
                 return connection.ask<Answer>(query);
               }));
}

}  // namespace

Pending<std::vector<protocol::RoomSummary>> fetch_rooms(Loop& loop, const net::Address& server) {
  return start(loop, inquire<std::vector<protocol::RoomSummary>>(server, read_rooms));
}

Pending<std::vector<protocol::Standing>> fetch_standings(Loop& loop, const net::Address& server,
                                                         const std::string& variant) {
  return start(loop,
               inquire<std::vector<protocol::Standing>>(server, [variant](Connection& connection) {
                 return read_standings(connection, variant);
               }));
}

Pending<protocol::GameList> fetch_games(Loop& loop, const net::Address& server,
                                        const protocol::ListGames& query) {
  return fetch_page<protocol::GameList>(loop, server, query);
}

Pending<protocol::Rivalry> fetch_rivalry(Loop& loop, const net::Address& server,
                                         const std::string& name, const std::string& against) {
  return fetch_page<protocol::Rivalry>(loop, server,
                                       protocol::AskRivalry{.name = name, .against = against});
}

}  // namespace ttt::client
