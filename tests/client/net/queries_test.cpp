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
  template <typename Answer>
  Latest<Answer> reply_to(const protocol::Request& question) {
    Poll<Answer> poll(connection, std::chrono::hours(1));
    if (!server.serve_until(loop, [&] { return !poll.latest(question).is_loading(); })) {
      throw std::logic_error("Hung.");
    }
    return poll.latest(question);
  }

  Latest<protocol::RoomList> rooms() { return reply_to<protocol::RoomList>(protocol::ListRooms{}); }
  Latest<protocol::GameList> games() { return reply_to<protocol::GameList>(protocol::ListGames{}); }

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
  Connection connection{loop, server.address()};
};

TEST_F(Query, ReadsEveryPage) {
  server.on_request = [&](const protocol::Request& request) {
    const bool is_first = !std::get<protocol::ListRooms>(request).after;
    server.say(page_of(is_first ? "attic" : "den", is_first));
  };
  EXPECT_EQ(rooms().answer.value().rooms.size(), 2U);
  EXPECT_EQ(server.heard<protocol::ListRooms>().back().after, "attic");
}

TEST_F(Query, AListThatNeverMovesOnIsGivenUp) {
  server.on_request = [&](const auto& /*request*/) { server.say(page_of("den", true)); };
  EXPECT_THAT(rooms().failure, HasSubstr("does not end"));
  EXPECT_EQ(server.heard<protocol::ListRooms>().size(), 2U);
}

TEST_F(Query, AListThatAlwaysHasMoreIsGivenUp) {
  server.on_request = [&](const auto& /*request*/) {
    server.say(
        protocol::Standings{.variant = "classic", .players = {{.name = "Lin"}}, .more = true});
  };
  EXPECT_THAT(reply_to<protocol::Standings>(protocol::ListStandings{}).failure,
              HasSubstr("does not end"));
  EXPECT_EQ(server.heard<protocol::ListStandings>().size(), 1000U);
}

TEST_F(Query, AServerThatDoesNotKnowARequestIsSaidToBeUnable) {
  server.on_request = [&](const auto& /*request*/) {
    server.say(Refusal(code::unknown_type, "?"));
  };
  EXPECT_THAT(games().failure, HasSubstr(server.port.address() + " cannot do that"));
}

TEST_F(Query, ALineWithoutEndIsGivenUp) {
  server.on_request = [&](const auto& /*request*/) { server.say_bytes(std::string(300'000, 'x')); };
  EXPECT_THAT(games().failure, HasSubstr("too long"));
}

TEST_F(Query, AnErrorThatNobodyAskedForIsNotTheAnswer) {
  server.on_request = [&](const auto& /*request*/) {
    Refusal news(code::no_such_party, "The party has gone.");
    news.unasked = true;
    server.say(news);
    server.say(protocol::GameList{});
  };
  EXPECT_EQ(games().failure, "");
}

TEST_F(Query, QuestionsShareOneConnectionAndAreRepeatedWhenDue) {
  answer_every_question();
  Poll<protocol::GameList> seldom(connection, std::chrono::hours(1));
  Poll<protocol::RoomList> often(connection, std::chrono::seconds(0));
  EXPECT_TRUE(server.serve_until(loop, [&] {
    seldom.latest(protocol::ListGames{});
    often.latest(protocol::ListRooms{});
    return server.heard<protocol::ListRooms>().size() == 3;
  }));
  EXPECT_EQ(server.heard<protocol::ListGames>().size(), 1U);
  EXPECT_EQ(server.connections, 1);
}

TEST_F(Query, AConnectionThatWasClosedBetweenQuestionsIsNoFailure) {
  answer_every_question();
  EXPECT_TRUE(games().answer);
  server.hang_up();
  ASSERT_TRUE(server.serve_until(loop, [&] { return !connection.is_online(); }));
  EXPECT_EQ(rooms().failure, "");
  EXPECT_EQ(server.connections, 2);
}

TEST_F(Query, AnIdleConnectionIsKeptByItsHeartbeat) {
  answer_every_question();
  EXPECT_TRUE(games().answer);
  const Time until = Clock::now() + network_timeout + std::chrono::seconds(1);
  ASSERT_TRUE(server.serve_until(loop, [&] { return Clock::now() > until; }));
  EXPECT_GT(server.heard<protocol::Ping>().size(), 1U);
  EXPECT_TRUE(rooms().answer);
  EXPECT_EQ(server.connections, 1);
}

TEST_F(Query, TheAnswerToAQuestionThatWasDroppedIsNotTakenForTheNextOnes) {
  server.on_request = [&](const protocol::Request& request) {
    server.say(protocol::GameList{.games = {},
                                  .more = request == protocol::Request(protocol::ListGames{})});
  };
  Poll<protocol::GameList> poll(connection, std::chrono::hours(1));
  poll.latest(protocol::ListGames{});
  const protocol::ListGames next{.before = 9};
  ASSERT_TRUE(server.serve_until(loop, [&] { return !poll.latest(next).is_loading(); }));
  EXPECT_FALSE(poll.latest(next).answer.value().more);
  EXPECT_EQ(server.heard<protocol::ListGames>().size(), 2U);
}

TEST_F(Query, AConnectionCanBeDroppedAtAnyPoint) {
  answer_every_question();
  EXPECT_TRUE(games().answer);
  bool is_answered = false;
  for (int turns = 0; !is_answered && turns < 10'000; ++turns) {
    Connection dropped(loop, server.address());
    dropped.send<protocol::GameList>(protocol::ListGames{}, [&](const protocol::Response& reply) {
      is_answered = true;
      EXPECT_TRUE(std::holds_alternative<protocol::GameList>(reply));
    });
    server.serve_until(loop, [left = turns]() mutable { return left-- == 0; });
  }
  EXPECT_TRUE(is_answered);
}

asio::awaitable<void> reach(std::vector<asio::ip::tcp::endpoint> endpoints, std::uint16_t& port) {
  const net::Address server{.host = "pc"};
  const auto socket = co_await connect_to_first(endpoints, server);
  port = socket.remote_endpoint().port();
}

TEST_F(Query, ASilentFirstAddressDoesNotHideTheNext) {
  // The system drops attempts to connect to a port whose queue is full.
  const test::Port silent;
  ::listen(silent.descriptor(), 0);
  const Descriptor filler = test::connect_to(silent.number());
  const auto here = asio::ip::address_v4::loopback();
  std::uint16_t reached = 0;
  const Task task(loop, reach({{here, silent.number()}, {here, server.port.number()}}, reached));
  loop.wait_until([&] { return reached != 0; });
  EXPECT_EQ(reached, server.port.number());
}

}  // namespace
}  // namespace ttt::client
