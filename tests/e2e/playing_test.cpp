// The commands that people use, against a real server.
#include <gmock/gmock.h>

#include <csignal>
#include <list>

#include "tests/e2e/peer.hpp"
#include "tests/e2e/programs.hpp"

namespace ttt::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

Finished in_shell(const Home& home, const std::string& arguments) {
  return home.start({"sh", "-c", "exec \"$0\" " + arguments, client_program}).finish();
}

TEST(CommandLine, BothProgramsGiveHelpWithExamplesAndAVersion) {
  const Home home;
  for (const char* program : {client_program, server_program}) {
    const Finished help = home.start({program, "--help"}).finish();
    EXPECT_EQ(help.status, 0);
    EXPECT_THAT(help.out, HasSubstr("Examples:"));
    const Finished version = home.start({program, "--version"}).finish();
    EXPECT_EQ(version.status, 0);
    EXPECT_THAT(version.out, HasSubstr(TTT_VERSION));
  }
  for (const std::string command :
       {"host", "join", "local", "rooms", "watch", "history", "replay", "bot", "arena", "check"}) {
    EXPECT_THAT(home.run_ttt({command, "--help"}).out, HasSubstr("Examples:\n  ttt " + command));
  }
}

TEST(CommandLine, WrongUsageIsStatusTwoAndPointsToHelp) {
  const Home home;
  const std::string address = Port().address();
  for (const Words& arguments :
       std::vector<Words>{{},
                          {"--dance"},
                          {"local", "--style", "fancy"},
                          {"local", "--vs", "genius"},
                          {"local", "--name", std::string(33, 'a')},
                          {"join", "127.0.0.1:99999"},
                          {"join", address, "--clock", "0"},
                          {"watch", address, "--room", ""},
                          {"local", "--as", "o"},
                          {"join", address, "--vs", "best", "--room", "den"},
                          {"replay", address},
                          {"bot", address},
                          {"arena", "best"},
                          {"arena", "best", "./bot"},
                          {"check"}}) {
    const Finished run = home.run_ttt(arguments);
    EXPECT_EQ(run.status, 2) << testing::PrintToString(arguments);
    EXPECT_THAT(run.errors, HasSubstr("--help"));
    EXPECT_THAT(run.out, IsEmpty());
  }
  EXPECT_EQ(home.start({server_program, "--bind", "127.0.0.1", "--port", "x"}).finish().status, 2);
}

TEST(CommandLine, AnUnknownCommandIsStatusTwoAndPointsToHelp) {
  const Finished run = Home().run_ttt({"dance"});
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.errors, HasSubstr("ttt help"));
  EXPECT_THAT(run.out, IsEmpty());
}

TEST(CommandLine, AClosedStreamIsAsGoodAsAnEmptyOne) {
  const Home home;
  EXPECT_EQ(in_shell(home, "local <&-").status, 0);
  EXPECT_EQ(in_shell(home, "arena best best --record ~/games >&-").status, 0);
  EXPECT_THAT(read_file(home / "games"), StartsWith("{"));
}

TEST(CommandLine, LostOutputIsAFailureUnlessItsReaderLeft) {
  const Home home;
  const Finished full = in_shell(home, "arena best best >/dev/full");
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.errors, HasSubstr("Cannot write"));
  EXPECT_THAT(in_shell(home, "arena best best | true").errors, IsEmpty());
}

TEST(Local, AScriptPlaysTheComputerUntilItsInputEnds) {
  const Finished run = Home().run_ttt({"local", "--vs", "best"}, "\xEF\xBB\xBF tl \r\nresign");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out,
              AllOf(HasSubstr("played CC."), HasSubstr("O wins!"), Not(HasSubstr("\x1B"))));
  EXPECT_THAT(run.errors, IsEmpty());
}

TEST(Local, AScriptMayEndItsLinesInAnyWay) {
  const Finished run = Home().run_ttt({"local"}, "TL\rCL\r\nTC\nCC\rTR\r");
  EXPECT_THAT(run.out, HasSubstr("X wins!"));
  EXPECT_THAT(run.errors, IsEmpty());
}

