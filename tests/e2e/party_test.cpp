// Parties from a terminal: as a host, a guest, a script and a bot.
#include "tests/e2e/peer.hpp"
#include "tests/e2e/tmux.hpp"

namespace ttt::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

Peer entrant(std::uint16_t port, const std::string& party, const std::string& name) {
  Peer peer(port);
  peer.token = random_token();
  peer.send(protocol::Hello{.name = name});
  peer.send(protocol::Enter{party, peer.token});
  peer.await<protocol::PartyState>();
  return peer;
}

/// A party of classic on a server of its own.
class AtAParty : public Terminal {
 protected:
  void open(int clock = 600) {
    Peer host(port);
    host.send(protocol::Hello{});
    host.send(protocol::OpenParty{.variant = "classic", .clock = clock});
    opened = host.await<protocol::PartyOpened>();
  }

  protocol::PartyState ask_server(const protocol::Request& request) const {
    Peer host(port);
    host.send(protocol::Hello{});
    host.send(request);
    return host.await<protocol::PartyState>();
  }

  void steer(protocol::Action action, const std::string& name = "") const {
    ask_server(protocol::Steer{opened.party, opened.key, action, name});
  }

  std::string link() const { return fmt::format("http://{}/p/{}", server->address, opened.party); }
  Child join(const std::string& name) const { return home.ttt({"join", link(), "--name", name}); }

  Home elsewhere;
  std::optional<Server> server{std::in_place, elsewhere};
  const std::uint16_t port = server->port;
  protocol::PartyOpened opened;
};

TEST_F(AtAParty, AGuestComesFromTheLobbyPlaysRestsAndPlaysAgain) {
  open();
  run_ttt("lobby " + server->address + " --name Ada");
  click(opened.party);
  ASSERT_TRUE(shows("Waiting for the host to start"));
  steer(protocol::Action::start);
  ASSERT_TRUE(shows("nobody else is ready"));

  const Peer lin = entrant(port, opened.party, "Lin");
  ASSERT_TRUE(shows("playing against Lin"));
  EXPECT_THAT(screen(), Not(HasSubstr("[say]")));
  lin.send(protocol::Resign{});
  ASSERT_TRUE(shows("You beat Lin. You have 2 points, in place 1 of 2."));
  type("r");
  ASSERT_TRUE(shows("You are resting"));
  lin.send(protocol::Enter{opened.party, lin.token});
  ASSERT_TRUE(shows("1  ready"));
  type("p");
  EXPECT_TRUE(shows("playing against Lin"));
}

TEST_F(AtAParty, SomebodyWhoOnlyJoinsTheServerIsToldOfIt) {
  open();
  run_ttt("join " + server->address + " --plain");
  EXPECT_TRUE(shows("add --party " + opened.party));
}

TEST_F(AtAParty, APersonWhoseNameIsTakenGivesAnother) {
  open();
  const Peer other = entrant(port, opened.party, "Ada");
  const Finished script = join("Ada").finish();
  EXPECT_EQ(script.status, 1);
  EXPECT_THAT(script.errors, HasSubstr("name"));

  run_ttt("join " + link() + " --name Ada");
  ASSERT_TRUE(shows("Your name"));
  enter("Ada K");
  EXPECT_TRUE(shows("Ada K (you)"));
}

TEST_F(AtAParty, APlayerIsTheSameAfterAKillOfTheServerOrOfTheClient) {
  open();
  Child ada = join("Ada");
  ada.await("1 player so far");
  server->stop(SIGKILL);
  ada.await("reconnecting");
  server.emplace(elsewhere, Words{}, port);
  steer(protocol::Action::start);
  ada.await("nobody else is ready");

  const Peer lin = entrant(port, opened.party, "Lin");
  ada.await("playing against Lin");
  ada.stop(SIGKILL);
  Child again = join("Ada");
  again.await("playing against Lin");
  steer(protocol::Action::end);
  lin.send(protocol::Resign{});
  const Finished run = again.finish();
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out, HasSubstr("The party is over. Ada wins it, with 2 points."));
}

TEST_F(AtAParty, APlayerIsToldWhatBecomesOfAnUnfinishedGame) {
  open();
  steer(protocol::Action::start);
  const Peer lin = entrant(port, opened.party, "Lin");
  Child ada = join("Ada");
  ada.await("playing against Lin");
  EXPECT_THAT(ada.stop(SIGINT).errors, HasSubstr("its clock does not wait"));

  std::string shouted = opened.party;
  shouted[0] = static_cast<char>(std::toupper(shouted[0]));
  run_ttt(fmt::format("join {} --party {} --name Ada", server->address, shouted));
  ASSERT_TRUE(shows("playing against Lin"));
  steer(protocol::Action::end);
  steer(protocol::Action::end);
  ASSERT_TRUE(shows("Your game with Lin was stopped, and does not count."));
  EXPECT_THAT(screen(), HasSubstr("Party " + opened.party));
}

TEST_F(AtAParty, WhoeverLosesOnTimeWithoutAMoveDoesNotEnterAgain) {
  open(1);
  steer(protocol::Action::start);
  run_ttt("join " + link() + " --name Ada --plain");
  ASSERT_TRUE(shows("nobody else is ready"));
  Child bot = home.ttt({"bot", link(), "--level", "random"});
  EXPECT_TRUE(shows("You lost to Bot/random on time"));
  EXPECT_TRUE(shows("You are resting"));
  bot.await("nobody else is ready");
}

