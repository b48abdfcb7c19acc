// Names in the terminal: two Sams, a second device, and a host who gives a name back.
#include <csignal>

#include "tests/e2e/peer.hpp"
#include "tests/e2e/relay.hpp"
#include "tests/e2e/tmux.hpp"

namespace ttt::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

/// Plays a game that X wins, between two home folders.
void play_a_game(const std::string& server, const Home& x_home, const std::string& x_name,
                 const Home& o_home, const std::string& o_name) {
  Child x = x_home.ttt({"join", server, "--name", x_name});
  x.await("Waiting for an opponent");
  x.type("TL\nTC\nTR\nN\n");
  o_home.run_ttt({"join", server, "--name", o_name}, "CL\nCC\nN\n");
  x.finish();
}

/// A server where another device has played as Sam.
class TheSecondSam : public Terminal {
 protected:
  TheSecondSam() { play_a_game(server.address, first, "Sam", first, "Kim"); }

  std::string code_from_first() const {
    return first.ttt({"name", server.address, "--name", "Sam"}).await("The code:      ");
  }

  Home first;
  Server server{first};
};

TEST_F(TheSecondSam, PlaysAtOnceIsToldWhyAndMayChooseAnotherName) {
  run_ttt("join " + server.address + " --name Sam");
  ASSERT_TRUE(shows("so you are Sam 2."));
  EXPECT_TRUE(shows("That is me"));
  click("Another name");
  enter("Sam K");
  ASSERT_TRUE(shows("You are now Sam K."));
  Peer lin(server.port, "Lin", std::nullopt);
  EXPECT_EQ(lin.await_ply(0).players.x->name, "Sam K");

  ASSERT_TRUE(shows("playing against Lin"));
  enter("name Samuel");
  ASSERT_TRUE(shows("A name cannot change"));
  enter("new");
  ASSERT_TRUE(shows("You are now Samuel."));
  enter("quit");
  ASSERT_TRUE(shows("status 0"));
  run_ttt("lobby " + server.address);
  EXPECT_TRUE(shows("you are Samuel"));
}

TEST_F(TheSecondSam, TakesTheNameByACodeWithoutLeavingTheTable) {
  const Peer lin(server.port, "Lin", std::nullopt);
  run_ttt("join " + server.address + " --name Sam --plain");
  ASSERT_TRUE(shows("or me if that is you"));
  enter("me");
  ASSERT_TRUE(shows("type: code CODE"));
  enter("code " + code_from_first());
  EXPECT_TRUE(shows("You are now Sam."));
}

TEST_F(TheSecondSam, HasOnlyTheirOwnGamesAndCanGetTheNameInTheLobby) {
  run_ttt("lobby " + server.address + " --name Sam");
  ASSERT_TRUE(shows("you are Sam 2"));
  click("Your games");
  ASSERT_TRUE(shows("No finished games."));
  type("q");
  click("That is me");
  click("Type a code");
  ASSERT_TRUE(shows("paste the link"));
  enter(code_from_first());
  ASSERT_TRUE(shows("You are now Sam."));
  click("Your games");
  ASSERT_TRUE(shows("Kim"));
  type("q");
  click("Your name");
  click("on another device too");
  EXPECT_TRUE(shows("/#code="));
  EXPECT_TRUE(shows("▄▄▄▄▄"));
}

TEST_F(TheSecondSam, AScriptIsToldOnStandardErrorAndALinkWithACodeWorksOnce) {
  const Finished numbered = home.run_ttt({"join", server.address, "--name", "Sam", "--vs", "best"});
  EXPECT_THAT(numbered.errors, HasSubstr("so you are Sam 2."));
  EXPECT_THAT(numbered.out, Not(HasSubstr("Another device")));
  EXPECT_EQ(home.run_ttt({"name", server.address, "--name", "Sam"}).status, 1);

  const std::string link = fmt::format("http://{}/#code={}", server.address, code_from_first());
  Child sam = home.ttt({"join", link});
  sam.await("Waiting for an opponent");
  EXPECT_THAT(home.run_ttt({"rooms", server.address}).out, ContainsRegex("waiting +Sam +none"));
  EXPECT_THAT(home.run_ttt({"standings", server.address, "--against", "Kim"}).out,
              HasSubstr("Sam leads Kim 1-0"));
  EXPECT_EQ(Home().run_ttt({"name", link}).status, 1);
}

TEST_F(TheSecondSam, AGuestIsToldThatNoGameIsRatedOrTheirs) {
  run_ttt("lobby " + server.address + " --name guest");
  ASSERT_TRUE(shows("You are Guest, whose games are not rated."));
  click("Your games");
  ASSERT_TRUE(shows("Every guest has the name Guest"));
  click("Quick match");
  EXPECT_TRUE(shows("· not rated"));
}