TEST(Local, AScriptInUtf16IsRefusedByThatName) {
  using namespace std::string_literals;
  for (const std::string& script : {"\xFF\xFET\0L\0\n\0"s, "\xFE\xFF\0T\0L\0\n"s, "T\0L\0\n\0"s}) {
    const Finished run = Home().run_ttt({"local"}, script);
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.errors, testing::AllOf(HasSubstr("UTF-16"), Not(HasSubstr("not a move"))));
  }
}

TEST(Local, AnInterruptedGameIsContinuedOnce) {
  const Home home;
  for (const int signal : {SIGINT, SIGKILL}) {
    Child first = home.ttt({"local", "--name", "Ada"});
    first.type("TL\nCL\nTC\nCC\n");
    first.await("C  O | O |");
    EXPECT_EQ(first.stop(signal).errors.find("local --continue") != std::string::npos,
              signal == SIGINT);
    EXPECT_THAT(
        home.run_ttt({"local", "--continue"}, "TR\nreview\nN\n").out,
        AllOf(HasSubstr("Carrying on"), HasSubstr("X wins!"), HasSubstr("5. Ada (X) played TR.")));
    const Finished again = home.run_ttt({"local", "--continue"});
    EXPECT_EQ(again.status, 1);
    EXPECT_THAT(again.errors, HasSubstr("no interrupted game"));
  }
}

TEST(Local, OnlyTheFirstGameOfUltimateExplainsTheForcedBoard) {
  const Home home;
  const auto play = [&] { return home.run_ttt({"local", "--variant", "ultimate"}, "CC TL\n").out; };
  EXPECT_THAT(play(), HasSubstr("picks the next board"));
  EXPECT_THAT(play(), Not(HasSubstr("picks the next board")));
}

TEST(Joining, ARefusedConnectionSaysWhatToCheck) {
  const Port unused;
  const Finished run = Home().run_ttt({"join", unused.address()});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.errors, AllOf(HasSubstr(unused.address()), HasSubstr("refused; check")));
}

TEST(Joining, AnotherKindOfServerIsRecognised) {
  const Home home;
  const Port port;
  port.listen();
  Child ada = home.ttt({"join", port.address()});
  const Descriptor connection = port.accept();
  send_all(connection, "HTTP/1.1 400 Bad Request\r\n\r\n");
  const Finished run = ada.finish();
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.errors, HasSubstr("not a ttt server"));
}

TEST(Joining, AnAddressThatNeverAnswersIsGivenUp) {
  const Port silent;
  silent.listen();
  const Finished run = Home().run_ttt({"join", silent.address()});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.errors, HasSubstr("in 10 seconds"));
}

class OnAServer : public testing::Test {
 protected:
  Child join(const std::string& name, const Words& options = {}) const {
    return home.ttt(Words{"join", server.address, "--name", name} + options);
  }

  Home home;
  Server server{home};
};

TEST_F(OnAServer, TwoPeoplePlayAWholeMatchInDifferentStyles) {
  Child ada = join("Ada");
  ada.await("Waiting for an opponent");
  Child lin = join("Lin", {"--style", "grid"});
  ada.type("TL\nML\nCC\nTC\nTR\nY\nCC\nBR\nTR\nyes\n");
  lin.type("1\n1\n2\n0\ny\n0\n0\n1\n0\n2\n0\n");
  ada.await("O wins!");
  ada.await("Waiting for Lin (O) to answer");
  lin.type("no\n");

  for (const Finished& run : {ada.finish(), lin.finish()}) {
    EXPECT_EQ(run.status, 0);
    EXPECT_THAT(run.out, HasSubstr("X wins!\n\nScoreboard:\nPlayer X has won 1 game.\n"
                                   "Player O has won 0 games.\n"));
    EXPECT_THAT(run.out, HasSubstr("O wins!\n\nScoreboard:\nPlayer X has won 1 game.\n"
                                   "Player O has won 1 game.\n"));
  }
  EXPECT_THAT(ada.out(), AllOf(HasSubstr("T  X | X | X\n"), HasSubstr("Lin (O) left")));
  EXPECT_THAT(lin.out(), HasSubstr(" X | X | X \n---|---|---\n"));
  EXPECT_THAT(ada.errors(), AllOf(HasSubstr("Did you mean CL?"), HasSubstr("CC is taken.")));
  EXPECT_EQ(server.stop(SIGTERM).status, 0);
}

