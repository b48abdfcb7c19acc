// The real programs under faults: unruly clients, crashes and dead links.
#include <gmock/gmock.h>
#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <list>
#include <thread>

#include "tests/e2e/peer.hpp"
#include "tests/e2e/programs.hpp"
#include "tests/e2e/relay.hpp"

namespace ttt::test {
namespace {

using protocol::State;
using testing::HasSubstr;
using testing::Not;

Child join(const Home& home, const std::string& address, const std::string& name) {
  return home.ttt({"join", address, "--name", name, "--room", "den"});
}

void set_limit(const Child& child, decltype(RLIMIT_FSIZE) resource, rlim_t value) {
  const rlimit limit{.rlim_cur = value, .rlim_max = value};
  ASSERT_EQ(::prlimit(child.pid(), resource, &limit, nullptr), 0);
}

void stand_still(const Server& server, std::chrono::milliseconds time) {
  ::kill(server.pid(), SIGSTOP);
  std::this_thread::sleep_for(time);
  ::kill(server.pid(), SIGCONT);
}

void expect_a_game_can_be_played(const Server& server) {
  const State state = Pair(server.port, "bystanders").play({"TL", "CL", "TC", "CC", "TR"});
  EXPECT_EQ(state.score.wins.x, 1);
}

TEST(Unruly, RequestsAreAnsweredAfterTheClientHasStoppedSending) {
  const Home home;
  const Server server(home);
  Peer peer(server.port);
  peer.send_bytes("{\"type\":\"hello\"}\nnonsense\n{\"type\":\"ping\"}\n");
  ::shutdown(peer.descriptor(), SHUT_WR);
  peer.await<protocol::Welcome>();
  EXPECT_EQ(peer.await<Refusal>().code, "bad_json");
  peer.await<protocol::Pong>();
  EXPECT_FALSE(peer.next());
}

TEST(Unruly, AnEndlessLineGetsItsErrorBeforeTheConnectionCloses) {
  const Home home;
  const Server server(home);
  Peer peer(server.port);
  peer.send_bytes(std::string(100'000, 'x'));
  EXPECT_EQ(peer.await<Refusal>().code, "too_long");
  EXPECT_FALSE(peer.next());
  expect_a_game_can_be_played(server);
}

TEST(Unruly, AClientThatDoesNotReadDelaysOnlyItself) {
  const Home home;
  const Server server(home);
  std::list<Peer> waiting;  // They make each list of rooms long.
  for (int i = 0; i < 50; ++i) waiting.emplace_back(server.port, "Sam", std::to_string(i));
  Pair pair(server.port, "attic");
  Peer& deaf = pair.x;
  constexpr int requests = 300;  // Their answers come to more than a megabyte.
  for (int i = 0; i < requests; ++i) deaf.send(protocol::ListRooms{});
  deaf.play("CC");

  expect_a_game_can_be_played(server);
  // A server that buffered without limit would have reached the move before it answered as many.
  for (int i = 0; i < requests + 10; ++i) {
    waiting.front().send(protocol::ListRooms{});
    waiting.front().await<protocol::RoomList>();
  }
  pair.o.send(protocol::Play{.move = "TL"});
  EXPECT_EQ(pair.o.await<Refusal>().code, "not_your_turn");

  for (int i = 0; i < requests; ++i) ASSERT_GE(deaf.await<protocol::RoomList>().rooms.size(), 51U);
  EXPECT_EQ(pair.o.await<State>().ply, 1);
}

TEST(Unruly, ASpectatorWhoNeverReadsIsDroppedWhilePlayGoesOn) {
  const Home home;
  const Server server(home, {"--log-level", "debug"});
  Pair pair(server.port, "den");
  const Peer deaf(server.port);
  deaf.send(protocol::Hello{});
  deaf.send(protocol::Watch{"den"});
  for (int game = 0; game < 3000 && server.errors().find("3 closed") == std::string::npos; ++game) {
    pair.x.send(protocol::Resign{});
    for (Peer* player : {&pair.x, &pair.o}) player->await_status(Status::over);
    for (const Peer* player : {&pair.x, &pair.o}) player->send(protocol::Again{true});
    for (Peer* player : {&pair.x, &pair.o}) player->await_status(Status::playing);
  }
  EXPECT_THAT(server.errors(), HasSubstr("connection 3 closed"));
  EXPECT_EQ(pair.play({"CC"}).ply, 1);
}

TEST(Unruly, AServerOutOfDescriptorsSaysSoAndAcceptsAgainWhenSomeAreFree) {
#ifdef TTT_SANITIZED
  GTEST_SKIP() << "The sanitizers need free descriptors of their own.";
#endif
  const Home home;
  const Server server(home);
  Pair pair(server.port, "den");
  set_limit(server, RLIMIT_NOFILE, 32);
  std::list<Peer> crowd;
  for (int i = 0; i < 40; ++i) crowd.emplace_back(server.port);
  EXPECT_EQ(crowd.back().await<Refusal>().code, "server_full");
  server.await_error("cannot accept");
  EXPECT_EQ(pair.play({"CC"}).position->game().cells(), "....X....");
  for (Peer& peer : crowd) {
    ::shutdown(peer.descriptor(), SHUT_WR);
    while (peer.next()) continue;
  }
  expect_a_game_can_be_played(server);
}

TEST(Unruly, FiveHundredSpectatorsSeeAGameThatDoesNotWaitForThem) {
  const Home home;
  const Server server(home);
  Pair pair(server.port, "den");
  std::list<Peer> crowd;
  for (int i = 0; i < 500; ++i) {
    Peer& spectator = crowd.emplace_back(server.port);
    spectator.send(protocol::Hello{});
    spectator.send(protocol::Watch{"den"});
    spectator.await<protocol::Joined>();
  }
  const State last = pair.play({"TL", "CL", "TC", "CC", "TR"});
  for (Peer& spectator : crowd) ASSERT_TRUE(spectator.await_ply(5) == last);
}

TEST(Accident, TimeInWhichTheServerStoodStillCountsAgainstNobody) {
  const Home home;
  const Server server(home, {"--grace", "2"});
  Peer ada(server.port);
  ada.send(protocol::Hello{.heartbeat = 1});
  ada.send(protocol::Join{.room = "den", .clock = 2});
  ada.await<protocol::Joined>();
  const std::string token = Peer(server.port, "Lin", "den").token;
  while (!ada.await_status(Status::playing).players.o->forfeit_ms) continue;

  stand_still(server, std::chrono::milliseconds(3500));
  Peer lin(server.port);
  lin.send(protocol::Hello{});
  lin.send(protocol::Resume{token});
  const auto state = lin.await<State>();
  EXPECT_EQ(state.status, Status::playing);
  EXPECT_TRUE(state.players.x->online);
}

TEST(Accident, NorDoesItCountAgainstAHeldSeatWhileNobodyIsConnected) {
  const Home home;
  const Server server(home, {"--grace", "2", "--log-level", "debug"});
  const std::string token = random_token();
  const Peer ada(server.port);
  ada.send(protocol::Hello{});
  ada.send(protocol::Join{.room = "den", .token = token});
  ::shutdown(ada.descriptor(), SHUT_WR);
  server.await_error("connection 1 closed");

  stand_still(server, std::chrono::milliseconds(2200));
  Peer back(server.port);
  back.send(protocol::Hello{});
  back.send(protocol::Resume{token});
  EXPECT_EQ(back.await<State>().status, Status::waiting);
}

TEST(Accident, AServerOutOfMemorySaysSo) {
#ifdef TTT_SANITIZED
  GTEST_SKIP() << "The sanitizers have an allocator of their own.";
#endif
  const Home home;
  Server server(home);
  set_limit(server, RLIMIT_DATA, 4096);
  std::list<Peer> crowd;
  try {
    while (crowd.size() < 900) crowd.emplace_back(server.port, "Sam", std::to_string(crowd.size()));
  } catch (const std::runtime_error&) {
    crowd.clear();
  }
  const Finished run = server.stop(SIGTERM);
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.errors, HasSubstr("out of memory"));
}

TEST(Crash, ClientsCarryOnByThemselvesAfterTheServerIsKilled) {
  const Home home;
  const Port port;
  Server server(home, {}, port.number());
  Child ada = join(home, port.address(), "Ada");
  ada.await("Waiting for an opponent");
  Child lin = join(home, port.address(), "Lin");
  ada.type("resign\ny\nTL\nTC\n");
  lin.type("y\nCL\n");
  lin.await("Ada (X) played TC.");

  server.stop(SIGKILL);
  lin.await_error("reconnecting");
  lin.type("CC\n");  // While there is no server to hear it.
  const Server restarted(home, {}, port.number());
  ada.type("TR\nn\n");
  for (const Finished& run : {ada.finish(), lin.finish()}) {
    EXPECT_EQ(run.status, 0);
    EXPECT_THAT(run.out, HasSubstr("Player X has won 1 game.\nPlayer O has won 1 game."));
  }
}

TEST(Crash, TheComputerCarriesOnAfterTheServerIsKilled) {
  const Home home;
  Server server(home);
  Peer ada(server.port);
  ada.send(protocol::Hello{});
  ada.send(protocol::Join{.variant = "ultimate", .computer = engine::Level::best});
  const std::string token = *ada.await<protocol::Joined>().token;
  ada.play("CC CC");
  ada.await_ply(1);
  server.stop(SIGKILL);

  Server restarted(home);
  Peer back(restarted.port);
  back.send(protocol::Hello{});
  back.send(protocol::Resume{token});
  back.send(protocol::Play{back.await_ply(2).position->legal().at(0)});
  back.await_ply(3);
  EXPECT_EQ(restarted.stop(SIGTERM).status, 0) << "It stops cleanly in the middle of a search.";
}

TEST(Crash, AServerWithAnotherDatabaseIsNotMistakenForTheOldOne) {
  const Home home;
  const Port port;
  Server server(home, {}, port.number());
  const Peer ada(port.number(), "Ada", "den");
  Child lin = join(home, port.address(), "Lin");
  lin.await("You are O");
  server.stop(SIGKILL);
  const Server other(home, {"--db", home / "other.db"}, port.number());
  const Finished run = lin.finish();
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.errors, HasSubstr("another database"));
}

TEST(Crash, AMoveThatCannotBeWrittenIsSentToNobody) {
  const Home home;
  Server server(home);
  Pair pair(server.port, "den");
  pair.play({"CC"});
  set_limit(server, RLIMIT_FSIZE, 4096);  // Room for its log, and none for the database.
  pair.o.play("TL");
  EXPECT_FALSE(pair.x.next());
  EXPECT_FALSE(pair.o.next());
  const Finished run = server.finish();
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.errors, testing::ContainsRegex("ttt-server: .*server.db.*disk"));

