// The switchboard with the real transports, hub and store, over streams in memory.
#include "server/net/switchboard.hpp"

#include <SQLiteCpp/Database.h>
#include <gmock/gmock.h>

#include <list>

#include "common/protocol/codec.hpp"
#include "server/net/server.hpp"
#include "tests/server/quiet_log.hpp"
#include "tests/support/temp_folder.hpp"

namespace ttt::server {
namespace {

using namespace std::chrono_literals;
using namespace protocol;
using testing::HasSubstr;
using testing::StartsWith;

/// A client's end of a connection, which is the server's Stream as well.
class Wire final : public Stream {
 public:
  void type(std::string_view bytes) {
    input_ += bytes;
    wake();
  }
  void ask(const Request& request, int times = 1) {
    for (int i = 0; i < times; ++i) type(encode_request(request));
  }
  void stop_sending() {
    input_has_ended_ = true;
    wake();
  }

  /// What has come since the last call: "joined state", or an error's code, or "hung-up".
  std::string news() {
    std::vector<std::string> words;
    LineFramer lines(output.size());
    lines.feed(std::exchange(output, {}));
    while (const auto line = lines.next()) {
      std::visit(
          [&]<typename Message>(const Message& message) {
            if constexpr (std::same_as<Message, Refusal>) {
              words.push_back(message.code);
            } else {
              words.emplace_back(Message::type);
            }
          },
          decode_response(line->text).value());
    }
    if (is_closed) words.emplace_back("hung-up");
    std::string text;
    for (const std::string& word : words) text += (text.empty() ? "" : " ") + word;
    return text;
  }

  std::string_view read() override { return chunk_ = std::exchange(input_, {}); }
  bool is_stalled() const override { return is_reset || output.size() >= unsent_bytes_to_pause; }
  bool has_ended() const override { return is_reset || (input_has_ended_ && input_.empty()); }
  void write(std::string_view bytes) override { output += bytes; }
  void set_time_limit(std::optional<std::chrono::seconds> limit) override { time_limit = limit; }
  void close() override { is_closed = true; }

  std::string output;
  std::optional<std::chrono::seconds> time_limit;
  bool is_reset = false;
  bool is_closed = false;

 private:
  std::string input_;
  std::string chunk_;
  bool input_has_ended_ = false;
};

class SwitchboardTest : public testing::Test {
 protected:
  static constexpr std::size_t max_connections = 600;

  Wire& connect(const std::string& address = "127.0.0.1") {
    const auto wire = wires_.emplace_back(std::make_shared<Wire>());
    switchboard_.attach(wire, address);
    return *wire;
  }

  /// A client that has said hello.
  Wire& arrive(const std::string& address = "127.0.0.1") {
    Wire& wire = connect(address);
    EXPECT_EQ(ask(wire, Hello{}), "welcome");
    return wire;
  }

  std::string type(Wire& wire, std::string_view bytes) {
    wire.type(bytes);
    wait(0s);
    return wire.news();
  }

  std::string ask(Wire& wire, const Request& request) {
    return type(wire, encode_request(request));
  }

  /// Two players at the start of a match.
  std::pair<Wire&, Wire&> begin(const std::string& address = "127.0.0.1", const Join& join = {}) {
    Wire& x = arrive(address);
    Wire& o = arrive(address);
    EXPECT_EQ(ask(x, join), "joined state");
    EXPECT_EQ(ask(o, join), "joined state");
    EXPECT_EQ(x.news(), "state");
    return {x, o};
  }

  /// Answers a hint or a review, as a searcher's thread would.
  void advise(const Response& response) {
    const Job job = server_.hub.take_job().value();
    const auto* hint = std::get_if<HintJob>(&job);
    switchboard_.submit(Advice{hint ? hint->asker : std::get<ReviewJob>(job).asker, response});
    wait(0s);
  }

  std::string obey(const std::string& command) { return server_.obey(command); }

  /// With no turn, as while the server waits for the disk.
  void let_pass(Time::duration time) { now_ += time; }

  bool waits_for_store() const { return switchboard_.waits_for_store(); }
  void take_turn() { switchboard_.take_turn(now_); }

  /// Takes only the turns that the switchboard asks for, as the real server does.
  void wait(Time::duration time) {
    const Time end = now_ + time;
    while (switchboard_.next_turn().value_or(Time::max()) <= end) {
      now_ = std::max(now_, *switchboard_.next_turn());
      take_turn();
    }
    now_ = end;
  }

  /// The server's database, as another program would open it.
  SQLite::Database open_database() const { return {folder_ / "server.db", SQLite::OPEN_READWRITE}; }