TEST_F(OnAServer, NoTypoCostsATurnAndTheEndOfInputLeaves) {
  Child ada = join("Ada");
  ada.await("Waiting for an opponent");
  Peer lin(server.port, "Lin", std::nullopt);
  ada.type("\n\xFF\xFE\n\x1B[A\n" + std::string(10'000, 'x') + "\nCC\n");
  EXPECT_EQ(lin.await_ply(1).position->game().cells(), "....X....");
  ada.end_input();
  lin.play("TL");
  EXPECT_EQ(lin.await_status(Status::closed).result->reason, "left");
  const Finished run = ada.finish();
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out + run.errors, Not(HasSubstr("\x1B")));
}

TEST_F(OnAServer, AFullRoomIsAFailure) {
  const Pair pair(server.port, "den");
  const Finished run = join("Eve", {"--room", "DEN"}).finish();
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.errors, ContainsRegex("full|two players"));
}

TEST_F(OnAServer, APortInUseSaysWhatToDo) {
  const Words where{"--bind", "127.0.0.1", "--port", std::to_string(server.port)};
  for (const Words& program : {Words{server_program}, Words{client_program, "host"}}) {
    const Finished run = Home().start(program + where).finish();
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.errors, AllOf(HasSubstr("in use"), HasSubstr("--port")));
  }
}

TEST_F(OnAServer, RoomsListsAllButThePrivateOnes) {
  EXPECT_THAT(home.run_ttt({"rooms", server.address}).out, HasSubstr("Nobody"));
  const Pair pair(server.port, "den");
  Child hidden = join("Eve", {"--room", "attic", "--private"});
  hidden.await("Waiting for an opponent");
  std::list<Peer> more_than_a_page;
  for (int i = 100; i <= 200; ++i) {
    more_than_a_page.emplace_back(server.port, "Sam", "table" + std::to_string(i));
  }
  EXPECT_THAT(home.run_ttt({"rooms", server.address}).out,
              AllOf(ContainsRegex("den +classic +playing +Ada +Lin"),
                    ContainsRegex("table200 +classic +waiting +Sam"), Not(HasSubstr("attic"))));
}

TEST_F(OnAServer, RoomsAreListedInTheOrderOfTheirNumbers) {
  const Peer ten(server.port, "Ada", "pair10");
  const Peer two(server.port, "Lin", "Pair2");
  const std::string list = home.run_ttt({"rooms", server.address}).out;
  EXPECT_LT(list.find("Pair2"), list.find("pair10")) << list;
}

TEST_F(OnAServer, NoLinkThatIsHandedOutMakesARoom) {
  const std::string rooms = "http://" + server.address + "/r/";
  for (const char* path : {"den?join", "den?join).", "quick-12ab34", "table-1.", "private-01234"}) {
    const Finished run = home.run_ttt({"join", rooms + path});
    EXPECT_EQ(run.status, 1) << path;
    EXPECT_THAT(run.errors, HasSubstr("no such table")) << path;
  }
  Child ada = home.ttt({"join", rooms + "pair3.", "--name", "Ada"});
  EXPECT_EQ(ada.await("--room "), "pair3");
  Child teacher = home.ttt({"join", rooms + "pair3?watch"});
  teacher.await("Waiting for an opponent");
  const Peer lin(server.port, "Lin", "pair3");
  teacher.await("Watching Ada (X) against Lin (O).");
}

