// Reaching a server and asking it questions, when it is slow or broken.
#include "client/net/queries.hpp"

#include <gmock/gmock.h>

#include "client/net/connection.hpp"
#include "tests/client/net/mock_server.hpp"

namespace ttt::client {
namespace {

using testing::HasSubstr;

class Query : public testing::Test {
 protected:
  Queries::Reply reply_to(const protocol::Request& question) {
    const auto look = [&] { return queries.latest(question, std::chrono::hours(1)); };
    if (!server.serve_until(loop, [&] { return !look().is_loading(); })) {
      throw std::logic_error("Hung.");
    }
    return look();
  }

  std::string failure_of(const protocol::Request& question) { return reply_to(question).failure; }

  void answer_every_question() {
    server.on_request = [&](const protocol::Request& request) {
      if (std::holds_alternative<protocol::ListRooms>(request)) server.say(page_of("den", false));
      if (std::holds_alternative<protocol::ListGames>(request)) server.say(protocol::GameList{});
    };
  }

  static protocol::RoomList page_of(const std::string& room, bool more) {
    return {.rooms = {{.room = room, .players = {.x = "Lin"}}}, .more = more};
  }

  Loop loop;
  test::MockServer server;
  Queries queries{loop, server.address()};
};

TEST_F(Query, ReadsEveryPage) {
  server.on_request = [&](const protocol::Request& request) {
    const bool is_first = !std::get<protocol::ListRooms>(request).after;
    server.say(page_of(is_first ? "attic" : "den", is_first));
  };
  EXPECT_EQ(reply_to(protocol::ListRooms{}).as<protocol::RoomList>()->rooms.size(), 2U);
  EXPECT_EQ(server.heard<protocol::ListRooms>().back().after, "attic");
}

TEST_F(Query, AListThatNeverMovesOnIsGivenUp) {
  server.on_request = [&](const auto& /*request*/) { server.say(page_of("den", true)); };
  EXPECT_THAT(failure_of(protocol::ListRooms{}), HasSubstr("does not end"));
  EXPECT_EQ(server.heard<protocol::ListRooms>().size(), 2U);
}

TEST_F(Query, AListThatAlwaysHasMoreIsGivenUp) {
  server.on_request = [&](const auto& /*request*/) {
    server.say(
        protocol::Standings{.variant = "classic", .players = {{.name = "Lin"}}, .more = true});
  };
  EXPECT_THAT(failure_of(protocol::ListStandings{}), HasSubstr("does not end"));
  EXPECT_EQ(server.heard<protocol::ListStandings>().size(), 1000U);
}

TEST_F(Query, AServerOfReleaseOneIsCalledTooOld) {
  server.on_request = [&](const auto& /*request*/) {
    server.say(Refusal(code::unknown_type, "?"));
  };
  EXPECT_THAT(failure_of(protocol::AskRivalry{"Ada", "Lin"}), HasSubstr("too old"));
}

TEST_F(Query, ALineWithoutEndIsGivenUp) {
  server.on_request = [&](const auto& /*request*/) { server.say_bytes(std::string(300'000, 'x')); };
  EXPECT_THAT(failure_of(protocol::ListGames{}), HasSubstr("too long"));
}

TEST_F(Query, QuestionsShareOneConnectionAndAreRepeatedWhenDue) {
  answer_every_question();
  EXPECT_TRUE(reply_to(protocol::ListGames{}).answer);
  EXPECT_TRUE(server.serve_until(loop, [&] {
    queries.latest(protocol::ListGames{}, std::chrono::hours(1));
    queries.latest(protocol::ListRooms{}, std::chrono::seconds(0));
    return server.heard<protocol::ListRooms>().size() == 3;
  }));
  EXPECT_EQ(server.heard<protocol::ListGames>().size(), 1U);
  EXPECT_EQ(server.connections, 1);
}

TEST_F(Query, AKeptConnectionThatWasClosedIsNoFailure) {
  answer_every_question();
  EXPECT_TRUE(reply_to(protocol::ListGames{}).answer);
  server.hang_up();
  server.serve();
  EXPECT_EQ(failure_of(protocol::ListRooms{}), "");
  EXPECT_EQ(server.connections, 2);
}

TEST_F(Query, TheTimeBetweenQuestionsDoesNotCountAsTheServersSilence) {
  answer_every_question();
  EXPECT_TRUE(reply_to(protocol::ListGames{}).answer);
  loop.sleep_until(Clock::now() + std::chrono::milliseconds(12'100));
  EXPECT_TRUE(reply_to(protocol::ListRooms{}).answer);
  EXPECT_EQ(server.connections, 1);
}

TEST_F(Query, ForgettingOneAnswerKeepsTheOthersAndTheConnection) {
  answer_every_question();
  reply_to(protocol::ListGames{});
  reply_to(protocol::ListRooms{});
  queries.forget(protocol::ListGames{});
  reply_to(protocol::ListGames{});
  reply_to(protocol::ListRooms{});
  EXPECT_EQ(server.heard<protocol::ListGames>().size(), 2U);
  EXPECT_EQ(server.heard<protocol::ListRooms>().size(), 1U);
  EXPECT_EQ(server.connections, 1);
}

TEST_F(Query, CanBeDroppedAtAnyPoint) {
  Queries(loop, server.address()).latest(protocol::ListRooms{}, std::chrono::seconds(1));
  queries.latest(protocol::ListRooms{}, std::chrono::seconds(1));
  ASSERT_TRUE(
      server.serve_until(loop, [&] { return !server.heard<protocol::ListRooms>().empty(); }));
  queries.forget(protocol::ListRooms{});
  EXPECT_EQ(server.connections, 1);

  // The answer to the dropped question must not be taken for the next one's.
  server.say(page_of("attic", false));
  answer_every_question();
  EXPECT_EQ(reply_to(protocol::ListRooms{}).as<protocol::RoomList>()->rooms.front().room, "den");
}

asio::awaitable<void> reach(std::vector<asio::ip::tcp::endpoint> endpoints, std::uint16_t& port) {
  const net::Address server{.host = "pc"};
  const auto socket = co_await connect_to_first(endpoints, server, std::chrono::seconds(10));
  port = socket.remote_endpoint().port();
}

TEST_F(Query, ASilentFirstAddressDoesNotHideTheNext) {
  // The system drops attempts to connect to a port whose queue is full.
  const test::Port silent;
  ::listen(silent.descriptor(), 0);
  const Descriptor filler = test::connect_to(silent.number());
  const auto here = asio::ip::address_v4::loopback();
  std::uint16_t reached = 0;
  Task(loop, reach({{here, silent.number()}, {here, server.port.number()}}, reached)).join();
  EXPECT_EQ(reached, server.port.number());
}

}  // namespace
}  // namespace ttt::client