  const Server restarted(home);
  Peer lin(restarted.port);
  lin.send(protocol::Hello{});
  lin.send(protocol::Resume{pair.o.token});
  EXPECT_EQ(lin.await<State>().position->game().cells(), "....X....");
}

class SilentLink : public testing::TestWithParam<Relay::Cut> {};

TEST_P(SilentLink, AMoveWhoseFateIsUnknownIsPlayedExactlyOnce) {
  const Home home;
  const Server server(home);
  Relay relay(server.port);
  Child ada = join(home, relay.address(), "Ada");
  ada.await("Waiting for an opponent");
  Peer lin(server.port, "Lin", "den");
  ada.await("Enter move for X");

  relay.cut(GetParam());
  ada.type("CC\nBR\n");
  lin.await_ply(1);
  lin.play("TL");
  EXPECT_EQ(lin.await_ply(3).position->game().cells(), "O...X...X");
  EXPECT_THAT(ada.out(), HasSubstr("Reconnected."));
  EXPECT_THAT(ada.errors(), HasSubstr("reconnecting"));
  EXPECT_EQ(std::ranges::count(ada.errors(), '\n'), 1) << "No move was refused.";
}

INSTANTIATE_TEST_SUITE_P(, SilentLink, testing::Values(Relay::Cut::answers, Relay::Cut::both_ways),
                         [](const auto& cut) {
                           return cut.param == Relay::Cut::answers ? "OneWay" : "BothWays";
                         });

TEST(StartedAgain, AClientTakesItsSeatBackHoweverItEnded) {
  const Home home;
  const Server server(home);
  Child ada = join(home, server.address, "Ada");
  ada.await("Waiting for an opponent");
  ada.type("CC\n");
  for (const int signal : {SIGINT, SIGHUP, SIGKILL}) {
    Child lin = join(home, server.address, "Lin");
    lin.await("Enter move for O");
    lin.stop(signal);
    EXPECT_EQ(ada.await("Lin (O) is away"), ", and has 120 s to return.");
  }
  const Child lin = home.ttt({"join", server.address, "--name", "Lin"});
  lin.type("TL\n");
  ada.await("Lin (O) is back.");
  EXPECT_EQ(ada.await("Lin (O) played "), "TL.");
}

TEST(StartedAgain, TooLateItShowsHowTheMatchEndedAndJoinsAnew) {
  const Home home;
  const Server server(home, {"--grace", "1"});
  Peer ada(server.port, "Ada", "den");
  Child lin = join(home, server.address, "Lin");
  ada.await_status(Status::playing);
  ada.play("CC");
  lin.type("TL\n");
  ada.await_ply(2);
  lin.stop(SIGINT);
  ada.await_status(Status::closed);

  Child again = join(home, server.address, "Lin");
  again.await("X wins!");
  again.await("Waiting for an opponent");
  ada.send(protocol::Join{.room = "den"});
  EXPECT_EQ(again.await("You are "), "X, playing against Ada (O).");
}

TEST(NeverBegun, AFriendWhoStaysAwayLosesNothingAndBothAreTold) {
  const Home home;
  const Server server(home, {"--grace", "1"});
  Child ada = join(home, server.address, "Ada");
  ada.await("Waiting for an opponent");
  Child lin = join(home, server.address, "Lin");
  lin.await("You are O");
  lin.stop(SIGKILL);
  ada.await("Lin (O) left the match.");
  const Finished run = ada.finish();
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out, testing::AllOf(HasSubstr("ended with no result"), Not(HasSubstr("wins"))));
  join(home, server.address, "Lin").await("ended with no result");
}

