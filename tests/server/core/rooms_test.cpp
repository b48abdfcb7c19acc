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
  EXPECT_EQ(decode_response(ada.transcript), Response(Welcome{1, "Ada", "the-server", 120}));
  EXPECT_EQ(ask(ada, Hello{}), "bad_message");
  EXPECT_EQ(ask(ada, Ping{}), "pong");
  EXPECT_EQ(ask(ada, ListGames{}), "from-the-store");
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

TEST_F(Connections, TwoHundredRefusalsInARowAreTheLimit) {
  Client& ada = arrive();
  const auto blunder_200_times = [&] {
    for (int i = 0; i < 100; ++i) {
      carry_out(hub->reject(ada.id, {code::bad_json, "That is not JSON."}, now));
      ASSERT_EQ(ask(ada, Resign{}), "bad_json not_in_room");
    }
  };
  blunder_200_times();
  EXPECT_EQ(ask(ada, Ping{}), "pong");
  blunder_200_times();
  EXPECT_EQ(ask(ada, Resign{}), "too_many_errors hung-up");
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

TEST_F(Rooms, QuickMatchAgreesWithARoomOnEverySettingThatIsStated) {
  std::vector<Join> joins;
  for (const auto& variant : {std::optional<std::string>(), {"classic"}, {"ultimate"}}) {
    for (const auto first : {std::optional<First>(), {First::x}, {First::alternate}}) {
      for (const auto clock : {std::optional<int>(), {5}, {6}}) {
        joins.push_back({.variant = variant, .first = first, .clock = clock});
      }
    }
  }
  for (const Join& waiting : joins) {
    for (const Join& coming : joins) {
      start({});
      const bool suits = !enter(waiting).state.settings.conflict_with(coming);
      ASSERT_EQ(enter(coming).joined.mark, suits ? O : X)
          << encode_request(waiting) << encode_request(coming);
    }
  }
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

TEST_F(Rooms, AWaitingSeatIsNotKept) {
  const Client& ada = enter(Join{});
  disconnect(ada);
  EXPECT_EQ(ask(arrive(), Resume{*ada.joined.token}), "bad_token");

  Client& lin = enter(Join{});
  EXPECT_EQ(lin.state.status, Status::waiting);
  EXPECT_EQ(ask(lin, Leave{}), "state");
  EXPECT_EQ(lin.state.status, Status::closed);
  EXPECT_FALSE(lin.state.result);
  EXPECT_EQ(hub->room_count(), 0);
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
  EXPECT_EQ(sam.rooms,
            (RoomList{{{"attic", {"ultimate"}, Status::waiting, {.x = "Kim"}},
                       {"den", {"classic"}, Status::playing, {.x = "Ada", .o = "Lin"}}}}));
}

TEST_F(Rooms, TheCensusLeavesOutOneSeatsRoom) {
  const Pair hosts = begin();
  begin({});
  abandon(begin({}));
  ask(begin({}).x, Leave{});
  enter(Join{});
  const auto others = hub->census(*hosts.x.joined.token);
  EXPECT_EQ(std::tuple(others.playing, others.waiting, others.paused), std::tuple(1, 1, 1));
  EXPECT_EQ(hub->census().playing, 2);
}

TEST_F(Rooms, TheListGivesEachRoomsRules) {
  Client& ada = enter(Join{.first = First::alternate, .clock = 5});
  ask(ada, ListRooms{});
  EXPECT_EQ(ada.rooms.rooms.at(0).settings.first, First::alternate);
  EXPECT_EQ(ada.rooms.rooms.at(0).settings.clock, 5);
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