TEST_F(OnAServer, AHeldRoomWaitsForItsMakerWhoThenReadsWhatWasSaid) {
  Child first_run = join("Ada", {"--room", "den", "--clock", "1"});
  first_run.await("Waiting for an opponent");
  first_run.stop(SIGKILL);
  ASSERT_TRUE(eventually([&] {
    return home.run_ttt({"rooms", server.address}).out.find("away") != std::string::npos;
  }));
  Child quitter = join("Eve", {"--room", "den"});
  quitter.await("Waiting for Ada to come back.");
  quitter.stop(SIGINT);

  Peer lin(server.port, "Lin", "den");
  lin.send(protocol::Say{"anybody there?"});
  lin.await<protocol::Chat>();
  join("Ada", {"--room", "den"}).await("<O Lin> anybody there?");
}

TEST_F(OnAServer, AFinishedGameIsReviewedButAPersonIsNotPlayedWithHints) {
  Peer ada(server.port, "Ada", "den");
  Child lin = join("Lin", {"--room", "den"});
  lin.type("hint\nundo\nTL\nTC\nreview\nn\n");
  int ply = 0;
  for (const char* square : {"CL", "CC", "CR"}) {
    ada.await_ply(std::exchange(ply, ply + 2));
    ada.play(square);
  }
  const Finished run = lin.finish();
  EXPECT_THAT(run.out, HasSubstr("CR was better."));
  EXPECT_THAT(run.errors, testing::ContainsRegex("\"hint\" is for .*\"undo\" is for"));
}

TEST_F(OnAServer, AFinishedGameIsListedAndReplayed) {
  Pair(server.port, "den").play({"TL", "CL", "TC", "CC", "TR"});
  EXPECT_THAT(home.run_ttt({"history", server.address}).out,
              ContainsRegex("1 .* classic +Ada +Lin +X wins!"));
  EXPECT_THAT(home.run_ttt({"replay", server.address, "1"}).out,
              AllOf(HasSubstr("2. Lin (O) played CL.\nMistake"), HasSubstr("X wins!")));
  const Finished missing = home.run_ttt({"replay", server.address, "2"});
  EXPECT_EQ(missing.status, 1);
  EXPECT_THAT(missing.errors, HasSubstr("no game 2"));
}

TEST_F(OnAServer, ASpectatorFollowsTheMatchAndItsChatToTheEnd) {
  const Words watch{"watch", server.address, "--room", "den"};
  EXPECT_EQ(home.run_ttt(watch).status, 1);
  Pair pair(server.port, "den");
  Child eve = home.ttt(watch);
  eve.await("Watching Ada (X) against Lin (O).");
  pair.x.send(protocol::Say{"good luck"});
  pair.play({"TL", "CL", "TC", "CC", "TR"});
  pair.o.send(protocol::Again{false});
  const Finished run = eve.finish();
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out, AllOf(HasSubstr("Ada> good luck"), HasSubstr("Lin (O) played CC."),
                             HasSubstr("X wins!"), Not(HasSubstr("play again"))));
}

TEST_F(OnAServer, ChatGoesBothWaysWhileAPromptWaits) {
  Child ada = join("Ada");
  ada.await("Waiting for an opponent");
  Peer lin(server.port, "Lin", std::nullopt);
  ada.type("say Hello, Lin\n");
  EXPECT_EQ(lin.await<protocol::Chat>().text, "Hello, Lin");
  lin.send(protocol::Say{"Hello, Ada"});
  EXPECT_EQ(ada.await("Lin> "), "Hello, Ada");
}

TEST_F(OnAServer, RunningOutOfTimeLosesAGameThatHasBegun) {
  Child ada = join("Ada", {"--clock", "1"});
  ada.await("Waiting for an opponent");
  Peer lin(server.port, "Lin", std::nullopt);
  ada.await("The clock has not begun");
  ada.type("CC\n");
  lin.await_ply(1);
  lin.play("TL");
  ada.await("the clock is running");
  ada.await("Ada (X) ran out of time.");
  EXPECT_THAT(ada.await("Player O has won "), StartsWith("1 game"));
}

