// Playing over plain HTTP, and connections that are kept alive, through the real switchboard.
#include <gmock/gmock.h>

#include "common/protocol/codec.hpp"
#include "server/net/server.hpp"
#include "tests/server/channel.hpp"
#include "tests/server/quiet_log.hpp"
#include "tests/support/temp_folder.hpp"

namespace ttt::server {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class OverHttp : public testing::Test {
 protected:
  static constexpr const char* say_hello = R"({"type":"hello","name":"Ada"})";

  Channel& connect() {
    const auto channel = channels_.emplace_back(std::make_shared<Channel>());
    server_.switchboard.attach(channel, address);
    return *channel;
  }

  /// Gives what comes back at once.
  std::string type(Channel& channel, const std::string& bytes) {
    channel.requests += bytes;
    channel.wake();
    wait(0s);
    return std::exchange(channel.responses, {});
  }

  static std::string http(const std::string& start, const std::string& body = "",
                          const std::string& headers = "") {
    return fmt::format("{} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}\r\n{}\r\n{}", start,
                       body.size(), headers, body);
  }

  std::string ask(const std::string& start, const std::string& body = "") {
    return type(connect(), http(start, body, "Connection: close\r\n"));
  }

  static std::string body_of(const std::string& response) {
    return response.substr(response.find("\r\n\r\n") + 4);
  }

  /// The address of a new polled connection, up to the number.
  std::string open() { return "/poll/" + body_of(ask("POST /poll")) + "?at="; }

  void wait(Time::duration time) {
    const Time end = now_ + time;
    while (server_.switchboard.next_turn().value_or(Time::max()) <= end) {
      now_ = std::max(now_, *server_.switchboard.next_turn());
      server_.switchboard.take_turn(now_);
    }
    now_ = end;
  }

  /// A terminal that waits for an opponent.
  Channel& seat_lin() {
    Channel& lin = connect();
    type(lin, "{\"type\":\"hello\",\"name\":\"Lin\"}\n{\"type\":\"join\"}\n");
    return lin;
  }

  std::string address = "192.0.2.1";

