// Matches against the server's computer. The tests choose its moves.
#include "tests/server/core/hub_fixture.hpp"

namespace ttt::server {
namespace {

using namespace protocol;
using enum Mark;

class AgainstTheComputer : public HubTest {
 protected:
  void answer(const ComputerTurn& turn) {
    const Play play{.move = turn.position.legal().at(0), .game = turn.game, .ply = turn.ply};
    carry_out(hub->play_for_computer({.room = turn.room, .play = play}, now));
  }

  const Join as_x{.computer = engine::Level::casual};
  const Join as_o{.computer = engine::Level::casual, .mark = O};
};

TEST_F(AgainstTheComputer, PlayBeginsAtOnceInAPrivateRoom) {
  Client& ada = enter(as_x, "Ada");
  EXPECT_EQ(ada.joined.mark, X);
  EXPECT_TRUE(ada.state.settings.is_private);
  EXPECT_EQ(ada.state.players.o, Occupant{.name = "Computer/casual"});
  EXPECT_FALSE(hub->take_computer_turn());

  EXPECT_EQ(move(ada, "CC"), "state");
  const ComputerTurn turn = hub->take_computer_turn().value();
  EXPECT_EQ(turn.level, engine::Level::casual);
  EXPECT_FALSE(hub->take_computer_turn()) << "A turn is handed out once.";
  answer(turn);
  EXPECT_EQ(ada.state.position->game().cells(), "O...X....");
  wait(24h);
  EXPECT_EQ(ada.state.status, Status::playing) << "The computer is never away.";
}

TEST_F(AgainstTheComputer, ItAgreesToEveryRematchAndIgnoresItsOwnLateMove) {
  Client& ada = enter(as_o);
  const ComputerTurn late = hub->take_computer_turn().value();
  ask(ada, Resign{});
  EXPECT_EQ(ada.state.again, ByMark<bool>{.x = true});
  ask(ada, Again{true});
  answer(late);
  EXPECT_EQ(ada.news(), "");
  answer(hub->take_computer_turn().value());
  EXPECT_EQ(ada.state.game, 2);
  EXPECT_EQ(ada.state.ply, 1);
  EXPECT_TRUE(stored<GameRecord>().empty());
}

TEST_F(AgainstTheComputer, ItWaitsAnHourForAPersonWhoIsAway) {
  const Client& ada = enter(as_o);
  disconnect(ada);
  EXPECT_FALSE(hub->take_computer_turn());
  wait(59min);
  const Client& back = resume(ada);
  EXPECT_EQ(back.state.status, Status::playing);
  const ComputerTurn turn = hub->take_computer_turn().value();
  disconnect(back);
  wait(1h);
  answer(turn);
  EXPECT_TRUE(has_lost_seat(ada));
}

TEST_F(AgainstTheComputer, ItOutlivesARestart) {
  const Client& ada = enter(as_o);
  restart({.computer = false});
  EXPECT_EQ(ask(arrive(), Resume{*ada.joined.token}), "no_computer");
  restart();
  const Client& back = resume(ada);
  EXPECT_EQ(back.state, ada.state);
  answer(hub->take_computer_turn().value());
  EXPECT_EQ(back.state.ply, 1);
}

TEST_F(AgainstTheComputer, TheLongestWaitingMatchIsAnsweredFirst) {
  Client& ada = enter(as_x);
  const Client& lin = enter(as_o);
  wait(1ms);
  move(ada, "CC");
  const ComputerTurn turn = hub->take_computer_turn().value();
  EXPECT_EQ(turn.others_waiting, 1);
  answer(turn);
  EXPECT_EQ(lin.state.ply, 1);
}

TEST_F(AgainstTheComputer, SixtyFourPeopleMayBePresent) {
  const Client& ada = enter(as_x);
  for (int i = 1; i < 64; ++i) enter(as_x);
  EXPECT_EQ(ask(arrive(), as_x), "no_computer");
  disconnect(resume(ada));
  Client& lin = enter(as_x);
  EXPECT_EQ(ask(arrive(), Resume{*ada.joined.token}), "no_computer");
  ask(lin, Leave{});
  EXPECT_EQ(resume(ada).state.status, Status::playing);
}

TEST_F(AgainstTheComputer, EightOfThemFromOneAddress) {
  address = "192.0.2.1";
  for (int i = 0; i < 8; ++i) enter(as_x);
  EXPECT_EQ(ask(arrive(), as_x), "no_computer");
  address = "192.0.2.2";
  EXPECT_EQ(ask(arrive(), as_x), "joined state");
}

TEST_F(AgainstTheComputer, ItCanBeTurnedOff) {
  start({.computer = false});
  EXPECT_EQ(ask(arrive(), as_x), "no_computer");
}

}  // namespace
}  // namespace ttt::server