TEST_F(OnAServer, StoppingWhileWaitingLeavesNoRoomBehind) {
  Child ada = join("Ada", {"--room", "den"});
  ada.await("Waiting for an opponent");
  EXPECT_THAT(ada.stop(SIGINT).errors, IsEmpty());
  EXPECT_THAT(home.run_ttt({"rooms", server.address}).out, HasSubstr("Nobody"));
}

TEST_F(OnAServer, ASeatIsKeptForAStatedTimeAndNewGivesItUp) {
  Peer ada(server.port, "Ada", "den");
  Child lin = join("Lin", {"--room", "den"});
  ada.await_status(Status::playing);
  ada.play("CC");
  lin.type("TL\n");
  ada.await_ply(2);
  EXPECT_THAT(lin.stop(SIGINT).errors, HasSubstr("Your seat is kept for 120 seconds"));
  Child afresh = join("Lin", {"--new"});
  EXPECT_EQ(ada.await_status(Status::closed).result->winner, Mark::X);
  afresh.await("Waiting for an opponent");
}

TEST_F(OnAServer, TheRivalryIsShownOnSittingDownAndAfterEachGame) {
  Pair(server.port, "attic").play({"TL", "CL", "TC", "CC", "TR"});
  Peer lin(server.port, "Lin", "den");
  Child ada = join("Ada", {"--room", "den"});
  ada.await("Ada leads Lin 1-0.");
  lin.play("CC");
  ada.type("TL\n");
  lin.await_ply(2);
  lin.send(protocol::Resign{});
  ada.await("Ada leads Lin 2-0.");
}

TEST_F(OnAServer, TheServersComputerTakesTheOtherSide) {
  const Finished run =
      home.run_ttt({"join", server.address, "--vs", "best", "--as", "o"}, "resign\nN\n");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out, AllOf(HasSubstr("Enter move for O:"), HasSubstr("X wins!")));
}

TEST_F(OnAServer, TheServersComputerGivesHintsAndTakesMovesBack) {
  const Finished run = home.run_ttt({"join", server.address, "--vs", "best"},
                                    "undo\nTC\nhint\nundo\nCC\nresign\nreview\nn\n");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.errors, HasSubstr("no move to take back"));
  EXPECT_THAT(run.out, testing::ContainsRegex("Hint: try ..\\. It draws, with best play\\..*"
                                              "Took back the move\\..*1\\. .* played CC\\."));
}

TEST_F(OnAServer, ASpectatorWithNoRoomFollowsOneMatchAfterAnother) {
  Child eve = home.ttt({"watch", server.address});
  for (const char* room : {"den", "attic"}) {
    eve.await("Waiting for a match to watch");
    const Pair pair(server.port, room);
    eve.await("Watching Ada (X) against Lin (O).");
    pair.x.send(protocol::Leave{});
    eve.await("Ada (X) left the match.");
  }
  EXPECT_EQ(eve.stop(SIGINT).status, 0);
}

TEST_F(OnAServer, ABotAtAPaceTakesAtLeastThatLongOverAMove) {
  Peer ada(server.port, "Ada", "den");
  const Child bot =
      home.ttt({"bot", server.address, "--room", "den", "--level", "random", "--pace-ms", "400"});
  ada.await_ply(0);
  const auto asked = std::chrono::steady_clock::now();
  ada.play("CC");
  ada.await_ply(2);
  EXPECT_GE(std::chrono::steady_clock::now() - asked, std::chrono::milliseconds(400));
}

class Hosting : public testing::Test {
 protected:
  Child host(const Words& options = {}) const {
    return home.ttt(Words{"host", "--bind", "127.0.0.1", "--port", std::to_string(port.number()),
                          "--name", "Ada"} +
                    options);
  }

  Home home;
  Port port;
};