TEST(NeverBegun, ABotWhoseRematchWasOfferedBySomebodyWhoHasGoneKeepsTheScore) {
  const Home home;
  const Server server(home, {"--grace", "1"});
  std::optional<Peer> ada(std::in_place, server.port, "Ada", "den");
  Child bot = home.ttt({"bot", server.address, "--room", "den", "--level", "random"});
  ada->await_status(Status::playing);
  ada->send(protocol::Resign{});
  ada->send(protocol::Again{true});
  while (ada->await<State>().game != 2) continue;
  ada.reset();
  const Finished run = bot.finish();
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out, HasSubstr("no result, so the score stands: Ada 0, Bot/random 1"));
}

TEST(StartedAgain, TwoClientsWithOneNameAndHomeKeepTheirOwnSeats) {
  const Home home;
  const Server server(home);
  Child first = join(home, server.address, "Sam");
  first.await("Waiting for an opponent");
  Child second = join(home, server.address, "Sam");
  second.await("You are O");
  first.await("You are X");
  first.stop(SIGKILL);
  EXPECT_EQ(join(home, server.address, "Sam").await("You are "), "X, playing against Sam (O).");
  EXPECT_THAT(second.errors(), Not(HasSubstr("taken over")));
}

}  // namespace
}  // namespace ttt::test
