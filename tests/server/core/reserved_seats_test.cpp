// Seats whose token the client chose, and invitations.
#include "tests/server/core/hub_fixture.hpp"

namespace ttt::server {
namespace {

using namespace protocol;
using enum Mark;

class ReservedSeats : public HubTest {
 protected:
  /// Somebody who took a waiting seat with a token, and whose connection then dropped.
  const Client& wait_and_drop(Join join) {
    join.token = token;
    const Client& ada = enter(join, "Ada");
    disconnect(ada);
    return ada;
  }

  const std::string token = "0123456789abcdef0123456789abcdef";
};

TEST_F(ReservedSeats, AChosenTokenOpensTheSeatAndNoOther) {
  enter(Join{.room = "den"});
  const Client& lin = enter(Join{.room = "den", .token = token});
  EXPECT_EQ(lin.joined.token, token);
  EXPECT_EQ(ask(arrive(), Join{.room = "den", .token = token}), "bad_token");
  EXPECT_EQ(ask(arrive(), Join{.room = "attic", .token = token}), "bad_token");
  EXPECT_EQ(enter(Resume{token}).joined, lin.joined);
}

TEST_F(ReservedSeats, ARoomWithAChosenNameWaitsForTheGrace) {
  const Client& ada = wait_and_drop({.room = "den"});
  wait(119s);
  const Client& back = resume(ada);
  EXPECT_EQ(back.state, ada.state);
  wait(24h);
  disconnect(back);

  const Client& sam = enter(Watch{"den"});
  wait(120s);
  EXPECT_EQ(sam.state.status, Status::closed);
  EXPECT_TRUE(has_lost_seat(ada));
  EXPECT_EQ(stored<DeleteMatch>().size(), 1);
}

TEST_F(ReservedSeats, AnInvitationWaitsForAnHour) {
  const Client& ada = wait_and_drop({.is_private = true});
  wait(59min);
  EXPECT_EQ(hub->room_count(), 1);
  wait(1min);
  EXPECT_EQ(ask(arrive(), Join{.room = ada.joined.room}), "no_such_room");
}

TEST_F(ReservedSeats, NothingRunsForWhoeverJoinsMeanwhileUntilTheMakerIsBack) {
  const Client& ada = wait_and_drop({.variant = "ultimate", .is_private = true, .clock = 5});
  Client& lin = enter(Join{.room = ada.joined.room});
  EXPECT_EQ(lin.joined.mark, O);
  EXPECT_EQ(lin.state.settings, ada.state.settings);
  EXPECT_EQ(lin.state.players.x, (Occupant{"Ada", false}));
  EXPECT_TRUE(lin.state.held);
  EXPECT_EQ(ask(lin, Resign{}), "not_playing");
  EXPECT_EQ(ask(arrive(), Join{.room = ada.joined.room}), "room_full");
  wait(59min);
  EXPECT_EQ(lin.news(), "");

  resume(ada);
  EXPECT_FALSE(lin.state.held);
  EXPECT_TRUE(lin.state.starting);
}

TEST_F(ReservedSeats, ATableIsKeptForAnHourWhileAFriendWaitsAtIt) {
  for (const Join& join : {Join{.room = "den"}, {.is_private = true}}) {
    const Client& ada = wait_and_drop(join);
    wait(100s);
    const Client& lin = enter(Join{.room = ada.joined.room});
    wait(1h - 1s);
    EXPECT_TRUE(lin.state.held);
    EXPECT_EQ(lin.state.status, Status::playing);
    wait(1s);
    EXPECT_EQ(lin.state.status, Status::closed);
    EXPECT_FALSE(lin.state.result);
    EXPECT_TRUE(stored<GameRecord>().empty());
    EXPECT_EQ(hub->room_count(), 0);
  }
}

TEST_F(ReservedSeats, OnceTheFriendHasGoneTooItIsKeptForTheGraceAgain) {
  const Client& ada = wait_and_drop({.room = "den"});
  const Client& lin = enter(Join{.room = "den"});
  wait(10min);
  disconnect(lin);
  wait(119s);
  Client& back = resume(lin);
  wait(10min);
  ask(back, Leave{});
  wait(119s);
  EXPECT_EQ(hub->room_count(), 1);
  wait(1s);
  EXPECT_TRUE(has_lost_seat(ada));
}

TEST_F(ReservedSeats, ANewcomerWhoLeavesFirstClosesTheRoomForThemselvesAlone) {
  const Client& ada = wait_and_drop({.room = "den"});
  Client& lin = enter(Join{.room = "den"}, "Lin");
  const Client& sam = enter(Watch{"den"});
  EXPECT_EQ(ask(lin, Leave{}), "state");
  EXPECT_EQ(lin.state.status, Status::closed);
  EXPECT_FALSE(lin.state.result);
  EXPECT_EQ(sam.state.status, Status::waiting);
  EXPECT_TRUE(has_lost_seat(lin));
  EXPECT_TRUE(stored<GameRecord>().empty());
  restart();
  EXPECT_EQ(resume(ada).state, ada.state);
}

TEST_F(ReservedSeats, AHoldOutlivesARestartAndSoDoesItsEnd) {
  const Client& ada = wait_and_drop({.is_private = true, .clock = 5});
  const Client& lin = enter(Join{.room = ada.joined.room});
  restart();
  EXPECT_EQ(resume(lin).state, lin.state);
  wait(30min);
  EXPECT_EQ(resume(ada).state.clock_ms, 5000);
  restart();
  EXPECT_FALSE(resume(lin).state.held);
}

TEST_F(ReservedSeats, AMakerWhoLooksAwayIsWaitedForToo) {
  Client& ada = enter(Join{.room = "den", .clock = 5, .token = token}, "Ada");
  EXPECT_EQ(ask(ada, Presence{false}), "state");
  const Client& lin = enter(Join{.room = "den"});
  wait(1min);
  ada.news();
  EXPECT_EQ(move(ada, "CC"), "not_playing");
  EXPECT_TRUE(lin.state.held);
  ask(ada, Presence{true});
  EXPECT_FALSE(lin.state.held);
  ask(ada, Presence{false});
  EXPECT_TRUE(ada.state.players.x->online) << "Once the match has begun, it changes nothing.";
  EXPECT_EQ(ask(arrive(), Presence{false}), "pong");
}

TEST_F(ReservedSeats, ExistingNeverMakesARoom) {
  const Join existing{.room = "den", .existing = true};
  EXPECT_EQ(ask(arrive(), existing), "no_such_room");
  const Pair pair{enter(Join{.room = "den"}), enter(existing)};
  abandon(pair);
  EXPECT_EQ(ask(arrive(), existing), "room_full");
  EXPECT_EQ(hub->room_count(), 1);
}

TEST_F(ReservedSeats, AClockOfZeroPassesOverThoseWhoWaitWithAClock) {
  enter(Join{.clock = 30}, "Tia");
  enter(Join{.clock = 0}, "Ada");
  const State& state = enter(Join{.clock = 0}).state;
  EXPECT_EQ(state.players.x->name, "Ada");
  EXPECT_FALSE(state.settings.clock);
  enter(Join{.room = "den", .clock = 30});
  EXPECT_EQ(ask(arrive(), Join{.room = "den", .clock = 0}), "room_mismatch");
}

TEST_F(ReservedSeats, ANewNameReachesAWaitingSeatButNoMatch) {
  Client& ada = enter(Join{.room = "den", .token = token}, "Ada");
  EXPECT_EQ(ask(ada, Rename{"Ida"}), "welcome state");
  EXPECT_EQ(stored<MatchSetup>().back().names.x, "Ida");
  ask(ada, Rename{"\u200B"});
  Client& lin = enter(Join{.room = "den"});
  EXPECT_EQ(lin.state.players.x->name, "Guest");
  EXPECT_EQ(ask(lin, Rename{"Len"}), "in_match");
}

TEST_F(ReservedSeats, AnOfferOfARematchCanBeWithdrawn) {
  const Pair pair = begin();
  EXPECT_EQ(ask(pair.x, Withdraw{}), "not_over");
  let_opener_win(pair);
  ask(pair.x, Again{true});
  ask(pair.x, Withdraw{});
  EXPECT_EQ(stored<MatchProgress>().back().progress.again, ByMark<bool>{});
  ask(pair.o, Again{true});
  EXPECT_EQ(pair.x.state.status, Status::over);
}

TEST_F(ReservedSeats, ARecapHasThePlayersLastTenLines) {
  const Pair pair = begin();
  disconnect(pair.o);
  for (int line = 1; line <= 12; ++line) {
    ask(pair.x, Say{std::to_string(line)});
    wait(2s);
  }
  ask(enter(Watch{"den"}), Say{"Play the centre"});
  Client& lin = resume(pair.o);
  EXPECT_EQ(ask(lin, AskRecap{}), "recap");
  ASSERT_EQ(lin.recap.lines.size(), 10);
  EXPECT_EQ(lin.recap.lines.front(), (Chat{"Ada", X, "3"}));
  EXPECT_EQ(lin.recap.lines.back().text, "12");
  EXPECT_EQ(ask(arrive(), AskRecap{}), "not_in_room");
}

TEST_F(ReservedSeats, AQuickMatchReservesNone) {
  EXPECT_TRUE(has_lost_seat(wait_and_drop({})));
  EXPECT_EQ(enter(Join{}).state.status, Status::waiting);
  EXPECT_TRUE(stored<MatchSetup>().empty());
}

TEST_F(ReservedSeats, LeavingFreesTheRoomAndTheToken) {
  ask(enter(Join{.room = "den", .token = token}), Leave{});
  EXPECT_EQ(stored<DeleteMatch>().size(), 1);
  EXPECT_EQ(enter(Join{.room = "den", .token = token}).joined.mark, X);
}

TEST_F(ReservedSeats, TheTokenOfAPlayerWhoLeftAMatchMayBeUsedAgain) {
  enter(Join{.room = "den"});
  Client& lin = enter(Join{.room = "den", .token = token});
  ask(lin, Leave{});
  EXPECT_EQ(ask(lin, Join{.room = "attic", .token = token}), "joined state");
  wait(2h);  // The old match is forgotten.
  EXPECT_EQ(resume(lin).joined.room, "attic");
}

TEST_F(ReservedSeats, AnInvitationOutlivesARestart) {
  const Client& ada = enter(Join{.is_private = true, .token = token}, "Ada");
  restart();
  EXPECT_EQ(resume(ada).state, ada.state);
  restart();
  EXPECT_EQ(enter(Join{.room = ada.joined.room}).state.players.x->name, "Ada");
}

TEST_F(ReservedSeats, AnInvitationNeverMakesAPublicRoom) {
  const std::string name = "private-0123456789abcdef";
  EXPECT_EQ(ask(arrive(), Join{.room = name}), "no_such_room");
  EXPECT_EQ(ask(arrive(), Join{.room = " PRIVATE-0123456789ABCDEF"}), "no_such_room");
  EXPECT_EQ(ask(arrive(), Join{.room = name, .is_private = false}), "no_such_room");
  abandon(begin({.room = name, .is_private = true}));
  EXPECT_EQ(ask(arrive(), Join{.room = name}), "room_full");
  for (const char* other : {"private-party", "private-0123456789abcdeg"}) {
    EXPECT_FALSE(enter(Join{.room = other}).state.settings.is_private);
  }
}

}  // namespace
}  // namespace ttt::server
