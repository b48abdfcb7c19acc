// Seats whose token the client chose, and invitations.
#include "tests/server/core/hub_fixture.hpp"

namespace ttt::server {
namespace {

using namespace protocol;
using enum Mark;

class HeldSeats : public HubTest {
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

TEST_F(HeldSeats, AChosenTokenOpensTheSeatAndNoOther) {
  enter(Join{.room = "den"});
  const Client& lin = enter(Join{.room = "den", .token = token});
  EXPECT_EQ(lin.joined.token, token);
  EXPECT_EQ(ask(arrive(), Join{.room = "den", .token = token}), "bad_token");
  EXPECT_EQ(ask(arrive(), Join{.room = "attic", .token = token}), "bad_token");
  EXPECT_EQ(enter(Resume{token}).joined, lin.joined);
}

TEST_F(HeldSeats, ARoomWithAChosenNameWaitsForTheGrace) {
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
  EXPECT_EQ(stored<ForgetMatch>().size(), 1);
}

TEST_F(HeldSeats, AnInvitationWaitsForAnHour) {
  const Client& ada = wait_and_drop({.is_private = true});
  wait(59min);
  EXPECT_EQ(hub->rooms().size(), 1);
  wait(1min);
  EXPECT_EQ(ask(arrive(), Join{.room = ada.joined.room}), "no_such_room");
}

TEST_F(HeldSeats, WhoeverJoinsMeanwhileIsOAndSeesXAway) {
  const Client& ada = wait_and_drop({.variant = "ultimate", .is_private = true});
  wait(59min);
  const Client& lin = enter(Join{.room = ada.joined.room});
  EXPECT_EQ(lin.joined.mark, O);
  EXPECT_EQ(lin.state.settings, ada.state.settings);
  EXPECT_EQ(lin.state.players.x, (Occupant{"Ada", false, 120'000}));
  wait(119s);
  resume(ada);
  wait(24h);
  EXPECT_EQ(lin.state.status, Status::playing);
}

TEST_F(HeldSeats, AQuickMatchHoldsNone) {
  EXPECT_TRUE(has_lost_seat(wait_and_drop({})));
  EXPECT_EQ(enter(Join{}).state.status, Status::waiting);
  EXPECT_TRUE(stored<MatchSetup>().empty());
}

TEST_F(HeldSeats, LeavingFreesTheRoomAndTheToken) {
  ask(enter(Join{.room = "den", .token = token}), Leave{});
  EXPECT_EQ(stored<ForgetMatch>().size(), 1);
  EXPECT_EQ(enter(Join{.room = "den", .token = token}).joined.mark, X);
}

TEST_F(HeldSeats, TheTokenOfAPlayerWhoLeftAMatchMayBeUsedAgain) {
  enter(Join{.room = "den"});
  Client& lin = enter(Join{.room = "den", .token = token});
  ask(lin, Leave{});
  EXPECT_EQ(ask(lin, Join{.room = "attic", .token = token}), "joined state");
  wait(2h);  // The old match is forgotten.
  EXPECT_EQ(resume(lin).joined.room, "attic");
}

TEST_F(HeldSeats, AnInvitationOutlivesARestart) {
  const Client& ada = enter(Join{.is_private = true, .token = token}, "Ada");
  restart();
  EXPECT_EQ(resume(ada).state, ada.state);
  restart();
  EXPECT_EQ(enter(Join{.room = ada.joined.room}).state.players.x->name, "Ada");
}

TEST_F(HeldSeats, AnInvitationNeverMakesAPublicRoom) {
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
