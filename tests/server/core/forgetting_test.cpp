// What the hub does when the operator has a name forgotten. Parties have their own tests of it.
#include "tests/server/core/hub_fixture.hpp"

namespace ttt::server {
namespace {

using namespace protocol;

using Forgetting = HubTest;

TEST_F(Forgetting, APlayerIsGuestOnScreenInChatAndInTheRecordEvenAfterReturning) {
  const auto [ada, lin] = begin_game();
  ask(ada, Say{"one"});
  ask(lin, Say{"two"});
  EXPECT_EQ(forget(" ADA").seats, 1);
  EXPECT_EQ(stored<MatchSetup>().back().names.x, "Guest");
  EXPECT_EQ(lin.state.players.x->name, "Guest");
  lin.transcript.clear();

  ask(lin, AskRecap{});
  EXPECT_EQ(lin.recap.lines.size(), 1);
  ask(ada, Say{"three"});
  Client& back = enter(Resume{*ada.joined.token}, "Ada");
  ask(back, Say{"four"});
  ask(back, Resign{});
  EXPECT_EQ(lin.transcript.find("Ada"), std::string::npos);
  EXPECT_EQ(stored<GameRecord>().at(0).players.x, "Guest");
}

TEST_F(Forgetting, ItReachesThoseWhoWaitWatchOrAreInNoRoom) {
  const Client& waiter = enter(Join{}, "Ada");
  Client& spectator = enter(Watch{waiter.joined.room}, "ada");
  Client& idler = arrive("Ada");
  EXPECT_EQ(forget("Ada").connections, 3);
  ask(spectator, Say{"hi"});
  EXPECT_EQ(spectator.chat.name, "Guest");
  ask(idler, Join{});
  EXPECT_EQ(stored<MatchSetup>().at(0).names, (ByMark<std::string>{"Guest", "Guest"}));
}

TEST_F(Forgetting, ItReachesWhatWasSaidBeforeARename) {
  Client& waiter = enter(Join{.room = "den"}, "Ada");
  ask(waiter, Say{"hi"});
  ask(waiter, Rename{"Ida"});
  forget("Ada");
  ask(waiter, AskRecap{});
  EXPECT_TRUE(waiter.recap.lines.empty());
}

TEST_F(Forgetting, ItReachesAMatchThatHasClosed) {
  const auto [ada, lin] = begin_game();
  ask(ada, Leave{});
  lin.news();
  forget("Ada");
  EXPECT_EQ(lin.news(), "");
  restart();
  EXPECT_EQ(resume(lin).state.players.x->name, "Guest");
}

}  // namespace
}  // namespace ttt::server