TEST_F(TheSecondSam, AGuestsGamesAreThoseOfThisRun) {
  play_a_game(server.address, first, "Guest", first, "Kim");
  run_ttt("lobby " + server.address + " --name guest");
  click("Quick match");
  ASSERT_TRUE(shows("Waiting for an opponent"));
  const Peer lin(server.port, "Lin", std::nullopt);
  lin.send(protocol::Resign{});
  ASSERT_TRUE(shows("play again?"));
  enter("n");
  click("Your games");
  EXPECT_TRUE(shows("1 game"));
  EXPECT_TRUE(shows("Lin (O) resigned."));
  EXPECT_THAT(screen(), Not(HasSubstr("Kim")));
}

TEST_F(Terminal, AHostGivesANameBackWithOneKeyAndTheRivalryGoesOn) {
  const Port port;
  const Home first_evening;
  const Home second_evening;
  const std::string command =
      fmt::format("host --bind 127.0.0.1 --port {} --name Ada", port.number());
  run_ttt(command);
  ASSERT_TRUE(shows("Waiting for an opponent"));
  const Child lin = first_evening.ttt({"join", port.address(), "--name", "Lin"});
  lin.type("CL\nresign\nN\n");
  ASSERT_TRUE(shows("Your move"));
  enter("TL");
  ASSERT_TRUE(shows("played CL"));
  enter("TC");
  ASSERT_TRUE(shows("status 0"));

  run_ttt(command);
  ASSERT_TRUE(shows("Waiting for an opponent"));
  Child again = second_evening.ttt({"join", port.address(), "--name", "Lin"});
  ASSERT_TRUE(shows("Lin 2 asked to be Lin."));
  enter("say give me a good game");
  again.await("give me a good game");
  EXPECT_THAT(screen(), HasSubstr("Lin 2 asked to be Lin."));
  type("C");
  press({"C-g"});
  again.await("You are now Lin.");
  EXPECT_TRUE(shows("Ada leads Lin 1-0"));
  enter("C");
  again.await("played CC");
  EXPECT_THAT(screen(), Not(HasSubstr("asked to be")));
}

TEST(AKey, FollowsItsServerToANewAddressButNotToOneThatPosesAsIt) {
  const Home home;
  Server before(home);
  play_a_game(before.address, home, "Sam", home, "Kim");
  const Port new_port;
  before.stop(SIGTERM);

  const Server server(home, {}, new_port.number());
  const Relay impostor(server.port);
  const auto remarks_at = [&](const std::string& address) {
    const Finished game =
        home.run_ttt({"join", address, "--name", "Sam", "--vs", "best"}, "quit\n");
    EXPECT_EQ(game.status, 0) << game.errors;
    return game.errors;
  };
  EXPECT_THAT(remarks_at(server.address), Not(HasSubstr("Sam 2")));
  EXPECT_THAT(remarks_at(impostor.address()), HasSubstr("so you are Sam 2."));
}

TEST(AChallenge, IsAnsweredOnceForEachConnection) {
  const Home home;
  const Server server(home);
  Peer peer(server.port);
  const protocol::Hello hello{.challenge = random_token()};
  peer.send(hello);
  peer.send(hello);
  for (const std::string_view type : {"proof", "welcome", "error"}) {
    EXPECT_EQ(protocol::type_in(peer.next().value()), type);
  }
}

TEST(Spectator, HoldsNoNameUntilTheySpeak) {
  const Home home;
  const Server server(home);
  const Pair pair(server.port, "den");
  Child script = home.ttt({"watch", server.address, "--name", "Sam"});
  script.await("Watching Ada");
  Peer sam(server.port);
  sam.send(protocol::Hello{.name = "Sam"});
  EXPECT_EQ(sam.await<protocol::Welcome>().name, "Sam");
}

TEST_F(TheSecondSam, ASpectatorSpeaksUnderTheNameThatIsTheirs) {
  const Pair pair(server.port, "den");
  play_a_game(server.address, home, "Zoe", home, "Max");
  run_ttt("watch " + server.address + " --name Zoe --plain");
  ASSERT_TRUE(shows("Watching Ada"));
  enter("say hello");
  EXPECT_TRUE(shows("<watching Zoe> hello"));
  EXPECT_THAT(screen(), Not(HasSubstr("Zoe 2")));
}

TEST(Bots, OfOneLevelInOneHomeFolderTakeNumberedNames) {
  const Home home;
  const Server server(home);
  const Words bot{"bot", server.address, "--level", "random", "--games", "1"};
  Child first = home.ttt(bot);
  first.await("Waiting for an opponent");
  EXPECT_THAT(home.run_ttt(bot).out, HasSubstr("playing against Bot/random (X)"));
  EXPECT_THAT(home.run_ttt({"standings", server.address}).out,
              AllOf(HasSubstr("Bot/random  "), HasSubstr("Bot/random 2")));
}

}  // namespace
}  // namespace ttt::test
