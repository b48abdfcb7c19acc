// Being away: kept seats, the grace countdown, the move clock, and rooms that nobody is in.
#include <spdlog/sinks/ostream_sink.h>

#include <sstream>

#include "tests/server/core/hub_fixture.hpp"

namespace ttt::server {
namespace {

using namespace protocol;
using enum Mark;

using Returning = HubTest;

TEST_F(Returning, ASeatIsKeptWithItsScoreResultAndOffer) {
  const auto [ada, lin] = begin();
  let_opener_win({ada, lin});
  ask(ada, Again{true});
  const State before = ada.state;

  disconnect(ada);
  EXPECT_EQ(lin.state.players.x, (Occupant{"Ada", false, 120'000}));
  EXPECT_EQ(ask(arrive(), Join{.room = "den"}), "room_full");
  EXPECT_EQ(ask(arrive(), Resume{"a guess"}), "bad_token");

  const Client& back = resume(ada);
  EXPECT_EQ(back.joined, ada.joined);
  EXPECT_EQ(back.state, before);
  EXPECT_EQ(lin.state, before);
}

TEST_F(Returning, ANewConnectionReplacesAnOlderOne) {
  const auto [ada, lin] = begin();
  Client& newer = resume(ada);
  EXPECT_EQ(ada.news(), "replaced hung-up");
  EXPECT_EQ(lin.news(), "");
  play({newer, lin}, {"CC"});
  EXPECT_EQ(ada.news(), "");
}

TEST_F(Returning, APlayerWhoLeftCannot) {
  const auto [ada, lin] = begin();
  ask(ada, Leave{});
  EXPECT_TRUE(has_lost_seat(ada));
}

TEST_F(Returning, AfterARestartTheMatchCarriesOn) {
  const auto [ada, lin] = begin({.room = "den", .variant = "ultimate", .first = First::alternate});
  play({ada, lin}, {"CC TL", "BR"});
  restart();
  Client& x = resume(ada);
  Client& o = resume(lin);
  EXPECT_EQ(o.state, lin.state);
  x.news();
  play({x, o}, {"CC"});
  begin({.room = "attic"});
  EXPECT_NE(stored<MatchSetup>().front().id, stored<MatchSetup>().back().id);
}

TEST_F(Returning, TheLogHasAddressesAndATokenIsToldOnlyToItsOwner) {
  std::ostringstream log;
  const auto usual_logger = spdlog::default_logger();
  spdlog::set_default_logger(
      std::make_shared<spdlog::logger>("", std::make_shared<spdlog::sinks::ostream_sink_st>(log)));
  spdlog::set_level(spdlog::level::trace);

  address = "192.0.2.7";
  const auto [ada, lin] = begin({});
  Client& sam = enter(Watch{ada.joined.room});
  ask(ada, Say{"hi"});
  ask(sam, ListRooms{});
  disconnect(resume(ada));
  wait(2min);
  spdlog::set_default_logger(usual_logger);

  EXPECT_NE(log.str().find(R"("Ada" from 192.0.2.7 against "Lin" from 192.0.2.7)"),
            std::string::npos);
  const std::string public_text = sam.transcript + log.str();
  EXPECT_EQ((public_text + lin.transcript).find(*ada.joined.token), std::string::npos);
  EXPECT_EQ((public_text + ada.transcript).find(*lin.joined.token), std::string::npos);
}

using Grace = Returning;

TEST_F(Grace, RunsOutAndTheGameGoesToWhoeverStayed) {
  const auto [ada, lin] = begin_game();
  disconnect(lin);
  wait(119'999ms);
  move(ada, "CC");
  EXPECT_EQ(ada.state.players.o->forfeit_ms, 1);
  wait(1ms);
  EXPECT_EQ(ada.state.status, Status::closed);
  EXPECT_EQ(ada.state.result, Result::of(X, "left"));

  wait(59min);
  Client& back = resume(lin);
  EXPECT_EQ(back.state.status, Status::closed);
  EXPECT_EQ(back.state.result, ada.state.result);
  EXPECT_EQ(ask(back, Join{.room = "den"}), "joined state");
  wait(1min);
  EXPECT_TRUE(has_lost_seat(lin));
  EXPECT_EQ(stored<GameRecord>().size(), 1);
}

TEST_F(Grace, TakesNothingFromAGameAlreadyWon) {
  start({.grace = 5s});
  const auto [ada, lin] = begin();
  let_opener_win({ada, lin});
  disconnect(ada);
  wait(5s);
  EXPECT_EQ(lin.state.status, Status::closed);
  EXPECT_EQ(lin.state.score, Score{.wins = {.x = 1}});
}

TEST_F(Grace, RunsOnlyWhileTheOtherPlayerIsThereAndStartsAfresh) {
  const auto [ada, lin] = begin();
  const Client& sam = enter(Watch{"den"});
  disconnect(lin);
  wait(100s);
  disconnect(ada);
  wait(30min);
  EXPECT_EQ(sam.state.players.o, (Occupant{.name = "Lin", .online = false}));

  const Client& back = resume(ada);
  EXPECT_EQ(back.state.players.o->forfeit_ms, 120'000);
  wait(100s);
  resume(lin);
  wait(24h);
  EXPECT_EQ(back.state.status, Status::playing);
}

using Clock = Returning;

TEST_F(Clock, GivesEachMoveItsTimeAndThenEndsTheGame) {
  const auto [ada, lin] = begin_game({.clock = 10});
  wait(9s);
  play({ada, lin}, {"CC"});
  EXPECT_EQ(lin.state.clock_ms, 10'000);
  wait(9'999ms);
  EXPECT_EQ(move(lin, "CC"), "square_taken") << "And that buys no time.";
  wait(1ms);
  EXPECT_EQ(lin.state.status, Status::over);
  EXPECT_EQ(lin.state.result, Result::of(X, "timeout"));

  wait(5min);
  ask(ada, Again{true});
  ask(lin, Again{true});
  EXPECT_EQ(lin.state.clock_ms, 10'000);
  EXPECT_EQ(lin.state.score, Score{.wins = {.x = 1}});
}

TEST_F(Clock, WaitsForTheSecondPlayer) {
  enter(Join{.clock = 10});
  wait(5min);
  EXPECT_EQ(enter(Join{}).state.clock_ms, 10'000);
}

TEST_F(Clock, RunsWhileEitherPlayerIsThereAndPausesForNobody) {
  const auto [ada, lin] = begin_game({.clock = 10});
  disconnect(ada);
  wait(4s);
  disconnect(lin);
  wait(30min);
  const Client& back = resume(lin);
  EXPECT_EQ(back.state.clock_ms, 6'000);
  wait(6s);
  EXPECT_EQ(back.state.result, Result::of(O, "timeout"));
}

TEST_F(Clock, DoesNotChargeForTimeThatTheServerWasDown) {
  const auto [ada, lin] = begin_game({.clock = 10});
  wait(4s);
  now += 24h;
  restart();
  wait(5min);
  const Client& back = resume(ada);
  EXPECT_EQ(back.state.status, Status::playing);
  EXPECT_GE(back.state.clock_ms, 6'000);
}

using EmptyRooms = Returning;

TEST_F(EmptyRooms, AreKeptForAnHour) {
  const auto [ada, lin] = abandon(begin());
  wait(59min);
  disconnect(resume(ada));
  const Client& sam = enter(Watch{"den"});
  wait(59min);
  EXPECT_EQ(hub->room_count(), 1);
  wait(1min);
  EXPECT_TRUE(has_lost_seat(lin));
  EXPECT_EQ(sam.state.status, Status::closed);
  EXPECT_EQ(stored<DeleteMatch>().size(), 1);
  EXPECT_TRUE(stored<GameRecord>().empty()) << "Nobody won.";
}

TEST_F(EmptyRooms, GiveUpTheirNameButNotTheirMatch) {
  const Pair old = begin();
  play(old, {"CC"});
  abandon(old);
  const Client& kim = enter(Join{.room = "den", .variant = "ultimate"}, "Kim");
  EXPECT_EQ(kim.state.status, Status::waiting);

  Client& back = resume(old.x);
  EXPECT_EQ(back.state.position->game().cells(), "....X....");
  ask(back, Leave{});
  EXPECT_EQ(enter(Join{.room = "den"}).state.players.x->name, "Kim");
}

TEST_F(EmptyRooms, GetTheirNameBackOnceItIsFree) {
  const Pair old = begin();
  abandon(old);
  Client& kim = enter(Join{.room = "den"}, "Kim");
  Client& back = resume(old.x);
  ask(kim, Leave{});
  ask(back, Play{.move = "CC"});
  EXPECT_EQ(enter(Watch{"den"}).state.position->game().cells(), "....X....");
}

TEST_F(EmptyRooms, AreCappedByDroppingTheLongestEmpty) {
  start({.max_empty_rooms = 2});
  const Pair in_play = begin({.room = "in play"});
  const Pair oldest = begin({.room = "oldest"});
  const Pair longest_empty = abandon(begin({.room = "longest empty"}));
  wait(1s);
  abandon(oldest);
  wait(1s);
  abandon(begin());
  EXPECT_TRUE(has_lost_seat(longest_empty.x));
  EXPECT_FALSE(has_lost_seat(oldest.x));

  for (int i = 0; i < 20; ++i) abandon(begin());
  EXPECT_EQ(hub->room_count(), 4) << "Two that have a player, and two that are empty.";
  play(in_play, {"CC"});
}

TEST_F(EmptyRooms, ClosedOnesNeverPushOutAMatchThatMayGoOn) {
  start({.max_empty_rooms = 2});
  const Pair paused = abandon(begin({.room = "paused"}));
  for (int i = 0; i < 20; ++i) ask(begin().x, Leave{});
  EXPECT_EQ(hub->room_count(), 3);
  EXPECT_FALSE(has_lost_seat(paused.x));
}

TEST_F(EmptyRooms, ThoseWithNoMoveGoFirstWhetherPausedOrClosed) {
  start({.max_empty_rooms = 3});
  const Pair paused = begin({});
  const Pair closed = begin({});
  play(paused, {"CC"});
  play(closed, {"CC", "TL"});
  abandon(paused);
  ask(closed.x, Leave{});
  for (int i = 0; i < 10; ++i) {
    abandon(begin({}));
    disconnect(enter(Join{.is_private = true, .token = fmt::format("{:032}", i)}));
    const auto [x, o] = begin({});
    ask(x, Resign{});
    ask(x, Again{true});
    o.news();
    ask(o, Again{true});
    ask(o, Leave{});
  }
  EXPECT_EQ(hub->room_count(), 6);
  EXPECT_EQ(resume(paused.x).state.ply, 1);
  EXPECT_EQ(resume(closed.o).state.result, Result::of(O, "left"));
}

TEST_F(EmptyRooms, ThenGoThoseOfTheAddressThatHasMost) {
  for (const std::vector<std::string>& moves : {std::vector<std::string>{}, {"CC"}}) {
    start({.max_empty_rooms = 5});
    const auto pause_from = [&](const char* from) {
      address = from;
      wait(1s);
      const Pair pair = begin({});
      play(pair, moves);
      return abandon(pair);
    };
    const Pair first = pause_from("127.0.0.1");
    const Pair second = pause_from("127.0.0.1");
    const Pair flooders_first = pause_from("127.0.0.2");
    for (int i = 0; i < 20; ++i) pause_from("127.0.0.2");
    EXPECT_TRUE(has_lost_seat(flooders_first.x));
    EXPECT_FALSE(has_lost_seat(first.x));
    EXPECT_FALSE(has_lost_seat(second.x));
  }
}

}  // namespace
}  // namespace ttt::server
