// The places outside a match: home, the lobby, standings, history and replays.
#include <fcntl.h>
#include <termios.h>

#include <fstream>
#include <set>

#include "tests/e2e/peer.hpp"
#include "tests/e2e/tmux.hpp"

namespace ttt::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

const Words x_takes_the_top_row{"TL", "CL", "TC", "CC", "TR"};

Peer waiting_player(std::uint16_t port, const std::string& name, const protocol::Join& join) {
  Peer peer(port);
  peer.send(protocol::Hello{.name = name});
  peer.send(join);
  peer.await<protocol::State>();
  return peer;
}

/// The shell has a network of its own, so a search of the LAN reaches no real one.
class AtHome : public Terminal {
 protected:
  void SetUp() override {
    if (home.start({"unshare", "-rn", "ip", "link"}).finish().status != 0) {
      GTEST_SKIP() << "Cannot make a network namespace.";
    }
    Terminal::SetUp();
    if (IsSkipped()) return;
    enter("exec unshare -rn env USER=ada PS1='apart> ' sh -c 'ip link set lo up; exec sh'");
    ASSERT_TRUE(shows("\napart>"));
  }

  /// What a test started in the background does not end with the terminal.
  void TearDown() override {
    for (const char* name : {"ttt", "ttt-server"}) {
      for (const pid_t process : home.processes(name)) ::kill(process, SIGKILL);
    }
    Terminal::TearDown();
  }

  void open_home() const {
    run_ttt("");
    ASSERT_TRUE(shows("Host a game"));
  }

  /// How many packets the namespace has carried.
  std::int64_t packets() const {
    const std::string devices =
        read_file(fmt::format("/proc/{}/net/dev", home.processes("ttt").at(0)));
    std::int64_t bytes = 0;
    std::int64_t count = -1;
    std::istringstream(devices.substr(devices.find("lo:") + 3)) >> bytes >> count;
    return count;
  }
};

TEST_F(AtHome, TheMouseAloneStartsAGameAndNothingIsSentUntilTheNetworkIsNeeded) {
  open_home();
  click("Play the computer");
  click("careful");
  click("Start");
  ASSERT_TRUE(shows("Computer/careful"));
  enter("quit");
  ASSERT_TRUE(shows("Host a game"));
  EXPECT_EQ(packets(), 0);

  type("j");
  EXPECT_TRUE(shows("No server has answered"));
  EXPECT_GT(packets(), 0);
  press({"Escape"});
  click("Quit");
  EXPECT_TRUE(shows("status 0"));
  expect_terminal_as_it_was();
}

TEST_F(AtHome, ANameAndAnInterruptedGameAreThereNextTime) {
  open_home();
  type("n");
  ASSERT_TRUE(shows("call you"));
  press({"C-u"});
  enter("Zoë");
  ASSERT_TRUE(shows("Host a game"));
  type("t");
  ASSERT_TRUE(shows("Start"));
  press({"Right", "Enter"});
  ASSERT_TRUE(shows("ultimate · game 1"));
  enter("cc tl");
  ASSERT_TRUE(shows("Last: CC TL"));
  press({"C-c"});
  ASSERT_TRUE(shows("apart>"));

  open_home();
  EXPECT_TRUE(shows("Zoë"));
  type("c");
  EXPECT_TRUE(shows("Last: CC TL"));
}

TEST_F(AtHome, ANewcomerWhoWouldBeGuestIsAskedForAName) {
  run_ttt("", "xterm USER=");
  click("Join a game");
  ASSERT_TRUE(shows("whose games are not rated"));
  enter("Zoë");
  ASSERT_TRUE(shows("Servers on this network"));
  press({"Escape"});
  EXPECT_TRUE(shows("Zoë"));
}

TEST_F(AtHome, APartyIsOpenedWithTheRulesChosenAndIsNotStoppedByOneEsc) {
  open_home();
  click("Host a party");
  click("30 min");
  click("Open the party");
  ASSERT_TRUE(shows("ultimate, 20 s a move · 30:00 left"));
  press({"Escape"});
  ASSERT_TRUE(shows("Stop your server?"));
  type("y");
  EXPECT_TRUE(shows("Host a game"));
}

TEST_F(AtHome, SeveralServersAreListedWithWhoWaitsOnEach) {
  for (const std::string bot : {"7001 --name Lin", "7002 --name Sam"}) {
    const std::string port = bot.substr(0, 4);
    enter(
        fmt::format("{} --port {} --db ~/{}.db | (read ready; {} bot 127.0.0.1:{} --level random; "
                    "cat) >/dev/null 2>&1 &",
                    shell_word(server_program), port, port, shell_word(client_program), bot));
  }
  ASSERT_TRUE(eventually([&] { return home.processes("ttt").size() == 2; }));
  run_ttt("lobby");
  EXPECT_TRUE(shows("Lin is waiting"));
  click("Sam is waiting");
  ASSERT_TRUE(shows("Waiting for an opponent"));
  click("Sam");
  EXPECT_TRUE(shows("playing against Sam"));
}

