// Getting into a room: saying hello, the limits on a connection, quick match and named rooms.
#include "tests/server/core/hub_fixture.hpp"

namespace ttt::server {
namespace {

using namespace protocol;
using enum Mark;

using Connections = HubTest;

TEST_F(Connections, HelloComesFirstAndOnce) {
  Client& ada = connect();
  EXPECT_EQ(ask(ada, Ping{}), "hello_required");
  EXPECT_EQ(ask(ada, Hello{.protocol = 2}), "unsupported_protocol");
  ada.transcript.clear();
  EXPECT_EQ(ask(ada, Hello{.name = "Ada", .protocol = 1}), "welcome");
  EXPECT_EQ(decode_response(ada.transcript), Response(Welcome{1, "Ada", "the-server"}));
  EXPECT_EQ(ask(ada, Hello{}), "bad_message");
  EXPECT_EQ(ask(ada, Ping{}), "pong");
  EXPECT_EQ(ask(ada, ListGames{}), "history");
}

TEST_F(Connections, ABadLineIsExplainedAndTheNextIsHeard) {
  Client& ada = connect();
  EXPECT_EQ(type(ada, R"({"type":"hello"})"), "welcome");
  EXPECT_EQ(type(ada, "TL"), "bad_json");
  EXPECT_EQ(type(ada, "[]"), "bad_message");
  EXPECT_EQ(type(ada, R"({"type":"dance"})"), "unknown_type");
  EXPECT_EQ(type(ada, R"({"type":"join"})"), "joined state");
}

TEST_F(Connections, HelloMustComeWithinAMinute) {
  Client& polite = arrive();
  Client& rude = connect();
  wait(59'999ms);
  EXPECT_EQ(ask(rude, Ping{}), "hello_required");
  wait(1ms);
  EXPECT_TRUE(rude.news().ends_with("hung-up"));
  wait(24h);
  EXPECT_EQ(polite.news(), "") << "With no heartbeat, silence is allowed.";
}

TEST_F(Connections, ThreeMissedHeartbeatsEndOne) {
  Client& ada = connect();
  ask(ada, Hello{.heartbeat = 5});
  wait(14s);
  EXPECT_EQ(ask(ada, Ping{}), "pong");
  wait(14'999ms);
  EXPECT_EQ(ada.news(), "");
  wait(1ms);
  EXPECT_EQ(ada.news(), "hung-up");
}

TEST_F(Connections, AnHttpRequestIsClosed) {
  for (const char* line : {"GET / HTTP/1.1", "POST /{} HTTP/1.0", "PRI * HTTP/2.0"}) {
    EXPECT_TRUE(type(connect(), line).ends_with("hung-up")) << line;
  }
}

TEST_F(Connections, AHelloThatMentionsHttpIsWelcome) {
  for (const std::string start : {"", " ", "\uFEFF"}) {
    EXPECT_EQ(type(connect(), start + R"({"type":"hello","name":"I like HTTP/2"})"), "welcome");
  }
}

TEST_F(Connections, ALineThatIsTooLongClosesOneButHoldsItsSeat) {
  const auto [ada, lin] = begin();
  carry_out(hub->receive(ada.id, {.text = "{", .too_long = true}, now));
  EXPECT_EQ(ada.news(), "too_long hung-up");
  EXPECT_EQ(enter(Resume{*ada.joined.token}).state.status, Status::playing);
}

TEST_F(Connections, TwoHundredRefusalsInARowAreTheLimit) {
  Client& ada = arrive();
  const auto blunder = [&](int times) {
    for (int i = 0; i < times; ++i) ASSERT_EQ(type(ada, "?"), "bad_json");
  };
  blunder(200);
  EXPECT_EQ(ask(ada, Ping{}), "pong");
  blunder(200);
  EXPECT_EQ(type(ada, "?"), "too_many_errors hung-up");
}

TEST_F(Connections, AFullServerSaysSo) {
  start({.max_connections = 2});
  const Client& first = connect();
  EXPECT_EQ(connect().news(), "");
  EXPECT_EQ(connect().news(), "server_full hung-up");
  disconnect(first);
  EXPECT_EQ(connect().news(), "");
}

TEST_F(Connections, OneAddressMayHave256ButThisMachineAnyNumber) {
  const Client& first = connect("192.0.2.1");
  for (int i = 1; i < 256; ++i) ASSERT_EQ(connect("192.0.2.1").news(), "");
  EXPECT_EQ(connect("192.0.2.1").news(), "server_full hung-up");
  EXPECT_EQ(connect("192.0.2.2").news(), "");
  disconnect(first);
  EXPECT_EQ(connect("192.0.2.1").news(), "");
  for (int i = 0; i < 300; ++i) ASSERT_EQ(connect().news(), "");
}

using Rooms = HubTest;

TEST_F(Rooms, TheFirstToArriveWaitsAsX) {
  const Client& ada = enter(Join{.room = "Café"}, "Ada");
  EXPECT_EQ(ada.joined.mark, X);
  EXPECT_EQ(ada.state.status, Status::waiting);
  EXPECT_FALSE(ada.state.players.o);
  EXPECT_FALSE(ada.state.turn);
  EXPECT_TRUE(ada.state.position->legal().empty());

  const Client& namesake = enter(Join{.room = " CAFÉ "}, "Ada");
  EXPECT_EQ(namesake.joined.mark, O);
  EXPECT_EQ(ada.state.status, Status::playing);
  EXPECT_EQ(ada.state.players.o, Occupant{.name = "Ada"});
  EXPECT_EQ(ask(arrive(), Join{.room = "café"}), "room_full");
}

TEST_F(Rooms, NobodyIsInTwo) {
  const auto [ada, lin] = begin();
  EXPECT_EQ(ask(ada, Join{}), "already_in_room");
  EXPECT_EQ(ask(ada, Watch{"den"}), "already_in_room");
  EXPECT_EQ(ask(ada, Resume{*lin.joined.token}), "already_in_room");
  EXPECT_EQ(ask(enter(Watch{"den"}), Join{}), "already_in_room");
}

TEST_F(Rooms, SettingsLeftOutAreTheRoomsOwnAndStatedOnesMustAgree) {
  enter(Join{.room = "den", .variant = "ultimate", .first = First::alternate, .clock = 30});
  Client& lin = arrive();
  EXPECT_EQ(ask(lin, Join{.room = "den", .variant = "classic"}), "room_mismatch");
  EXPECT_EQ(ask(lin, Join{.room = "den", .first = First::x}), "room_mismatch");
  EXPECT_EQ(ask(lin, Join{.room = "den", .is_private = true}), "room_mismatch");
  EXPECT_EQ(ask(lin, Join{.room = "den", .clock = 31}), "room_mismatch");
  EXPECT_EQ(ask(lin, Join{.room = "den", .clock = 30}), "joined state");
  EXPECT_EQ(lin.state.settings, (Settings{"ultimate", First::alternate, false, 30}));
}

TEST_F(Rooms, QuickMatchTakesTheLongestWaitingPlayerWhoAgrees) {
  enter(Join{.room = "named"});
  const Client& first = enter(Join{.variant = "ultimate"});
  const Client& second = enter(Join{.variant = "classic"});
  const Client& third = enter(Join{.clock = 5});
  EXPECT_EQ(enter(Join{.variant = "classic"}).joined.room, second.joined.room);
  EXPECT_EQ(enter(Join{}).joined.room, first.joined.room);
  EXPECT_EQ(enter(Join{}).joined.room, third.joined.room);
  EXPECT_EQ(enter(Join{}).state.status, Status::waiting);
}

TEST_F(Rooms, AGeneratedNameNeverTakesAChosenOne) {
  // A hub whose source of randomness keeps offering the same digits at first.
  const auto repeat_digits = [this] {
    hub.emplace(Policy{}, "id", [n = 0]() mutable {
      ++n;
      return fmt::format("{:06}-{:09}", n < 10 ? 0 : n, n);
    });
  };
  repeat_digits();
  const std::string offered = enter(Join{}).joined.room;
  repeat_digits();
  enter(Join{.room = offered});
  EXPECT_NE(enter(Join{}).joined.room, offered);
}

TEST_F(Rooms, AWaitingSeatIsNotHeld) {
  const Client& ada = enter(Join{});
  disconnect(ada);
  EXPECT_EQ(ask(arrive(), Resume{*ada.joined.token}), "bad_token");

  Client& lin = enter(Join{});
  EXPECT_EQ(lin.state.status, Status::waiting);
  EXPECT_EQ(ask(lin, Leave{}), "state");
  EXPECT_EQ(lin.state.status, Status::closed);
  EXPECT_FALSE(lin.state.result);
  EXPECT_EQ(hub->lobby().size(), 0);
  EXPECT_TRUE(stored<MatchProgress>().empty());
}

TEST_F(Rooms, APrivateOneIsFoundOnlyByItsName) {
  const Client& ada = enter(Join{.is_private = true});
  EXPECT_TRUE(ada.state.settings.is_private);
  EXPECT_GE(ada.joined.room.size(), 16);
  EXPECT_EQ(enter(Join{.is_private = true}).state.status, Status::waiting);

  Client& stranger = enter(Join{});
  EXPECT_EQ(stranger.state.status, Status::waiting);
  EXPECT_EQ(ask(stranger, ListRooms{}), "rooms");
  ASSERT_EQ(stranger.rooms.rooms.size(), 1);
  EXPECT_EQ(stranger.rooms.rooms[0].room, stranger.joined.room);

  ask(enter(Join{.room = ada.joined.room}), Resign{});
  EXPECT_EQ(ada.state.status, Status::over);
  EXPECT_TRUE(stored<GameRecord>().empty());
}

TEST_F(Rooms, TheListSaysWhoIsWaitingAndPlaying) {
  begin();
  enter(Join{.room = "attic", .variant = "ultimate"}, "Kim");
  ask(begin({.room = "closed"}).x, Leave{});
  Client& sam = arrive();
  ask(sam, ListRooms{});
  EXPECT_EQ(sam.rooms, (RoomList{{{"attic", "ultimate", Status::waiting, {.x = "Kim"}},
                                  {"den", "classic", Status::playing, {.x = "Ada", .o = "Lin"}}}}));
}

TEST_F(Rooms, TheListHasAHundredOnAPage) {
  for (int i = 0; i < 101; ++i) enter(Join{.room = fmt::format("Room {:03}", i)});
  enter(Join{.room = "secret", .is_private = true});
  Client& sam = arrive();
  ask(sam, ListRooms{});
  ASSERT_EQ(sam.rooms.rooms.size(), 100);
  EXPECT_TRUE(sam.rooms.more);

  ask(sam, ListRooms{.after = sam.rooms.rooms.back().room});
  ASSERT_EQ(sam.rooms.rooms.size(), 1);
  EXPECT_EQ(sam.rooms.rooms[0].room, "Room 100");
  EXPECT_FALSE(sam.rooms.more);

  ask(sam, ListRooms{.after = "Room 000"});
  EXPECT_EQ(sam.rooms.rooms.size(), 100);
  EXPECT_FALSE(sam.rooms.more) << "Only a private room follows.";
}

}  // namespace
}  // namespace ttt::server
