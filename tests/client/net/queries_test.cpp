// Reaching a server and asking it questions, when it is slow or broken.
#include "client/net/queries.hpp"

#include <gmock/gmock.h>

#include "client/net/dial.hpp"
#include "client/net/task.hpp"
#include "tests/client/net/mock_server.hpp"

namespace ttt::client {
namespace {

using testing::HasSubstr;

class Query : public testing::Test {
 protected:
  template <typename Result>
  Result answer_to(const Pending<Result>& pending) {
    if (!server.serve_until(loop, [&] { return pending.is_ready(); })) {
      throw std::logic_error("Hung.");
    }
    return pending.get();
  }

  template <typename Result>
  std::string failure_of(const Pending<Result>& pending) try {
    answer_to(pending);
    return "none";
  } catch (const std::runtime_error& error) {
    return error.what();
  }

  static protocol::RoomList page_of(const std::string& room, bool more) {
    return {.rooms = {{.room = room, .players = {.x = "Lin"}}}, .more = more};
  }

  Loop loop;
  test::MockServer server;
};

TEST_F(Query, ReadsEveryPage) {
  server.on_request = [&](const protocol::Request& request) {
    const bool is_first = !std::get<protocol::ListRooms>(request).after;
    server.say(page_of(is_first ? "attic" : "den", is_first));
  };
  EXPECT_EQ(answer_to(fetch_rooms(loop, server.address())).size(), 2U);
  EXPECT_EQ(server.heard<protocol::ListRooms>().back().after, "attic");
}

TEST_F(Query, AListThatNeverMovesOnIsGivenUp) {
  server.on_request = [&](const auto& /*request*/) { server.say(page_of("den", true)); };
  EXPECT_THAT(failure_of(fetch_rooms(loop, server.address())), HasSubstr("does not end"));
  EXPECT_EQ(server.heard<protocol::ListRooms>().size(), 2U);
}

TEST_F(Query, AListThatAlwaysHasMoreIsGivenUp) {
  server.on_request = [&](const auto& /*request*/) {
    server.say(
        protocol::Standings{.variant = "classic", .players = {{.name = "Lin"}}, .more = true});
  };
  EXPECT_THAT(failure_of(fetch_standings(loop, server.address(), "classic")),
              HasSubstr("does not end"));
  EXPECT_EQ(server.heard<protocol::ListStandings>().size(), 1000U);
}

TEST_F(Query, AServerOfReleaseOneIsCalledTooOld) {
  server.on_request = [&](const auto& /*request*/) {
    server.say(Refusal(code::unknown_type, "?"));
  };
  EXPECT_THAT(failure_of(fetch_rivalry(loop, server.address(), "Ada", "Lin")),
              HasSubstr("too old"));
}

TEST_F(Query, ALineWithoutEndIsGivenUp) {
  server.on_request = [&](const auto& /*request*/) { server.say_bytes(std::string(300'000, 'x')); };
  EXPECT_THAT(failure_of(fetch_games(loop, server.address(), {})), HasSubstr("too long"));
}

TEST_F(Query, CanBeDroppedAtAnyPoint) {
  fetch_rooms(loop, server.address());
  {
    const auto pending = fetch_rooms(loop, server.address());
    ASSERT_TRUE(
        server.serve_until(loop, [&] { return !server.heard<protocol::ListRooms>().empty(); }));
  }
  EXPECT_EQ(server.connections, 1);
}

asio::awaitable<std::uint16_t> port_reached(std::vector<asio::ip::tcp::endpoint> endpoints) {
  const net::Address server{.host = "pc"};
  const auto socket = co_await connect_to_first(endpoints, server, std::chrono::seconds(10));
  co_return socket.remote_endpoint().port();
}

TEST_F(Query, ASilentFirstAddressDoesNotHideTheNext) {
  // The system drops attempts to connect to a port whose queue is full.
  const test::Port silent;
  ::listen(silent.descriptor(), 0);
  const Descriptor filler = test::connect_to(silent.number());
  const auto here = asio::ip::address_v4::loopback();
  EXPECT_EQ(
      answer_to(start(loop, port_reached({{here, silent.number()}, {here, server.port.number()}}))),
      server.port.number());
}

}  // namespace
}  // namespace ttt::client