TEST_F(AtHome, APastedLinkLeadsToItsRoom) {
  enter(shell_word(server_program) + " --bind 127.0.0.2 --port 7001 --db ~/club.db >~/log 2>&1 &");
  ASSERT_TRUE(
      eventually([&] { return read_file(home / "log").find("listening") != std::string::npos; }));
  run_ttt("lobby 127.0.0.2:7001");
  click("Other server");
  click("Type an address");
  ASSERT_TRUE(shows("paste their link"));
  enter("http://127.0.0.2:7001/r/the%20den");
  EXPECT_TRUE(shows("room the den"));
}

TEST_F(AtHome, AHostSeesTheirOwnStandingsWithNoServerRunning) {
  std::filesystem::create_directories(home / "state/ttt");
  {
    Child server = home.start({server_program, "--bind", "127.0.0.1", "--port", "0", "--db",
                               home / "state/ttt/host-7753.db"});
    Pair(port_of(server.await("listening on ")), "den").play(x_takes_the_top_row);
    server.stop(SIGTERM);
  }
  run_ttt("", "xterm XDG_STATE_HOME=" + shell_word(home / "state"));
  click("Standings");
  click("you have hosted");
  EXPECT_TRUE(shows("1516"));
}

class InTheLobby : public Terminal {
 protected:
  void open_lobby() const {
    run_ttt("lobby " + server.address + " --name Ada");
    ASSERT_TRUE(shows("Quick match"));
  }

  Home elsewhere;
  Server server{elsewhere};
};

TEST_F(InTheLobby, ItStaysCurrentShowsTheRulesAndTakesThePlayerBack) {
  open_lobby();
  ASSERT_TRUE(shows("Nobody is waiting"));
  Peer lin = waiting_player(server.port, "Lin",
                            {.variant = "ultimate", .first = First::alternate, .clock = 90});
  ASSERT_TRUE(shows("Lin"));
  EXPECT_THAT(screen(), ContainsRegex("Lin +ultimate +90 s a move +by turns"));
  click("Lin");
  lin.await_status(Status::playing);
  lin.send(protocol::Leave{});
  EXPECT_TRUE(shows("Nobody is waiting"));
  EXPECT_THAT(screen(), HasSubstr("Lin (X) left the match. The match ended with no result."));
}

TEST_F(InTheLobby, NoQuickMatchStartsAStrangersClockUnseen) {
  const Peer lin = waiting_player(server.port, "Lin", {.clock = 1});
  open_lobby();
  type("m");
  EXPECT_TRUE(shows("Lin is waiting to play classic, 1 s a move."));
  press({"C-c"});
  ASSERT_TRUE(shows("ready>"));

  run_ttt("join " + server.address + " --name Ada");
  ASSERT_TRUE(shows("Lin is waiting to play classic, 1 s a move."));
  click("Quick match with no clock");
  ASSERT_TRUE(shows("Waiting for an opponent"));
  const Peer sam = waiting_player(server.port, "Sam", {.clock = 0});
  EXPECT_TRUE(shows("playing against Sam"));
}

TEST_F(InTheLobby, TheServersComputerPlaysAtTheLevelAndSideChosen) {
  open_lobby();
  type("c");
  ASSERT_TRUE(shows("Level"));
  press({"Down", "Right", "Down", "Right", "Enter"});
  EXPECT_TRUE(shows("Your move, Ada (O)."));
  EXPECT_THAT(screen(), HasSubstr("careful"));
}

TEST_F(InTheLobby, StandingsLeadToARivalryAndItsGames) {
  Pair(server.port, "den").play(x_takes_the_top_row);
  open_lobby();
  type("s");
  ASSERT_TRUE(shows("Ada (you)"));
  click("1484");
  EXPECT_TRUE(shows("Ada leads Lin 1-0."));
  click("X won");
  ASSERT_TRUE(shows("Move 0 of 5."));
  press({"End"});
  EXPECT_TRUE(shows("Ada (X) wins!"));
}

