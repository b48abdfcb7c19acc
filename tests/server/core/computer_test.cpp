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
    carry_out(hub->play_for_computer({.room = turn.room, .play = play, .undos = turn.undos}, now));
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

TEST_F(AgainstTheComputer, UndoGoesBackToThePersonsTurnAndIsStored) {
  Client& ada = enter(Join{.clock = 10, .computer = engine::Level::casual, .mark = O});
  answer(hub->take_computer_turn().value());
  const State before = ada.state;
  ada.news();
  EXPECT_EQ(ask(ada, Undo{}), "nothing_to_undo");
  move(ada, "CC");
  answer(hub->take_computer_turn().value());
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
  const ComputerTurn stale = hub->take_computer_turn().value();
  EXPECT_EQ(ask(ada, Undo{}), "state");
  EXPECT_FALSE(hub->take_computer_turn());
  move(ada, "BR");
  answer(stale);
  EXPECT_EQ(ada.state.board, "........X");
  answer(hub->take_computer_turn().value());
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

const AskReview short_game{"classic", O, {"CC", "tc"}};

TEST_F(AgainstTheComputer, AHintGoesAheadOfReviewsAndToTheAskerAlone) {
  Client& ada = enter(as_x);
  Client& sam = enter(Watch{ada.joined.room});
  EXPECT_EQ(ask(sam, short_game), "");
  EXPECT_EQ(ask(ada, AskHint{}), "");
  const Study hint = hub->take_study().value();
  EXPECT_EQ(hint.positions, std::vector{*ada.state.position});
  carry_out(hub->pass_on({hint.asker, Hint{"CC"}}, now));
  EXPECT_EQ(ada.news(), "hint");
  EXPECT_EQ(sam.news(), "");
  EXPECT_EQ(hub->take_study()->positions.back().game().cells(), ".X..O....");
  EXPECT_FALSE(hub->take_study());
}

TEST_F(AgainstTheComputer, HintsTakeTurnsWithMovesAndGoWithTheirAsker) {
  Client& ada = enter(as_x);
  Client& lin = enter(as_x);
  for (int match = 0; match < 2; ++match) enter(as_o);
  ask(ada, AskHint{});
  ask(lin, AskHint{});
  disconnect(ada);
  EXPECT_TRUE(hub->take_computer_turn());
  EXPECT_FALSE(hub->take_computer_turn());
  EXPECT_EQ(hub->take_study().value().asker, lin.id);
  EXPECT_TRUE(hub->take_computer_turn());
}

TEST_F(AgainstTheComputer, WaitingForAHintIsNotSilence) {
  Client& ada = connect();
  ask(ada, Hello{.heartbeat = 1});
  ask(ada, as_x);
  ask(ada, AskHint{});
  wait(10s);
  wait(2s);
  carry_out(hub->pass_on({hub->take_study().value().asker, Hint{"CC"}}, now));
  wait(2s);
  EXPECT_EQ(ada.news(), "hint");
  wait(1s);
  EXPECT_EQ(ada.news(), "hung-up");
}

TEST_F(AgainstTheComputer, ABusyComputerMakesWayForOneReviewEachHalfSecond) {
  for (int match = 0; match < 6; ++match) enter(as_o);
  Client& ada = arrive();
  Client& lin = arrive();
  ask(ada, short_game);
  ask(lin, short_game);
  for (const Client* asker : {&ada, &lin}) {
    wait(499ms);
    EXPECT_TRUE(hub->take_computer_turn());
    wait(1ms);
    EXPECT_FALSE(hub->take_computer_turn());
    EXPECT_EQ(hub->take_study().value().asker, asker->id);
    wait(1s);
    EXPECT_TRUE(hub->take_computer_turn());
    carry_out(hub->pass_on({asker->id, Review{}}, now));
  }

  ask(enter(as_x), AskHint{});
  ask(ada, short_game);
  wait(500ms);
  EXPECT_EQ(hub->take_study().value().asker, ada.id);
}

TEST_F(AgainstTheComputer, AConnectionHasOneReviewAtATimeAndSixtyFourMayWait) {
  Client& ada = arrive();
  Client& lin = arrive();
  ask(ada, short_game);
  ask(lin, short_game);
  EXPECT_EQ(hub->take_study()->asker, ada.id);
  EXPECT_EQ(ask(ada, short_game), "rate_limited");
  for (int more = 0; more < 62; ++more) EXPECT_EQ(ask(arrive(), short_game), "");
  EXPECT_EQ(ask(arrive(), short_game), "no_computer");

  disconnect(lin);
  EXPECT_NE(hub->take_study()->asker, lin.id);
  EXPECT_EQ(ask(arrive(), short_game), "");
  carry_out(hub->pass_on({ada.id, Review{}}, now));
  EXPECT_EQ(ask(ada, short_game), "review");
}

TEST_F(AgainstTheComputer, AReviewIsRefusedInWords) {
  Client& ada = arrive();
  EXPECT_EQ(ask(ada, AskReview{"classic", X, {"CC", "BL", "BL"}}), "bad_message");
  EXPECT_EQ(ada.refusal.text, R"(Move 3, "BL", breaks the rules: BL is taken.)");
  ask(ada, AskReview{"classic", X, {"TL", "CL", "TC", "CC", "TR", "BR"}});
  EXPECT_EQ(ada.refusal.text, R"(Move 6, "BR", breaks the rules: The game was over by then.)");
  ask(ada, AskReview{"ultimate", X, {std::string(300, '\x1B')}});
  EXPECT_LT(ada.refusal.text.size(), 200);
  start({.computer = false});
  EXPECT_EQ(ask(arrive(), short_game), "no_computer");
}

}  // namespace
}  // namespace ttt::server
