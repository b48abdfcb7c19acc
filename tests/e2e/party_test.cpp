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

/// Only a game in which its loser has moved gives points. The other player is in that terminal.
void lose_after_a_move(Peer& loser, const std::function<void()>& move_first) {
  const bool opens = loser.await<protocol::Joined>().mark == Mark::X;
  if (!opens) move_first();
  const protocol::State state = loser.await_ply(opens ? 0 : 1);
  loser.play(state.legal.front());
  loser.send(protocol::Resign{});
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

  template <typename Answer = protocol::PartyState>
  Answer ask_server(const protocol::Request& request) const {
    Peer host(port);
    host.send(protocol::Hello{});
    host.send(request);
    return host.await<Answer>();
  }

  protocol::Steer steering(protocol::Action action, const std::string& name = "") const {
    return {opened.party, opened.key, action, name};
  }

  void steer(protocol::Action action, const std::string& name = "") const {
    ask_server(steering(action, name));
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

  Peer lin = entrant(port, opened.party, "Lin");
  ASSERT_TRUE(shows("playing against Lin"));
  EXPECT_THAT(screen(), Not(HasSubstr("[say]")));
  lose_after_a_move(lin, [this] { enter("TL"); });
  ASSERT_TRUE(shows("You beat Lin. You have 2 points, in place 1 of 2."));
  type("r");
  ASSERT_TRUE(shows("You are resting"));
  lin.send(protocol::Enter{opened.party, lin.token});
  ASSERT_TRUE(shows("1  ready"));
  type("p");
  EXPECT_TRUE(shows("playing against Lin"));
}

TEST_F(AtAParty, APersonWhoOnlyJoinsTheServerIsOfferedItAndAScriptIsNot) {
  open();
  const Peer lin = entrant(port, opened.party, "Lin");
  run_ttt("join " + server->address + " --name Ada");
  ASSERT_TRUE(shows("▸ " + opened.party));
  enter("");
  EXPECT_TRUE(shows("Ada (you)"));
  elsewhere.ttt({"join", server->address}).await("Waiting for an opponent");
}

TEST_F(AtAParty, OneThatNobodyIsAtDoesNotComeBeforeATable) {
  open();
  const Peer lin(port, "Lin", std::nullopt);
  run_ttt("lobby " + server->address);
  ASSERT_TRUE(shows("▸ Lin"));
  EXPECT_THAT(screen(), HasSubstr(opened.party));
  type("q");
  ASSERT_TRUE(shows("status 0"));
  run_ttt("join " + server->address + " --plain");
  EXPECT_TRUE(shows("add --party " + opened.party));
  EXPECT_TRUE(shows("playing against Lin"));
}

TEST_F(AtAParty, ANameIsMendedBeforeTheStartAndARestingPlayerHearsOfARemoval) {
  open();
  run_ttt("join " + link() + " --name Lni");
  click("Another name");
  ASSERT_TRUE(shows("call you?"));
  enter("Lin");
  ASSERT_TRUE(shows("Lin (you)"));
  press({"C-c"});
  ASSERT_TRUE(shows("status 0"));
  run_ttt("join " + link() + " --name Lin");
  ASSERT_TRUE(shows("Lin (you)"));

  click("Rest");
  ASSERT_TRUE(shows("resting"));
  steer(protocol::Action::remove, "Lin");
  ASSERT_TRUE(shows("removed"));
  steer(protocol::Action::restore, "Lin");
  ASSERT_TRUE(shows("[p] Play"));
  type("p");
  EXPECT_TRUE(shows("Lin (you)"));
}

TEST_F(AtAParty, AGuestTakesOverAPlaceByItsCodeAndKeepsTheNameInTheNextParty) {
  open();
  entrant(port, opened.party, "Lin");
  run_ttt("join " + link() + " --name Borrowed");
  click("That is me");
  ASSERT_TRUE(shows("Ask the host"));
  enter(ask_server<protocol::Code>(steering(protocol::Action::hand_over, "Lin")).code);
  ASSERT_TRUE(shows("Lin (you)"));

  Child bot = home.ttt({"bot", link(), "--level", "best", "--stay"});
  bot.await("2 players so far");
  steer(protocol::Action::end);
  ASSERT_TRUE(shows("The party is over."));
  const auto next = ask_server<protocol::PartyOpened>(steering(protocol::Action::again));
  ASSERT_TRUE(shows("Party " + next.party));
  EXPECT_TRUE(shows("2 players so far"));
  EXPECT_THAT(screen(), AllOf(HasSubstr("Lin (you)"), HasSubstr("Bot/best")));
}

TEST_F(AtAParty, BotsOfOneLevelAreNumberedAndPlayRoundsThatAreFoundAgain) {
  open();
  entrant(port, opened.party, "Bot/random");
  const Words command{"bot", link(), "--level", "random", "--pause-ms", "0"};
  Child second = home.ttt(command);
  Child third = home.ttt(command);
  second.await("2 players so far");
  protocol::Steer start = steering(protocol::Action::start);
  start.format = protocol::Format::rounds;
  ask_server(start);
  second.await("Game 1: ");
  steer(protocol::Action::end);
  EXPECT_THAT(third.finish().out,
              AllOf(HasSubstr("Bot/random 2"), HasSubstr("Bot/random 3"), HasSubstr("byes")));

  EXPECT_THAT(home.run_ttt({"history", server->address, "--parties"}).out,
              HasSubstr(opened.party + "  just now"));
  home.run_ttt({"lobby", server->address}, "p\n1\ns\n" + home / "result.csv" + "\n");
  EXPECT_THAT(read_file(home / "result.csv"), HasSubstr("losses,place,byes\nBot/random "));
}

TEST_F(AtAParty, APersonWhoseNameIsTakenGivesAnother) {
  open();
  const Peer other = entrant(port, opened.party, "Ada");
  const Finished script = join("Ada").finish();
  EXPECT_EQ(script.status, 1);
  EXPECT_THAT(script.errors, HasSubstr("name"));

  run_ttt("join " + link() + " --name Ada");
  click("Choose another name");
  ASSERT_TRUE(shows("call you?"));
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

  Peer lin = entrant(port, opened.party, "Lin");
  ada.await("playing against Lin");
  ada.stop(SIGKILL);
  Child again = join("Ada");
  again.await("playing against Lin");
  steer(protocol::Action::end);
  lose_after_a_move(lin, [&] { again.type("TL\n"); });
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
  bot.await("Ada never moved, so that game gives no points.");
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

  Peer lin = entrant(port.number(), party, "Lin");
  click("[p] Play");
  ASSERT_TRUE(shows("Ada (you)"));
  type("s");
  ASSERT_TRUE(shows("▸ [r] Rounds"));
  enter("");
  ASSERT_TRUE(shows("playing against Lin"));
  lose_after_a_move(lin, [this] { enter("TL TL"); });
  ASSERT_TRUE(shows("You beat Lin"));
  type("e");
  ASSERT_TRUE(shows("End the party now?"));
  type("y");
  ASSERT_TRUE(shows("The party is over."));
  press({"Escape"});
  ASSERT_TRUE(shows("Stop your server?"));
  type("n");
  click("Again");
  ASSERT_TRUE(shows("[s] Start"));
  EXPECT_THAT(screen(), AllOf(HasSubstr("Ada (you)"), Not(HasSubstr(party))));
  type("q");
  click("Yes");
  EXPECT_TRUE(shows("status 0"));
  expect_terminal_as_it_was();

  const std::string said = screen();
  const auto path = said.find("kept in ") + 8;
  EXPECT_THAT(read_file(said.substr(path, said.find('\n', path) - path)),
              HasSubstr("Ada,2,1,1,0,0,1,0\n"));
}

TEST_F(Terminal, AHostRenamesRestoresAndHandsOverAndIsAskedBeforeAnEmptyStart) {
  const Port port;
  run_ttt(fmt::format("party --bind 127.0.0.1 --port {}", port.number()));
  click("[s] Start");
  ASSERT_TRUE(shows("Nobody is here yet"));
  type("n");
  const auto word_after = [this](const std::string& text) {
    EXPECT_TRUE(shows(text));
    const std::string shown = screen();
    const auto at = shown.find(text) + text.size();
    return shown.substr(at, shown.find_first_of(" \n", at) - at);
  };
  const std::string party = word_after("--party ");
  entrant(port.number(), party, "Lni");
  ASSERT_TRUE(shows("away"));
  EXPECT_TRUE(shows("▄▄▄▄▄")) << "The buttons leave room for the QR code.";
  const auto choose = [this](const std::string& name, const std::string& key) {
    ASSERT_TRUE(shows("[m] Players"));
    type("m");
    ASSERT_TRUE(shows("▸ " + name));
    enter("");
    if (key.empty()) return;
    ASSERT_TRUE(shows("Hand over"));
    type(key);
  };
  choose("Lni", "r");
  ASSERT_TRUE(shows("be called?"));
  enter("Lin");
  choose("Lin", "x");
  ASSERT_TRUE(shows("Their points go"));
  type("y");
  choose("Lin", "");
  ASSERT_TRUE(shows("Lin is back"));
  choose("Lin", "h");
  ASSERT_TRUE(shows("The code:"));

  const Home borrowed;
  borrowed.ttt({"join", word_after("In a browser:  ")}).await("Lin (you)");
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