 private:
  QuietLog quiet_;
  test::TempFolder folder_;
  web::Site site_{{}};
  Server server_{folder_ / "server.db", {}, site_, max_connections};
  Switchboard& switchboard_ = server_.switchboard;
  std::list<std::shared_ptr<Wire>> wires_;
  Time now_;
};

TEST_F(SwitchboardTest, AClockStartsWhenItsStateIsSentHoweverLongTheCommitTook) {
  const auto [ada, lin] = begin("127.0.0.1", {.clock = 1});
  ask(ada, Play{.move = "CC"});
  lin.ask(Play{.move = "TL"});
  take_turn();
  let_pass(700ms);
  ada.news();
  wait(999ms);
  EXPECT_EQ(ada.news(), "");
  wait(1ms);
  EXPECT_THAT(ada.output, HasSubstr("timeout"));
}

TEST_F(SwitchboardTest, AMoveThatCameDuringAnothersCommitIsInTime) {
  const auto [ada, lin] = begin("127.0.0.1", {.clock = 1});
  ask(ada, Play{.move = "CC"});
  ask(lin, Play{.move = "TL"});
  wait(995ms);
  ada.ask(Play{.move = "BR"});
  let_pass(10ms);
  take_turn();
  EXPECT_THAT(lin.output, HasSubstr(R"("ply":3,"status":"playing")"));
}

TEST_F(SwitchboardTest, ABadLineIsExplainedAndTheNextIsHeard) {
  Wire& ada = connect();
  EXPECT_EQ(type(ada, "MOVE TL\n\n \r\n{\"type\":\"hello\"}\r\n"), "bad_json welcome");
  EXPECT_EQ(type(ada, "[]\n"), "bad_message");
  EXPECT_EQ(type(ada, "{\"type\":\"dance\"}\n"), "unknown_type");
  EXPECT_EQ(ask(ada, Join{}), "joined state");
}

TEST_F(SwitchboardTest, AnswersComeInOrderEvenAfterTheLastUnfinishedLine) {
  Wire& ada = arrive();
  for (const Request& request : {Request(ListGames{}), {Ping{}}, {ListRooms{}}, {Join{}}}) {
    ada.ask(request);
  }
  ada.type(R"({"type":"history"})");
  ada.stop_sending();
  wait(0s);
  EXPECT_EQ(ada.news(), "history pong rooms joined state history hung-up");
}

TEST_F(SwitchboardTest, ALineThatIsTooLongEndsTheConnectionButNotTheMatch) {
  const auto [ada, lin] = begin();
  EXPECT_EQ(type(ada, std::string(4098, 'x')), "too_long hung-up");
  EXPECT_THAT(lin.output, HasSubstr("forfeit_ms"));
}

TEST_F(SwitchboardTest, NothingInAnHttpRequestIsObeyed) {
  for (const std::string line : {"POST / HTTP/1.1", "POST /{} HTTP/1.0", "PRI * HTTP/2.0"}) {
    Wire& browser = connect();
    for (const char byte : line + "\r\nHost: localhost\r\n\r\n" + encode_request(Hello{})) {
      if (!browser.is_closed) browser.type({&byte, 1});
      wait(0s);
    }
    EXPECT_THAT(browser.output, StartsWith("HTTP/1.1 4")) << line;
    EXPECT_THAT(browser.output, testing::Not(HasSubstr("welcome"))) << line;
    EXPECT_TRUE(browser.is_closed) << line;
  }
}

TEST_F(SwitchboardTest, AHelloThatMentionsHttpIsWelcome) {
  for (const std::string start : {"", " ", "\uFEFF"}) {
    EXPECT_EQ(type(connect(), start + R"({"type":"hello","name":"I like HTTP/2"})" + '\n'),
              "welcome");
  }
}

TEST_F(SwitchboardTest, WhatMayBeTheStartOfHttpHasATimeLimitAndALineHasNone) {
  Wire& ada = connect();
  EXPECT_EQ(type(ada, "GE"), "");
  EXPECT_EQ(ada.time_limit, 10s);
  EXPECT_EQ(type(ada, "ORGE\n"), "bad_json");
  EXPECT_FALSE(ada.time_limit);
}

TEST_F(SwitchboardTest, AClientThatNeverSpeaksIsToldWhyItIsDropped) {
  Wire& mute = connect();
  wait(60s);
  EXPECT_EQ(mute.news(), "hello_required hung-up");
}

TEST_F(SwitchboardTest, AFullServerSaysSo) {
  Wire& first = arrive();
  for (std::size_t i = 1; i < max_connections; ++i) arrive();
  EXPECT_EQ(ask(connect(), Hello{}), "server_full hung-up");
  Wire& silent = connect();
  wait(1s);
  EXPECT_EQ(silent.news(), "server_full hung-up");
  first.stop_sending();
  arrive();
}

TEST_F(SwitchboardTest, OneAddressMayHave256Connections) {
  Wire& first = arrive("192.0.2.1");
  for (int i = 1; i < 256; ++i) arrive("192.0.2.1");
  EXPECT_EQ(ask(connect("192.0.2.1"), Hello{}), "server_full hung-up");
  arrive("192.0.2.2");
  first.stop_sending();
  arrive("192.0.2.1");
}

TEST_F(SwitchboardTest, TheRequestsOfAClientThatDoesNotReadWaitUntilItDoes) {
  const auto [deaf, lin] = begin();
  deaf.ask(Ping{}, 5000);  // Their answers come to more than 64 KiB.
  deaf.ask(Play{.move = "CC"});
  wait(0s);
  EXPECT_LT(deaf.output.size(), 2 * unsent_bytes_to_pause);
  EXPECT_EQ(lin.news(), "");

  deaf.output.clear();
  deaf.wake();
  wait(0s);
  EXPECT_EQ(lin.news(), "state");
}

TEST_F(SwitchboardTest, HistoryHasAGameThatHasJustEnded) {
  const auto [ada, lin] = begin();
  ada.ask(Resign{});
  ada.ask(ListGames{});
  wait(0s);
  EXPECT_THAT(ada.output, HasSubstr(R"("id":1)"));
}

TEST_F(SwitchboardTest, AHistoryThatCannotBeReadDoesNotStopPlay) {
  const auto [ada, lin] = begin();
  open_database().exec("DROP TABLE games");
  EXPECT_EQ(ask(ada, ListGames{}), "history_unavailable");
  EXPECT_EQ(ask(ada, Play{.move = "CC"}), "state");
}

TEST_F(SwitchboardTest, AFloodHasAFewRequestsAnsweredInEachTurn) {
  Wire& flooder = arrive();
  Wire& ada = arrive();
  flooder.ask(Ping{}, 100);
  ada.ask(Ping{});
  take_turn();
  EXPECT_EQ(std::ranges::count(flooder.output, '\n'), Switchboard::requests_per_turn);
  EXPECT_EQ(ada.news(), "pong");
  wait(0s);
  EXPECT_EQ(std::ranges::count(flooder.output, '\n'), 100);
}

TEST_F(SwitchboardTest, ThoseWhoAskForListsTakeTurnsAtOneList) {
  Wire& ada = arrive();
  Wire& lin = arrive();
  ada.ask(ListGames{}, 100);
  lin.ask(ListRooms{}, 100);
  for (int round = 0; round < 3; ++round) {
    take_turn();
    EXPECT_EQ(ada.news() + lin.news(), "history");
    take_turn();
    EXPECT_EQ(ada.news() + lin.news(), "rooms");
  }
}

TEST_F(SwitchboardTest, TheRequestsOfAClientThatHasResetAreDropped) {
  const auto [ada, lin] = begin();
  ada.ask(Ping{}, 100);
  ada.ask(Resign{});
  take_turn();
  ada.is_reset = true;
  wait(0s);
  EXPECT_TRUE(ada.is_closed);
  EXPECT_THAT(lin.output, HasSubstr("forfeit_ms"));
  EXPECT_THAT(lin.output, testing::Not(HasSubstr("resign")));
}

class Rate : public SwitchboardTest {
 protected:
  /// Two players who begin and resign matches for as long as they are answered at once. Each round
  /// adds a match and a game to the database.
  int rounds_without_waiting(Wire& x, Wire& o) {
    for (int round = 0; round < 150; ++round) {
      for (const Request& request : {Request(Resign{}), {Leave{}}, {Join{}}}) {
        x.news();
        if (ask(x, request).empty()) return round;
      }
      o.news();
      if (ask(o, Join{}).empty()) return round;
    }
    return 150;
  }
};

TEST_F(Rate, ThisMachineHasNone) {
  const auto [x, o] = begin("127.0.0.2");
  EXPECT_EQ(rounds_without_waiting(x, o), 150);
}

TEST_F(Rate, AnAddressAdds200AtOnceAndThenTwentyASecond) {
  const auto [x, o] = begin("192.0.2.1");
  EXPECT_EQ(rounds_without_waiting(x, o), 100);
  Wire& newcomer = connect("192.0.2.1");
  EXPECT_EQ(ask(newcomer, Hello{}), "") << "A new connection is no way round it.";
  arrive("192.0.2.2");
  wait(100ms);
  EXPECT_EQ(newcomer.news(), "welcome");

  const auto games = [this] {
    return open_database().execAndGet("SELECT count(*) FROM games").getInt();
  };
  const int before = games();
  for (int step = 0; step < 200; ++step) {
    x.output.clear();
    o.output.clear();
    for (Wire* player : {&x, &o}) {
      player->ask(Join{});
      player->ask(Resign{});
      player->ask(Again{true});
    }
    wait(10ms);
  }
  EXPECT_NEAR(games() - before, 40, 3);
}

TEST_F(Rate, ReservedRoomsAndMatchesAgainstTheComputerCountToo) {
  Wire& ada = arrive("192.0.2.1");
  for (int round = 0; round < 100; ++round) {
    for (const Join& join :
         {Join{.room = "den", .token = random_token()}, {.computer = engine::Level::random}}) {
      ASSERT_EQ(ask(ada, join), "joined state");
      ASSERT_EQ(ask(ada, Leave{}), "state");
    }
  }
  EXPECT_EQ(ask(ada, Join{.computer = engine::Level::random}), "joined state");
  EXPECT_EQ(ask(ada, Leave{}), "");
  wait(50ms);
  EXPECT_EQ(ada.news(), "state");
}

TEST_F(Rate, AMatchAtTheSameAddressPlaysOn) {
  const auto [ada, lin] = begin("192.0.2.1");
  const auto [x, o] = begin("192.0.2.1");
  ASSERT_LT(rounds_without_waiting(x, o), 150);
  EXPECT_EQ(ask(ada, Play{.move = "CC"}), "state");
}

TEST_F(SwitchboardTest, NothingIsSentWhileAnotherProgramLocksTheDatabase) {
  const auto [ada, lin] = begin();
  SQLite::Database other = open_database();
  other.exec("BEGIN IMMEDIATE");
  ada.ask(Play{.move = "CC"});
  take_turn();
  lin.ask(Play{.move = "TL"});
  take_turn();
  EXPECT_TRUE(waits_for_store());
  EXPECT_EQ(ada.news() + lin.news(), "");

  other.exec("COMMIT");
  wait(0s);
  EXPECT_EQ(ada.news(), "state state");
}

TEST_F(SwitchboardTest, LaterRequestsWaitForAHintButOvertakeAReview) {
  Wire& ada = arrive();
  ask(ada, Join{.computer = engine::Level::best});
  ada.ask(AskReview{.variant = "classic"});
  EXPECT_EQ(ask(ada, Ping{}), "pong");
  ada.ask(AskHint{});
  EXPECT_EQ(ask(ada, Ping{}), "");
  advise(Hint{"CC"});
  EXPECT_EQ(ada.news(), "hint pong");

  ada.stop_sending();
  wait(500ms);
  advise(Review{});
  wait(500ms);
  EXPECT_EQ(ada.news(), "review hung-up");
}

TEST_F(SwitchboardTest, AClientThatHasStoppedSendingGetsItsReviewHoweverLate) {
  Wire& ada = arrive();
  ask(ada, AskReview{.variant = "classic"});
  ada.stop_sending();
  for (int second = 0; second < 5; ++second) wait(1s);
  advise(Review{});
  wait(0s);
  EXPECT_EQ(ada.news(), "review hung-up");
}

class StoredKeys : public SwitchboardTest {
 protected:
  static Rename as(const std::string& name, char device) { return {name, std::string(32, device)}; }