TEST_F(InTheLobby, StandingsOpenOnAVariantThatWasPlayedAndItsGamesFitTheWindow) {
  Peer x =
      waiting_player(server.port, "Augusta Ada", {.room = "den", .variant = "ultimate-majority"});
  Peer o(server.port, "Lin Huiyin", "den");
  x.play("CC CC");
  o.await_ply(1);
  o.play("TL");
  o.send(protocol::Resign{});
  x.await_status(Status::over);
  EXPECT_THAT(home.run_ttt({"standings", server.address}).out,
              AllOf(HasSubstr("Ratings in ultimate-majority"), HasSubstr("1516")));
  open_lobby();
  type("s");
  ASSERT_TRUE(shows("1516"));
  type("a");
  EXPECT_TRUE(shows("ultimate-majority  Augusta Ada  Lin Huiyin  X won (resign)"));
  resize(60, 24);
  EXPECT_TRUE(shows("…"));
  EXPECT_TRUE(shows("ultimate-majority  Augusta Ada  Lin Huiyin")) << "The selection, in full.";
}

TEST_F(InTheLobby, EscAndQLeaveAGameThatIsWatched) {
  const Pair pair(server.port, "den");
  for (const char* key : {"Escape", "q"}) {
    run_ttt("watch " + server.address);
    ASSERT_TRUE(shows("[q] Leave"));
    press({key});
    ASSERT_TRUE(shows("status 0"));
  }
}

TEST_F(InTheLobby, AServerThatStopsIsSaidToHaveAndMayComeBack) {
  open_lobby();
  server.stop(SIGTERM);
  EXPECT_TRUE(shows("This server does not answer."));
  const Server again(elsewhere, {}, server.port);
  EXPECT_TRUE(shows("Nobody is waiting"));
}

TEST_F(InTheLobby, AChoiceThatFailsLeadsBackWithTheReason) {
  const Server without(elsewhere, {"--no-computer", "--db", elsewhere / "other.db"});
  run_ttt("lobby " + without.address);
  click("Computer");
  click("Start");
  EXPECT_TRUE(shows("The computer is turned off on this server."));
  press({"Escape"});
  EXPECT_TRUE(shows("Quick match"));
}

TEST_F(Terminal, AFilesGamesAreListedToChooseFromAndCanPlayThemselves) {
  ASSERT_EQ(home.run_ttt({"arena", "--record", home / "games", "best", "quits=true"}).status, 0);
  run_ttt("replay --file ~/games");
  ASSERT_TRUE(shows("2 games"));
  press({"Down", "Enter"});
  EXPECT_TRUE(shows("Game 2: "));
  press({"C-c"});
  ASSERT_TRUE(shows("ready>"));
  run_ttt("replay --file ~/games --auto --step-ms 10");
  EXPECT_TRUE(shows("2 of 2"));
  EXPECT_TRUE(shows("wins!"));
}

TEST_F(Terminal, AClickOnAPageThatHasClosedDoesNotReachTheNext) {
  ASSERT_EQ(home.run_ttt({"arena", "--record", home / "games", "best", "random"}).status, 0);
  run_ttt("replay --file ~/games");
  ASSERT_TRUE(shows("Find a player"));
  press({"Enter"});
  ASSERT_TRUE(shows("Move 0 of"));
  const auto [x, y] = place_of("┼");
  const Descriptor terminal(::open(device().c_str(), O_RDWR | O_NOCTTY | O_CLOEXEC));
  ASSERT_EQ(::tcflow(terminal.get(), TCOOFF), 0);
  press({"Right"});
  type("q");
  click_at({x - 2, y - 1});
  click_at({x, 5});
  ASSERT_EQ(::tcflow(terminal.get(), TCOON), 0);
  ASSERT_TRUE(shows("Find a player"));
  type("q");
  EXPECT_TRUE(shows("status 0"));
}

class InLines : public testing::Test {
 protected:
  Home home;
  Server server{home};
};

TEST_F(InLines, TheLobbyTellsOfChangesAndComesBackAfterAMatch) {
  Child ada = home.ttt({"lobby", server.address, "--name", "Ada"});
  ada.await("Nobody is waiting");
  Peer lin = waiting_player(server.port, "Lin", {.clock = 90});
  EXPECT_THAT(ada.await("New: "),
              testing::StartsWith("1. player: Lin, game: classic, clock: 90 s a move"));
  ada.type("1\n");
  lin.await_status(Status::playing);
  lin.send(protocol::Leave{});
  ada.await("ended with no result");
  ada.await("Nobody is waiting");
  ada.end_input();
  EXPECT_EQ(ada.finish().status, 0);
}