TEST_F(Hosting, TheJoinLineWorksInAShellAndQuitLeavesNothingBehind) {
  Child ada = host({"--room", "Ada's den"});
  const std::string arguments = ada.await("ttt join ");
  Child lin = home.start({"sh", "-c", "exec \"$0\" join --name Lin " + arguments, client_program});
  ada.await("playing against Lin");
  ada.type("quit\n");

  const Finished run = ada.finish();
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.errors, IsEmpty()) << "The server's log stays off the screen.";
  EXPECT_EQ(lin.finish().status, 0);
  EXPECT_THAT(lin.out(), HasSubstr("Ada (X) left the match."));
  EXPECT_THAT(home.processes(), IsEmpty());
}

TEST_F(Hosting, TheLinkLeadsToTheHostsOwnRoomUnlessThereIsNoPage) {
  Child ada = host({"--room", "my den", "--allow-host", "a.test", "--allow-host", "b.test"});
  const std::string link = "http://" + ada.await("http://");
  EXPECT_EQ(link, "http://" + port.address() + "/r/my%20den?join");
  EXPECT_EQ(ada.await("http://"), port.address() + "/r/my%20den?watch");
  home.ttt({"join", link, "--name", "Lin"}).await("playing against Ada");
  ada.stop(SIGINT);

  Child without = host({"--no-web", "--new"});
  without.await("Waiting for an opponent");
  EXPECT_THAT(without.out(), Not(HasSubstr("http://")));
}

TEST_F(Hosting, AHostCanKeepServingAfterItsOwnMatch) {
  Child ada = host({"--keep-serving"});
  ada.await("Waiting for an opponent");
  Pair others(port.number(), "den");
  const Peer lin(port.number(), "Lin", std::nullopt);
  ada.type("resign\nN\n");
  ada.await("Still serving");
  EXPECT_EQ(others.play({"CC", "TL"}).ply, 2);
  ada.type("quit\n");
  EXPECT_EQ(ada.finish().status, 0);
  EXPECT_THAT(home.processes(), IsEmpty());
}

TEST_F(Hosting, TheHostIsWarnedOfOtherMatches) {
  Child ada = host();
  ada.await("Waiting for an opponent");
  const Pair others(port.number(), "den");
  const Peer lin(port.number(), "Lin", std::nullopt);
  ada.type("quit\n");
  EXPECT_THAT(ada.finish().errors, HasSubstr("1 other match in play"));
}

TEST_F(Hosting, TheWarningCountsRightWhenTheHostsOwnOpponentIsAway) {
  Child ada = host();
  ada.await("Waiting for an opponent");
  const Pair others(port.number(), "den");
  {
    const Peer lin(port.number(), "Lin", std::nullopt);
  }
  ada.await("Lin (O) is away");
  EXPECT_THAT(ada.stop(SIGINT).errors, HasSubstr("1 other match in play"));
}

TEST_F(Hosting, AKilledHostTakesItsServerAlongAndCarriesOnWhenRunAgain) {
  Child ada = host();
  ada.await("Waiting for an opponent");
  const Home lins_home;
  Child lin = lins_home.ttt({"join", port.address(), "--name", "Lin"});
  ada.type("CC\n");
  lin.await("Enter move for O");
  ada.stop(SIGKILL);
  EXPECT_TRUE(home.falls_quiet());

  Child again = host();
  lin.type("TL\n");
  again.await("T  O |   |\n  ---+---+---\nC    | X |\n");
  again.type("BR\n");
  lin.await("Ada (X) played BR.");
  const Finished run = again.stop(SIGINT);
  EXPECT_THAT(run.errors, AllOf(HasSubstr("seat is kept"), Not(HasSubstr("other match"))));
}

TEST_F(Hosting, TheHostIsToldWhenItsServerIsKilled) {
  Child ada = host();
  ada.await("Waiting for an opponent");
  ::kill(home.processes("ttt-server").at(0), SIGKILL);
  const Finished run = ada.finish();
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.errors, HasSubstr("server has stopped"));
}

}  // namespace
}  // namespace ttt::test