  Wire& arrive_as(const std::string& name, char device) {
    Wire& wire = arrive();
    wire.ask(as(name, device));
    wait(0s);
    given = std::get<Welcome>(decode_response(std::exchange(wire.output, {})).value()).name;
    return wire;
  }

  /// Up to the last move, which is left to the caller.
  void begin_counted_game(Wire& x, Wire& o) {
    ask(x, Join{});
    ask(o, Join{});
    ask(x, Play{"CC"});
    ask(o, Play{"TL"});
  }

  std::string given;
};

TEST_F(StoredKeys, ANameIsKeptFromTheMomentOfItsGameAndNotOnlyFromTheCommit) {
  Wire& sam = arrive_as("Sam", 'a');
  begin_counted_game(sam, arrive_as("Lin", 'b'));
  Wire& other = arrive();
  sam.ask(Resign{});
  sam.stop_sending();
  other.ask(as("Sam", 'c'));
  take_turn();
  EXPECT_THAT(other.output, HasSubstr(R"("name":"Sam 2")"));
}

TEST_F(StoredKeys, WhoeverHasPlayedUnderANumberKeepsItThoughALowerOneIsFree) {
  Wire& first = arrive_as("Sam", 'a');
  Wire& second = arrive_as("Sam", 'b');
  Wire& third = arrive_as("Sam", 'c');
  begin_counted_game(first, third);
  ask(third, Resign{});
  for (Wire* wire : {&second, &third}) wire->stop_sending();
  arrive_as("sam", 'c');
  EXPECT_EQ(given, "sam 3");
  arrive_as("Sam", 'd');
  EXPECT_EQ(given, "Sam 2");
  obey("forget sam");
  arrive_as("Sam", 'e');
  EXPECT_EQ(given, "Sam");
}

TEST_F(StoredKeys, ARevokedNameIsNoDevicesAndAGameInPlayDoesNotWinItBack) {
  Wire& impostor = arrive_as("Sam", 'a');
  begin_counted_game(impostor, arrive_as("Lin", 'b'));
  impostor.news();
  impostor.ask(HandOver{});
  wait(0s);
  const Code earlier = std::get<Code>(decode_response(impostor.output).value());
  obey("revoke SAM");
  ask(impostor, Resign{});
  EXPECT_EQ(ask(arrive_as("Sam", 'a'), Redeem{earlier.code}), "bad_token");
  EXPECT_EQ(given, "Sam 2");
  EXPECT_EQ(open_database().execAndGet("SELECT count(*) FROM standings").getInt(), 0);
}

TEST_F(SwitchboardTest, AForgottenNameLeavesTheBigScreenUnaskedAndEndsItsGame) {
  Wire& screen = arrive();
  screen.ask(OpenParty{});
  wait(0s);
  const auto [party, key] = std::get<PartyOpened>(decode_response(screen.output).value());
  for (const char* name : {"Rude", "Lin"}) {
    Wire& guest = arrive();
    guest.ask(Rename{name});
    ask(guest, Enter{party, random_token()});
  }
  screen.ask(Follow{party});
  ask(screen, Steer{party, key, Action::start});
  wait(1s);
  EXPECT_THAT(std::exchange(screen.output, {}), HasSubstr("Rude"));
  obey("forget rude");
  wait(1s);
  const PartyState told = std::get<PartyState>(decode_response(screen.output).value());
  EXPECT_EQ(told.players, (std::vector<PartyPlayer>{{.name = "Lin", .expected = true}}));
  EXPECT_TRUE(told.boards->empty());
  EXPECT_EQ(open_database().execAndGet("SELECT x_name || o_name FROM games").getString(),
            "GuestLin");
}

TEST_F(SwitchboardTest, ANameIsNotSaidToBeForgottenWhileAGameOfItsWaitsToBeStored) {
  Wire& rude = arrive();
  ask(rude, Rename{"Rude"});
  ask(rude, Join{});
  ask(arrive(), Join{});
  SQLite::Database other = open_database();
  other.exec("BEGIN IMMEDIATE");
  rude.ask(Resign{});
  take_turn();
  EXPECT_THROW(obey("forget Rude"), CommandFailed);
  other.exec("COMMIT");
  EXPECT_THAT(obey("forget Rude"), HasSubstr("games 1"));
  EXPECT_EQ(open_database().execAndGet("SELECT x_name FROM games").getString(), "Guest");
}

TEST_F(SwitchboardTest, ACommandThatMakesNoSenseIsRefusedAndPlayGoesOn) {
  const auto [ada, lin] = begin();
  for (const char* command : {"", "dance", "forget", "forget guest", "prune", "prune -1"}) {
    EXPECT_THROW(obey(command), CommandFailed) << command;
  }
  EXPECT_EQ(ask(ada, Play{.move = "CC"}), "state");
}

TEST_F(SwitchboardTest, StandingsAndRivalriesComeFromTheStoreAfterHello) {
  Wire& sam = connect();
  EXPECT_EQ(ask(sam, ListStandings{}), "hello_required");
  EXPECT_EQ(ask(sam, Hello{}), "welcome");
  EXPECT_EQ(ask(sam, ListStandings{}), "standings");
  EXPECT_EQ(ask(sam, AskRivalry{.name = "Ada", .against = "Lin"}), "rivalry");
  EXPECT_EQ(ask(sam, ListGames{.player = "Ada"}), "history");
}

}  // namespace
}  // namespace ttt::server