TEST_F(InLines, ContinueTellsTwoSeatsApartAndOpensTheOneChosen) {
  std::vector<Peer> rivals;
  for (const char* name : {"Lin", "Sam"}) {
    rivals.push_back(waiting_player(server.port, name, {}));
    const Home other;
    Child ada = other.start({"env", "XDG_STATE_HOME=" + home / name, client_program, "join",
                             server.address, "--name", "Ada"});
    ada.await("playing against");
    ada.stop(SIGINT);
    std::filesystem::create_directories(home / "both/ttt");
    std::filesystem::copy(home / name + "/ttt/seats", home / "both/ttt/seats");
  }
  std::set<std::string> lines;
  std::set<std::string> opponents;
  for (int run = 0; run < 2; ++run) {
    Child ada = home.start({"env", "XDG_STATE_HOME=" + home / "both", client_program, "home"});
    ada.type("c\n");
    lines.insert(ada.await("2.  "));
    ada.type("2\n");  // The seat that was used last is listed first.
    opponents.insert(ada.await("playing against "));
    ada.stop(SIGINT);
  }
  EXPECT_THAT(lines, testing::SizeIs(2));
  EXPECT_THAT(opponents, testing::ElementsAre("Lin (X).", "Sam (X)."));
}

TEST_F(InLines, AScriptFillsInAForm) {
  const Finished run = home.run_ttt({"lobby", server.address}, "c\n3\n2\n\nquit\nq\n");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out, HasSubstr("You are O, playing against Computer/casual"));
}

TEST_F(InLines, ALobbyAtAWrongAddressFails) {
  const Port unused;
  const Finished run = home.run_ttt({"lobby", unused.address()});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.errors, HasSubstr(unused.address()));
}

TEST_F(InLines, StandingsGoToTheScreenAndToASpreadsheet) {
  Pair pair(server.port, "den");
  pair.play(x_takes_the_top_row);
  Peer formula(server.port, "=1+1,\"2\"", "attic");
  Peer eve(server.port, "Eve", "attic");
  formula.play("CC");
  eve.await_ply(1);
  eve.play("TL");
  eve.send(protocol::Resign{});
  formula.await_status(Status::over);

  EXPECT_THAT(home.run_ttt({"standings", server.address, "--csv", home / "club.csv"}).out,
              AllOf(ContainsRegex("Ada +1516 +1 +1 +0 +0"), HasSubstr("belongs to the device")));
  EXPECT_THAT(read_file(home / "club.csv"),
              AllOf(testing::StartsWith("name,rating,games,wins,draws,losses\n"),
                    HasSubstr("Lin,1484,1,0,0,1\n"), HasSubstr("\"'=1+1,\"\"2\"\"\",1516,")));
  EXPECT_EQ(home.run_ttt({"standings", server.address, "--name", "Lin", "--against", "Ada"}).out,
            "Ada leads Lin 1-0.\n");
  EXPECT_THAT(home.run_ttt({"standings", server.address, "--variant", "ultimate"}).out,
              HasSubstr("No game of ultimate"));
  EXPECT_THAT(home.run_ttt({"history", server.address, "--player", "eve"}).out,
              AllOf(HasSubstr("Eve (O) resigned."), Not(HasSubstr("Ada"))));
}

TEST_F(InLines, HistoryIsInLocalTime) {
  Pair(server.port, "den").play(x_takes_the_top_row);
  Peer asker(server.port);
  asker.send(protocol::Hello{});
  asker.send(protocol::ListGames{});
  const std::string utc = asker.await<protocol::GameList>().games.at(0).ended;
  const std::string expected =
      home.start({"env", "TZ=NPT-5:45", "date", "-d", utc, "+%F %R"}).finish().out;
  EXPECT_THAT(
      home.start({"env", "TZ=NPT-5:45", client_program, "history", server.address}).finish().out,
      HasSubstr(expected.substr(0, 16) + "  classic"));
}

TEST(Replaying, ItStopsWhenItsOutputIsClosed) {
  const Home home;
  ASSERT_EQ(home.run_ttt({"arena", "--record", home / "games", "best", "random"}).status, 0);
  const std::string endless =
      fmt::format("yes \"$(head -1 ~/games)\" | {} replay --file /dev/stdin | head -1",
                  shell_word(client_program));
  EXPECT_THAT(home.start({"sh", "-c", endless}).finish().out, testing::StartsWith("Game 1: "));
}

TEST(Replaying, UltimateShowsTheChancesOfEachMove) {
  const Home home;
  std::ofstream(home / "games") << protocol::encode_game(
                                       {.id = 1,
                                        .variant = "ultimate",
                                        .players = {.x = "Ada", .o = "Lin"},
                                        .moves = {"CC CC", "CC TL", "TL TL"},
                                        .result = Result::of(Mark::X, reason::resign)})
                                << "{\"id\":2,";
  const Finished run = home.run_ttt({"replay", "--file", home / "games"});
  EXPECT_THAT(run.out,
              ContainsRegex("2\\. Lin \\(O\\) played CC TL\\. Estimated chances: X [0-9]+%"));
  EXPECT_THAT(run.errors, ContainsRegex("Line 2 of .* is cut short"));
}

}  // namespace
}  // namespace ttt::test