TEST_F(AtAParty, BotsPlayUntilItEndsOrTheyAreRemovedAndTheResultIsKept) {
  open();
  Child best = home.ttt({"bot", server->address, "--party", opened.party, "--level", "best"});
  Child rude = home.ttt({"bot", link(), "--level", "random", "--name", "Rude"});
  steer(protocol::Action::start);
  for (int game = 0; game < 2; ++game) best.await("Game 1: ");
  EXPECT_THAT(home.run_ttt({"rooms", server->address}).out,
              ContainsRegex(opened.party + " +classic +600 s a move +2 +running"));
  steer(protocol::Action::remove, "Rude");
  EXPECT_THAT(rude.finish().errors, HasSubstr("removed"));
  steer(protocol::Action::end);
  EXPECT_EQ(best.finish().status, 0);

  const auto player = ask_server(protocol::Follow{opened.party}).players.at(0);
  EXPECT_THAT(home.run_ttt({"standings", link(), "--csv", home / "result.csv"}).out,
              HasSubstr("Bot/best wins it"));
  EXPECT_EQ(read_file(home / "result.csv"),
            fmt::format("name,points,games,wins,draws,losses,place\nBot/best,{},{},{},{},0,1\n",
                        player.points, player.games, player.wins, player.draws));
}

TEST_F(AtAParty, AWrongNameOrOptionIsExplained) {
  for (const Words& command : {Words{"join"}, Words{"standings"}, Words{"bot", "--level=best"}}) {
    const Finished run = home.run_ttt(command + Words{server->address, "--party", "yak"});
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.errors, HasSubstr("no party \"yak\""));
  }
  EXPECT_EQ(home.run_ttt({"join", server->address, "--party", "yak", "--clock", "5"}).status, 2);
  EXPECT_EQ(home.run_ttt({"party", server->address, "--port", "9000"}).status, 2);
}

TEST_F(Terminal, AHostSteersAPartyAndGetsItBackAndItsKeyIsShownOnlyOnRequest) {
  const Port port;
  const std::string command = fmt::format("party --bind 127.0.0.1 --port {}", port.number());
  run_ttt(command + " --minutes 3");
  ASSERT_TRUE(shows("ultimate, 20 s a move · 3:00 left"));
  const std::string shown = screen();
  const auto at = shown.find("--party ") + 8;
  const std::string party = shown.substr(at, shown.find_first_of(" \n", at) - at);
  EXPECT_THAT(shown, AllOf(HasSubstr("/p/" + party + "/screen"), Not(HasSubstr("#"))));
  type("k");
  ASSERT_TRUE(shows("hidden from"));
  type("y");
  EXPECT_TRUE(shows("/screen#"));
  press({"C-c"});
  ASSERT_TRUE(shows("status 0"));
  EXPECT_THAT(screen(), AllOf(HasSubstr("is kept"), Not(HasSubstr("#"))));

  run_ttt(command + " --name Ada");
  ASSERT_TRUE(shows("Party " + party));
  ASSERT_TRUE(shows("[s] Start"));
  Peer rude = entrant(port.number(), party, "Rude");
  click("Remove");
  click("Rude");
  click("Yes");
  EXPECT_EQ(rude.await<Refusal>().code, code::bad_token);

  const Peer lin = entrant(port.number(), party, "Lin");
  click("Play");
  ASSERT_TRUE(shows("Ada (you)"));
  type("s");
  ASSERT_TRUE(shows("playing against Lin"));
  lin.send(protocol::Resign{});
  ASSERT_TRUE(shows("You beat Lin"));
  type("e");
  ASSERT_TRUE(shows("End the party now?"));
  type("y");
  ASSERT_TRUE(shows("The party is over."));
  type("q");
  EXPECT_TRUE(shows("status 0"));
  expect_terminal_as_it_was();
}

TEST(LinkForWatching, WaitsForItsRoomFollowsEachMatchAndSeatsNoBot) {
  const Home home;
  const Server server(home);
  const std::string link = fmt::format("http://{}/r/den?watch", server.address);
  EXPECT_EQ(home.run_ttt({"bot", link, "--level", "best"}).status, 2);
  Child watcher = home.ttt({"watch", link});
  for (const char* name : {"Ada", "Lin"}) {
    watcher.await("Waiting for a match to watch");
    Child player = home.ttt({"join", server.address, "--room", "den", "--name", name});
    const Child bot = home.ttt({"bot", server.address, "--room", "den", "--level", "best"});
    watcher.await(name);
    player.end_input();
    player.finish();
  }
}

TEST(PartyHost, AScriptsServerOutlastsItsInput) {
  const Home home;
  Child host = home.ttt({"party", "--bind", "127.0.0.1", "--port", "0"});
  const std::string link = host.await("In a browser:  ");
  host.type("s\n");
  host.end_input();
  host.await("The party is on.");
  home.ttt({"join", link}).await("nobody else is ready");
  EXPECT_THAT(host.stop(SIGTERM).out, Not(HasSubstr("#")));
  EXPECT_TRUE(home.falls_quiet());
}

}  // namespace
}  // namespace ttt::test