 private:
  QuietLog quiet_;
  test::TempFolder folder_;
  web::Site site_{{}};
  std::vector<std::shared_ptr<Channel>> channels_;
  Server server_{folder_ / "server.db", {}, site_, 20'000};
  Time now_;
};

TEST_F(OverHttp, AGetWaitsForAnOpponentsMove) {
  Channel& lin = seat_lin();
  const std::string ada = open();
  ask("POST " + ada + "0", std::string(say_hello) + "\n{\"type\":\"join\"}\n");
  EXPECT_THAT(body_of(ask("GET " + ada + "0")),
              AllOf(StartsWith(R"({"type":"welcome")"), HasSubstr("\n{\"type\":\"state\"")));
  Channel& waiting = connect();
  EXPECT_EQ(type(waiting, http("GET " + ada + "3")), "");
  type(lin, "{\"type\":\"move\",\"square\":\"CC\"}\n");
  EXPECT_THAT(waiting.responses, HasSubstr(R"("last":"CC")"));
}

TEST_F(OverHttp, ARequestThatIsSentAgainNeitherLosesNorRepeatsALine) {
  const std::string ada = open();
  ask("POST " + ada + "0", say_hello);
  ask("POST " + ada + "0", std::string(say_hello) + "\n{\"type\":\"ping\"}");
  const std::string lines = body_of(ask("GET " + ada + "0"));
  EXPECT_THAT(lines, AllOf(Not(HasSubstr("error")), EndsWith("{\"type\":\"pong\"}\n")));
  EXPECT_EQ(body_of(ask("GET " + ada + "0")), lines);
  EXPECT_EQ(body_of(ask("GET " + ada + "1")), "{\"type\":\"pong\"}\n");
  for (const std::string& start : {"GET " + ada + "0", "GET " + ada + "3", "POST " + ada + "3",
                                   "GET " + ada, "GET " + ada + "1x"}) {
    EXPECT_THAT(ask(start), HasSubstr(" 409 ")) << start;
  }
}

TEST_F(OverHttp, AClientIsAwayOnceItSaysSoOrStopsAsking) {
  for (const bool says_so : {true, false}) {
    const Channel& lin = seat_lin();
    const std::string ada = open();
    ask("POST " + ada + "0", std::string(say_hello) + "\n{\"type\":\"join\"}\n");
    Channel& kept = connect();
    for (int poll = 0; poll < 10; ++poll) {  // Far past the time to say hello.
      EXPECT_EQ(type(kept, http("GET " + ada + "3")), "");
      wait(15s);
      EXPECT_THAT(std::exchange(kept.responses, {}), HasSubstr("Content-Length: 0\r\n"));
    }
    wait(14s);
    EXPECT_THAT(lin.responses, Not(HasSubstr(R"("online":false)")));
    if (says_so) ask("DELETE " + ada);
    wait(says_so ? 0s : 1s);
    EXPECT_THAT(lin.responses, HasSubstr(R"("online":false)"));
    EXPECT_THAT(ask("GET " + ada + "3"), HasSubstr(" 410 "));
  }
}

TEST_F(OverHttp, TheLastWordsOfAClosedConnectionCanStillBeFetched) {
  const std::string ada = open();
  ask("POST " + ada + "0", std::string(5000, 'x'));
  EXPECT_THAT(ask("GET " + ada + "0"), HasSubstr("too_long"));
  EXPECT_THAT(ask("GET " + ada + "1"), HasSubstr(" 410 "));
  EXPECT_THAT(ask("POST " + ada + "1", say_hello), HasSubstr(" 410 "));
}

TEST_F(OverHttp, ItHasTheGuardsOfAWebSocketAndCarriesOnlyLines) {
  EXPECT_THAT(type(connect(), http("POST /poll", "", "Origin: http://evil.example\r\n")),
              HasSubstr(" 403 "));
  EXPECT_THAT(type(connect(), "POST /poll HTTP/1.1\r\nHost: evil.example\r\n\r\n"),
              HasSubstr(" 403 "));
  EXPECT_THAT(ask("GET /poll"), HasSubstr(" 405 "));
  const std::string ada = open();
  EXPECT_THAT(ask("POST " + ada + "0", std::string(40'000, '\n')), HasSubstr(" 413 "));
  ask("POST " + ada + "0", "GET / HTTP/1.0\r\n\r\n");
  EXPECT_THAT(body_of(ask("GET " + ada + "0")), HasSubstr("bad_json"));
}

TEST_F(OverHttp, AClientThatFetchesNothingIsNotReadAndCanSendOnlySoMuch) {
  const std::string ada = open();
  ask("POST " + ada + "0", say_hello);
  std::string pings;
  for (int i = 0; i < 1000; ++i) pings += "{\"type\":\"ping\"}\n";
  int sent = 1;
  while (sent < 20'000 && ask("POST " + ada + std::to_string(sent), pings).find(" 200 ") < 20) {
    sent += 1000;
  }
  EXPECT_LT(sent, 10'000);
  EXPECT_LT(ask("GET " + ada + "0").size(), 70'000);
}

TEST_F(OverHttp, EachCountsAsAConnectionOfItsAddress) {
  for (std::size_t i = 0; i < protocol::max_connections_per_address; ++i) open();
  const std::string late = open();
  wait(1s);
  EXPECT_THAT(ask("GET " + late + "0"), HasSubstr("server_full"));
}

TEST_F(OverHttp, NoConnectionIsLeftIdleWhereManyShareAnAddress) {
  EXPECT_THAT(type(connect(), http("HEAD /")), Not(HasSubstr("Connection: close")));
  for (std::size_t i = 0; i < protocol::max_connections_per_address / 2; ++i) connect();
  EXPECT_THAT(type(connect(), http("HEAD /")), HasSubstr("Connection: close"));
}

}  // namespace
}  // namespace ttt::server
