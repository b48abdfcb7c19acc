// Matches against the server's computer. The tests choose its moves.
#include "tests/server/core/hub_fixture.hpp"

namespace ttt::server {
namespace {

using namespace protocol;
using enum Mark;

class AgainstTheComputer : public HubTest {
 protected:
  template <typename Kind>
  Kind take() {
    return std::get<Kind>(hub->take_job().value());
  }

  void answer(const MoveJob& job) {
    carry_out(
        hub->finish_job(ComputerMove{job.room, job.position, job.position.legal().at(0)}, now));
  }

  const Join as_x{.computer = engine::Level::casual};
  const Join as_o{.computer = engine::Level::casual, .mark = O};
};

TEST_F(AgainstTheComputer, PlayBeginsAtOnceInAPrivateRoom) {
  Client& ada = enter(as_x, "Ada");
  EXPECT_EQ(ada.joined.mark, X);
  EXPECT_TRUE(ada.state.settings.is_private);
  EXPECT_EQ(ada.state.players.o,
            (Occupant{.name = "Computer/casual", .computer = true, .level = "casual"}));
  EXPECT_FALSE(hub->take_job());

  EXPECT_EQ(move(ada, "CC"), "state");
  const auto turn = take<MoveJob>();
  EXPECT_EQ(turn.level, engine::Level::casual);
  EXPECT_FALSE(hub->take_job()) << "A turn is handed out once.";
  answer(turn);
  EXPECT_EQ(ada.state.position->game().cells(), "O...X....");
  wait(24h);
  EXPECT_EQ(ada.state.status, Status::playing) << "The computer is never away.";
}

TEST_F(AgainstTheComputer, ItAgreesToEveryRematchAndIgnoresItsOwnLateMove) {
  Client& ada = enter(as_o);
  const auto late = take<MoveJob>();
  ask(ada, Resign{});
  EXPECT_EQ(ada.state.again, ByMark<bool>{.x = true});
  answer(late);
  EXPECT_EQ(ada.news(), "");
  ask(ada, Again{true});
  answer(take<MoveJob>());
  EXPECT_EQ(ada.state.game, 2);
  EXPECT_EQ(ada.state.ply, 1);
  EXPECT_TRUE(stored<GameRecord>().empty());
}

TEST_F(AgainstTheComputer, ItWaitsAnHourForAPersonWhoIsAway) {
  const Client& ada = enter(as_o);
  disconnect(ada);
  EXPECT_FALSE(hub->take_job());
  wait(59min);
  const Client& back = resume(ada);
  EXPECT_EQ(back.state.status, Status::playing);
  const auto turn = take<MoveJob>();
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
  answer(take<MoveJob>());
  EXPECT_EQ(back.state.ply, 1);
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

TEST_F(AgainstTheComputer, ItCanBeTurnedOff) {
  start({.computer = false});
  EXPECT_EQ(ask(arrive(), as_x), "no_computer");
}

TEST_F(AgainstTheComputer, UndoGoesBackToThePersonsTurnAndIsStored) {
  Client& ada = enter(Join{.clock = 10, .computer = engine::Level::casual, .mark = O});
  answer(take<MoveJob>());
  const State before = ada.state;
  ada.news();
  EXPECT_EQ(ask(ada, Undo{}), "nothing_to_undo");
  move(ada, "CC");
  answer(take<MoveJob>());
  wait(9s);
  ask(ada, Undo{});
  EXPECT_EQ(ada.state, before);
  restart();
  Client& back = resume(ada);
  EXPECT_EQ(back.state, before);
  ask(back, Resign{});
  EXPECT_EQ(ask(back, Undo{}), "not_playing");
}

TEST_F(AgainstTheComputer, AnAnswerToAMoveThatWasTakenBackIsIgnored) {
  Client& ada = enter(as_x);
  move(ada, "CC");
  const auto stale = take<MoveJob>();
  EXPECT_EQ(ask(ada, Undo{}), "state");
  EXPECT_FALSE(hub->take_job());
  move(ada, "BR");
  answer(stale);
  EXPECT_EQ(ada.state.board, "........X");
  answer(take<MoveJob>());
  EXPECT_EQ(ada.state.board, "O.......X");
}

TEST_F(AgainstTheComputer, HintsAndUndoAreForItsOpponentAlone) {
  Client& ada = enter(as_o);
  Client& sam = enter(Watch{ada.joined.room});
  const Pair people = begin();
  for (const Request& request : std::vector<Request>{AskHint{}, Undo{}}) {
    EXPECT_EQ(ask(sam, request), "not_practice");
    EXPECT_EQ(ask(people.x, request), "not_practice");
    EXPECT_EQ(ask(arrive(), request), "not_in_room");
  }
  EXPECT_EQ(ask(ada, AskHint{}), "not_your_turn");
}

TEST_F(AgainstTheComputer, AHintGoesToTheAskerAloneAndIsDroppedWithThem) {
  Client& ada = enter(as_x);
  Client& sam = enter(Watch{ada.joined.room});
  EXPECT_EQ(ask(ada, AskHint{}), "");
  const auto hint = take<HintJob>();
  EXPECT_EQ(hint.position, ada.state.position);
  carry_out(hub->finish_job(Advice{hint.asker, Hint{"CC"}}, now));
  EXPECT_EQ(ada.news(), "hint");
  EXPECT_EQ(sam.news(), "");
  ask(ada, AskHint{});
  disconnect(ada);
  EXPECT_FALSE(hub->take_job());
}

TEST_F(AgainstTheComputer, WaitingForAHintIsNotSilence) {
  Client& ada = connect();
  ask(ada, Hello{.heartbeat = 1});
  ask(ada, as_x);
  ask(ada, AskHint{});
  wait(10s);
  wait(2s);
  carry_out(hub->finish_job(Advice{take<HintJob>().asker, Hint{"CC"}}, now));
  wait(2s);
  EXPECT_EQ(ada.news(), "hint");
  wait(1s);
  EXPECT_EQ(ada.news(), "hung-up");
}

TEST_F(AgainstTheComputer, ForgettingItsNameLeavesItAlone) {
  const Client& poser = enter(as_x, "Computer/casual");
  EXPECT_EQ(forget("computer/casual").seats, 1);
  EXPECT_EQ(poser.state.players.x->name, "Guest");
  EXPECT_FALSE(poser.state.players.x->computer);
  EXPECT_EQ(poser.state.players.o->name, "Computer/casual");
}

}  // namespace
}  // namespace ttt::server
