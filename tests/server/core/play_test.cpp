// Inside a room: moves, results, rematches, spectators and chat.
#include "tests/server/core/hub_fixture.hpp"

namespace ttt::server {
namespace {

using namespace protocol;
using enum Mark;

using Playing = HubTest;

TEST_F(Playing, AMoveSendsBothPlayersTheSameWholeState) {
  const auto [ada, lin] = begin();
  EXPECT_EQ(move(ada, " cc "), "state");
  EXPECT_EQ(lin.news(), "state");
  EXPECT_EQ(ask(lin, Play{Cell{.row = 0, .col = 2}}), "state");
  EXPECT_EQ(ada.state, lin.state);
  EXPECT_EQ(ada.state.position->game().cells(), "..O.X....");
  EXPECT_EQ(ada.state.ply, 2);
  EXPECT_EQ(ada.state.position->last(), Cell::at(2));
  EXPECT_EQ(ada.state.turn, X);
  EXPECT_EQ(ada.state.position->legal(),
            (std::vector<Cell>{{0, 0}, {0, 1}, {1, 0}, {1, 2}, {2, 0}, {2, 1}, {2, 2}}));
}

// Each request here has the fault that it is refused for, and the later faults as well.
TEST_F(Playing, AMoveIsRefusedForTheFirstOfItsFaults) {
  const Play stale_nonsense{.move = "ZZ", .ply = 7};
  EXPECT_EQ(ask(connect(), stale_nonsense), "hello_required");
  EXPECT_EQ(ask(arrive(), stale_nonsense), "not_in_room");
  Client& ada = enter(Join{.room = "den", .variant = "ultimate"});
  EXPECT_EQ(ask(enter(Watch{"den"}), stale_nonsense), "not_a_player");
  EXPECT_EQ(ask(ada, stale_nonsense), "not_playing");

  Client& lin = enter(Join{.room = "den"});
  ada.news();
  play({ada, lin}, {"CC TL"});
  EXPECT_EQ(ask(ada, stale_nonsense), "stale_move");
  EXPECT_EQ(move(ada, "ZZ"), "not_your_turn");
  EXPECT_EQ(move(lin, "ZZ"), "bad_square");
  EXPECT_EQ(move(lin, "CC TL"), "square_taken");
  EXPECT_EQ(move(lin, "CC CC"), "wrong_board");
  play({ada, lin}, {"BR"});
  EXPECT_EQ(lin.state.position->last(), Cell::at(8));
  EXPECT_EQ(lin.state.ply, 2);

  ask(lin, Resign{});
  EXPECT_EQ(ask(lin, stale_nonsense), "not_playing");
}

TEST_F(Playing, AResentMoveIsHarmless) {
  const auto [ada, lin] = begin();
  const Play opening{.move = "CC", .game = 1, .ply = 0};
  EXPECT_EQ(ask(ada, opening), "state");
  EXPECT_EQ(ask(ada, opening), "stale_move");
  ask(ada, Resign{});
  ask(lin, Again{true});
  ask(ada, Again{true});
  EXPECT_EQ(ask(ada, opening), "stale_move") << "It belongs to the game before.";
}

TEST_F(Playing, AWinIsScoredAndRecordedOnce) {
  const auto [ada, lin] = begin();
  let_opener_win({ada, lin});
  const Result won{.winner = X, .reason = "line", .line = {"TL", "TC", "TR"}};
  EXPECT_EQ(lin.state.status, Status::over);
  EXPECT_EQ(lin.state.result, won);
  EXPECT_FALSE(lin.state.turn);
  EXPECT_TRUE(lin.state.position->legal().empty());

  ask(lin, Again{true});
  ask(ada, Leave{});
  EXPECT_EQ(lin.state.score, Score{.wins = {.x = 1}});
  const GameRecord record{.variant = "classic",
                          .players = {.x = "Ada", .o = "Lin"},
                          .moves = {"TL", "CL", "TC", "CC", "TR"},
                          .result = won};
  EXPECT_EQ(stored<GameRecord>(), std::vector{record});
}

TEST_F(Playing, ARematchStartsWhenBothAgree) {
  const auto [ada, lin] = begin({.first = First::alternate});
  EXPECT_EQ(ask(ada, Again{true}), "not_over");
  let_opener_win({ada, lin});
  EXPECT_EQ(ask(ada, Again{true}), "state");
  EXPECT_EQ(lin.news(), "state");
  EXPECT_EQ(lin.state.again, (ByMark<bool>{.x = true}));

  EXPECT_EQ(ask(ada, Again{true}), "state");
  EXPECT_EQ(lin.news(), "") << "A repeated yes is answered to its sender alone.";

  EXPECT_EQ(ask(lin, Again{true}), "state");
  EXPECT_EQ(ada.state.game, 2);
  EXPECT_EQ(ada.state.position->game().cells(), ".........");
  EXPECT_EQ(ada.state.turn, O);
}

TEST_F(Playing, DecliningPutsEveryoneOutOfTheRoom) {
  const auto [ada, lin] = begin();
  let_opener_win({ada, lin});
  EXPECT_EQ(ask(lin, Again{false}), "state");
  EXPECT_EQ(ada.news(), "state");
  EXPECT_EQ(ada.state.status, Status::closed);
  EXPECT_EQ(ask(ada, Again{true}), "not_in_room");
  EXPECT_EQ(ask(lin, Join{.room = "den"}), "joined state");
  EXPECT_EQ(lin.state.score, Score{});
}

TEST_F(Playing, ResigningLosesTheGameButNotTheMatch) {
  EXPECT_EQ(ask(enter(Join{.room = "alone"}), Resign{}), "not_playing");
  const auto [ada, lin] = begin();
  EXPECT_EQ(ask(lin, Resign{}), "state");
  EXPECT_EQ(ada.state.status, Status::over);
  EXPECT_EQ(ada.state.result, Result::of(X, "resign"));
  EXPECT_EQ(ask(lin, Resign{}), "not_playing");
}

TEST_F(Playing, LeavingForfeitsTheGame) {
  const auto [ada, lin] = begin_game();
  EXPECT_EQ(ask(ada, Leave{}), "state");
  EXPECT_EQ(lin.state.status, Status::closed);
  EXPECT_EQ(lin.state.result, Result::of(O, "left"));
  EXPECT_EQ(lin.state.score, Score{.wins = {.o = 1}});
  EXPECT_EQ(ask(ada, Leave{}), "not_in_room");
}

TEST_F(Playing, OneMatchNeverHearsOfAnother) {
  const auto [ada, lin] = begin();
  const auto [x, o] = begin({.room = "attic"});
  let_opener_win({x, o});
  ask(x, Say{"hi"});
  disconnect(o);
  ask(x, Leave{});
  EXPECT_EQ(ada.news() + lin.news(), "");
}

using Watching = HubTest;

TEST_F(Watching, ASpectatorSeesWhatThePlayersSee) {
  EXPECT_EQ(ask(arrive(), Watch{"den"}), "no_such_room");
  const auto [ada, lin] = begin();
  Client& sam = enter(Watch{"DEN"});
  EXPECT_EQ(sam.joined, Joined{.room = "den"}) << "It has neither a mark nor a token.";
  play({ada, lin}, {"CC"});
  EXPECT_EQ(sam.news(), "state");
  EXPECT_EQ(sam.state, ada.state);

  ask(ada, Leave{});
  EXPECT_EQ(sam.news(), "state");
  EXPECT_EQ(ask(sam, Leave{}), "not_in_room");
}

TEST_F(Watching, ASpectatorChangesNothing) {
  const auto [ada, lin] = begin();
  Client& sam = enter(Watch{"den"});
  EXPECT_EQ(ask(sam, Resign{}), "not_a_player");
  EXPECT_EQ(ask(sam, Again{false}), "not_a_player");
  EXPECT_EQ(ask(sam, Leave{}), "state");
  disconnect(enter(Watch{"den"}));
  EXPECT_EQ(ada.news(), "");
  play({ada, lin}, {"CC"});
  EXPECT_EQ(sam.news(), "");
}

using Chatting = HubTest;

TEST_F(Chatting, APlayerReachesTheRoomAndASpectatorOnlySpectators) {
  EXPECT_EQ(ask(arrive(), Say{"anyone?"}), "not_in_room");
  const auto [ada, lin] = begin();
  const Client& sam = enter(Watch{"den"});
  Client& kim = enter(Watch{"den"}, "Kim");
  EXPECT_EQ(ask(kim, Say{"take CC"}), "chat");
  EXPECT_EQ(sam.chat, (Chat{.name = "Kim", .text = "take CC"}));
  EXPECT_EQ(ada.news() + lin.news(), "");

  EXPECT_EQ(ask(lin, Say{"good luck"}), "chat");
  EXPECT_EQ(ada.chat, (Chat{"Lin", O, "good luck"}));
  EXPECT_EQ(sam.chat, ada.chat);
}

TEST_F(Chatting, IsLimitedToTenLinesInTenSeconds) {
  const auto [ada, lin] = begin();
  for (int line = 0; line < 10; ++line) EXPECT_EQ(ask(ada, Say{"hi"}), "chat");
  wait(9'999ms);
  EXPECT_EQ(ask(ada, Say{"hi"}), "rate_limited");
  lin.news();
  EXPECT_EQ(ask(lin, Say{"hush"}), "chat");
  ada.news();
  wait(1ms);
  EXPECT_EQ(ask(ada, Say{"hi"}), "chat");
}

TEST_F(Chatting, CanBeTurnedOff) {
  start({.chat = false});
  EXPECT_EQ(ask(begin().x, Say{"hi"}), "chat_off");
}

TEST_F(Chatting, NeitherANewConnectionNorANewSeatRenewsTheLimit) {
  const auto [ada, lin] = begin();
  for (int line = 0; line < 10; ++line) ask(ada, Say{"hi"});
  Client& back = resume(ada);
  EXPECT_EQ(ask(back, Say{"hi"}), "rate_limited");

  wait(10s);
  for (int line = 0; line < 10; ++line) EXPECT_EQ(ask(back, Say{"hi"}), "chat");
  ask(back, Leave{});
  ask(back, Join{});
  EXPECT_EQ(ask(back, Say{"hi"}), "rate_limited");
}

TEST_F(Chatting, ASpectatorDoesNotRenewTheLimitByConnectingAgain) {
  begin();
  Client& sam = enter(Watch{"den"});
  for (int line = 0; line < 10; ++line) ask(sam, Say{"hi"});
  EXPECT_EQ(ask(enter(Watch{"den"}), Say{"hush"}), "chat")
      << "Sam is still there, so this is another.";
  disconnect(sam);
  Client& back = enter(Watch{"den"});
  EXPECT_EQ(ask(back, Say{"hi"}), "rate_limited");
  wait(10s);
  EXPECT_EQ(ask(back, Say{"hi"}), "chat");
}

}  // namespace
}  // namespace ttt::server
