// What a person at a terminal sees when the link dies or the program is stopped, and with --trace.
#include <regex>

#include "tests/e2e/peer.hpp"
#include "tests/e2e/relay.hpp"
#include "tests/e2e/tmux.hpp"

namespace ttt::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// Lin has opened a game in the room "den", and waits for an opponent.
class AgainstLin : public Terminal {
 protected:
  void sit_down(const std::string& address, const std::string& options = "") {
    run_ttt("join " + address + " --room den --name Ada " + options);
    lin.await_ply(0);
    lin.play("TL");
  }

  Home elsewhere;
  Server server{elsewhere, {"--grace", "600"}};
  Peer lin{server.port, "Lin", "den"};
};

TEST_F(AgainstLin, AMoveOnADeadLinkIsShownAsBeingSent) {
  Relay relay(server.port);
  sit_down(relay.address());
  ASSERT_TRUE(shows("Your move"));
  relay.cut(Relay::Cut::both_ways);
  enter("cc");
  EXPECT_TRUE(shows("Sending your move, CC..."));
}

TEST_F(AgainstLin, InPlainModeToo) {
  Relay relay(server.port);
  sit_down(relay.address(), "--plain");
  ASSERT_TRUE(shows("Enter move for O"));
  relay.cut(Relay::Cut::both_ways);
  enter("cc");
  EXPECT_TRUE(shows("Sending your move, CC..."));
}

TEST_F(AgainstLin, AfterACrashContinueIsFirstSelectedAndCountingDown) {
  sit_down(server.address);
  ASSERT_TRUE(shows("Your move"));
  ::kill(home.processes("ttt").at(0), SIGKILL);
  ASSERT_TRUE(shows("status 137"));
  type("stty sane\n");
  run_ttt("home");
  ASSERT_TRUE(shows("▸ [c] Continue"));
  EXPECT_LT(place_of("Continue").second, place_of("Host a game").second);
  const std::string shown = screen();
  std::smatch time;
  ASSERT_TRUE(std::regex_search(shown, time, std::regex(R"(You have (10|9|8):\d\d left)")))
      << shown;
  EXPECT_TRUE(stops_showing(time.str()));
  press({"Enter"});
  EXPECT_TRUE(shows("Your move"));
}

TEST_F(AgainstLin, ATraceOnTheTerminalMeansPlainMode) {
  sit_down(server.address, "--trace");
  EXPECT_TRUE(shows("Enter move for O"));
  EXPECT_TRUE(shows(R"(received {"type":"pong"})"));
}

TEST_F(AgainstLin, ATraceInAFileLeavesTheFullScreenAlone) {
  sit_down(server.address, "--trace 2>" + shell_word(home / "trace"));
  ASSERT_TRUE(shows("Your move"));
  EXPECT_THAT(screen(), Not(HasSubstr("type\"")));
  EXPECT_THAT(read_file(home / "trace"), HasSubstr(R"("last":"TL")"));
}

TEST(Trace, HasEachLineAtBothEndsAndNoSecret) {
  const Home home;
  Server server(home, {"--trace"});
  Child bot = home.ttt({"bot", server.address, "--level", "random", "--room", "den", "--trace"});
  bot.await("Waiting for an opponent");
  const Finished ada = home.run_ttt({"join", server.address, "--room", "den", "--trace"}, "quit\n");
  Peer stranger(server.port);
  stranger.send_bytes("\x1B[2J\n");
  stranger.await<Refusal>();

  const std::string log = server.stop(SIGTERM).errors;
  EXPECT_THAT(log, AllOf(HasSubstr(R"(received from 1: {"type":"hello")"),
                         HasSubstr(R"(sent to 1: {"type":"welcome")"), HasSubstr(": ?[2J\n")));
  EXPECT_THAT(ada.errors, AllOf(HasSubstr(R"(sent     {"type":"leave"})"),
                                HasSubstr(R"(received {"type":"welcome")")));
  EXPECT_THAT(ada.out, Not(HasSubstr("type\"")));
  for (const std::string& trace : {log, ada.errors, bot.stop(SIGTERM).errors}) {
    EXPECT_THAT(trace, AllOf(HasSubstr(R"("token":"***")"), HasSubstr(R"("key":"***")")));
    EXPECT_FALSE(std::regex_search(trace, std::regex(R"re("(token|key)":"[^*])re")));
  }
}

}  // namespace
}  // namespace ttt::test
