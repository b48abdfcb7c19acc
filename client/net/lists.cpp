#include "client/net/lists.hpp"

namespace ttt::client {

/// What one list may take. A hundred thousand rooms or names fit.
// NOLINTNEXTLINE(misc-use-internal-linkage): g++ warns of an internal type in a public coroutine.
class ListAllowance {
 public:
  explicit ListAllowance(const Connection& connection)
      : connection_(connection), bytes_before_(connection.bytes_received()) {}

  /// Throws BrokenServer if there is no room for another page.
  void turn_page() {
    constexpr int max_pages = 1000;
    constexpr std::size_t max_bytes = std::size_t{16} << 20U;
    if (++pages_ == max_pages || connection_.bytes_received() - bytes_before_ > max_bytes ||
        Clock::now() > deadline_) {
      throw connection_.broken("sends a list that does not end");
    }
  }

 private:
  const Connection& connection_;
  std::size_t bytes_before_;
  int pages_ = 0;
  Clock::time_point deadline_ = Clock::now() + std::chrono::minutes(1);
};

asio::awaitable<std::vector<protocol::RoomSummary>> read_rooms(Connection& connection) {
  std::vector<protocol::RoomSummary> rooms;
  protocol::ListRooms query;
  for (ListAllowance allowance(connection);; allowance.turn_page()) {
    auto answer = connection.ask<protocol::RoomList>(query);
    const protocol::RoomList page = co_await std::move(answer);
    rooms.insert(rooms.end(), page.rooms.begin(), page.rooms.end());
    if (!page.more || page.rooms.empty()) co_return rooms;
    if (query.after == rooms.back().room) throw connection.broken("sends a list that does not end");
    query.after = rooms.back().room;
  }
}

asio::awaitable<std::vector<protocol::Standing>> read_standings(Connection& connection,
                                                                std::string variant) {
  std::vector<protocol::Standing> players;
  for (ListAllowance allowance(connection);; allowance.turn_page()) {
    auto answer = connection.ask<protocol::Standings>(
        protocol::ListStandings{.variant = variant, .skip = std::ssize(players)});
    const protocol::Standings page = co_await std::move(answer);
    players.insert(players.end(), page.players.begin(), page.players.end());
    if (!page.more || page.players.empty()) co_return players;
  }
}

}  // namespace ttt::client
