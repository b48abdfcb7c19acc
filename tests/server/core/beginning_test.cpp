// A game begins when both have moved, so nobody loses one that they never saw.
#include "tests/server/core/hub_fixture.hpp"

namespace ttt::server {
namespace {

using namespace protocol;
using enum Mark;

class Beginning : public HubTest {
 protected:
  void expect_no_result(const Client& client, const Score& score = {}) {
    EXPECT_EQ(client.state.status, Status::closed);
    EXPECT_EQ(client.state.result, std::nullopt);
    EXPECT_EQ(client.state.score, score);
    EXPECT_EQ(std::ssize(stored<GameRecord>()), score.wins.x + score.wins.o + score.draws);
  }

  const Join table{.room = "den", .clock = 5, .token = std::string(32, 'a')};
};

TEST_F(Beginning, NoClockRunsUntilBothHaveMovedInEachGame) {
  const auto [ada, lin] = begin({.clock = 5});
  for (int game = 1; game <= 2; ++game) {
    for (const char* square : {"CC", "TL"}) {
      wait(1h);
      ask(ada, Presence{});
      EXPECT_TRUE(ada.state.starting);
      EXPECT_EQ(ada.state.clock_ms, 5000);
      play({ada, lin}, {square});
    }
    EXPECT_FALSE(ada.state.starting);
    wait(5s);
    EXPECT_EQ(ada.state.result, Result::of(O, reason::timeout));
    ask(ada, Again{true});
    ask(lin, Again{true});
  }
}

TEST_F(Beginning, LeavingAfterOneMoveLosesNothingForEitherSide) {
  for (const Mark leaver : both_marks) {
    const Pair pair = begin();
    play(pair, {"CC"});
    ask(leaver == X ? pair.x : pair.o, Leave{});
    expect_no_result(pair.x);
    restart();
    expect_no_result(resume(leaver == X ? pair.o : pair.x));
  }
}

TEST_F(Beginning, ResigningStillLoses) {
  const auto [ada, lin] = begin();
  ask(lin, Resign{});
  EXPECT_EQ(stored<GameRecord>().at(0).result, Result::of(X, reason::resign));
}

TEST_F(Beginning, AFriendWhoWentWhileWaitingForTheMaker) {
  const Client& ada = enter(table, "Ada");
  disconnect(ada);
  disconnect(enter(Join{.room = "den"}, "Lin"));
  Client& back = resume(ada);
  move(back, "CC");
  wait(2min);
  expect_no_result(back);
}

TEST_F(Beginning, AMakerWhoseWiFiWentSilent) {
  Client& ada = connect();
  ask(ada, Hello{.heartbeat = 5});
  ask(ada, table);
  const Client& lin = enter(Join{.room = "den"}, "Lin");
  wait(15s + 2min);
  expect_no_result(lin);
  expect_no_result(resume(ada));
}

TEST_F(Beginning, ARematchWhoseOffererHasGone) {
  const auto [ada, lin] = begin({.clock = 5});
  let_opener_win({ada, lin});
  ask(ada, Again{true});
  disconnect(ada);
  ask(lin, Again{true});
  wait(2min);
  expect_no_result(lin, {.wins = {.x = 1}});
}

TEST_F(Beginning, AQuickMatchAgainstSomebodyWhoHasLookedAway) {
  Client& ada = enter(Join{.clock = 5}, "Ada");
  ask(ada, Presence{false});
  const Client& lin = enter(Join{}, "Lin");
  wait(1min);
  disconnect(ada);
  wait(2min);
  expect_no_result(lin);
}

TEST_F(Beginning, AMakerWhoReturnsOnlyToLeave) {
  const Client& ada = enter(table, "Ada");
  disconnect(ada);
  const Client& lin = enter(Join{.room = "den"}, "Lin");
  ask(resume(ada), Leave{});
  expect_no_result(lin);
}

}  // namespace
}  // namespace ttt::server
