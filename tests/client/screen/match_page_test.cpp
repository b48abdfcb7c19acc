#include "client/screen/match_page.hpp"

#include <gmock/gmock.h>

#include "client/play/local_table.hpp"

namespace ttt::client::screen {
namespace {

using testing::HasSubstr;
using testing::Not;

/// A match on a screen of 80 by 24.
template <typename TableType>
class OnAScreen : public testing::Test {
 protected:
  template <typename... Arguments>
  explicit OnAScreen(Arguments&&... arguments) : table(std::forward<Arguments>(arguments)...) {}

  std::string picture() {
    page.update(Clock::now());
    Canvas canvas({80, 24}, true);
    page.draw(canvas);
    return canvas.to_string();
  }

  void type(std::string_view bytes) {
    for (const Key& key : KeyReader().read(bytes, {})) press(key);
  }

  void press(const Key& key) {
    picture();
    page.press(key);
    page.update(Clock::now());
  }

  void click(const Target& target) { press({.kind = Key::Kind::click, .clicked = target}); }
  const Scene& scene() const { return page.scene(); }
  const protocol::State& state() const { return *session.view().state; }

  TableType table;
  Session session{table, Style::letters};
  MatchPage page{session};
};

struct WithLoop {
  Loop loop;
};

class MatchPageTest : public WithLoop, public OnAScreen<LocalTable> {
 protected:
  MatchPageTest() : OnAScreen(loop, LocalMatch{.names = {.x = "Ada", .o = "Lin"}}) {}
};

TEST_F(MatchPageTest, MovesByTypingByArrowsAndByClicking) {
  type("tl\r\033[B\033[B\033[C\r");
  click(Cell{.row = 0, .col = 2});
  EXPECT_EQ(state().position->game().cells(), "X.X.....O");
}

TEST_F(MatchPageTest, AStrayEnterShowsTheCursorAndPlaysNothing) {
  type("tl\r\r");
  EXPECT_EQ(state().ply, 1);
  EXPECT_EQ(scene().cursor, (Cell{.row = 1, .col = 1}));
}

TEST_F(MatchPageTest, WithTextOnTheLineNoArrowLeadsToAMove) {
  type("zz\033[D\033[A\033[B\033[C\r\r");
  EXPECT_EQ(state().ply, 0);
}

TEST_F(MatchPageTest, AStrayEnterDoesNotAnswerTheRematchQuestion) {
  type("resign\r\r\r");
  EXPECT_EQ(state().status, Status::over);
  type("y\r");
  EXPECT_EQ(state().game, 2);
  EXPECT_THAT(picture(), HasSubstr("Game 1: Lin (O) wins!"));
}

TEST_F(MatchPageTest, ResigningByMouseTakesASecondClick) {
  click("resign");
  EXPECT_EQ(state().status, Status::playing);
  click("resign");
  EXPECT_EQ(state().status, Status::over);
  click("y");
  EXPECT_EQ(state().game, 2);
}

TEST_F(MatchPageTest, AMoveThatArrivesLeavesTheTypingAlone) {
  type("say 林x\x7F");
  table.send(protocol::Play{.move = "CC"});
  EXPECT_THAT(picture(), HasSubstr("> say 林\n"));
  EXPECT_EQ(state().ply, 1);
}

TEST_F(MatchPageTest, ATypoIsExplainedUntilTheNextKey) {
  type("ml\r");
  EXPECT_THAT(scene().alert, HasSubstr("Did you mean CL?"));
  type("c");
  EXPECT_EQ(scene().alert, "");
}

TEST_F(MatchPageTest, TheEnterThatClosesHelpDoesNothingElse) {
  type("help\r");
  EXPECT_TRUE(scene().showing_help);
  type("\r");
  EXPECT_FALSE(scene().showing_help);
  EXPECT_EQ(scene().cursor, std::nullopt);
}

/// A table whose events the test makes up.
struct PuppetTable final : Table {
  using Table::post;
  bool is_local() const override { return false; }
  void send(const protocol::Request& /*request*/) override {}
};

class RemoteMatchPage : public OnAScreen<PuppetTable> {
 protected:
  RemoteMatchPage() { table.post(Seated{.mine = {.x = true}}); }

  void show_moves(const std::vector<std::string>& moves, std::string_view variant = "classic") {
    Match match(*find_variant(variant));
    for (const std::string& move : moves) match.play(match.turn(), move);
    table.post(protocol::state_of(match, {.x = "Ada", .o = "Lin"}));
  }

  void hear(int line) {
    table.post(protocol::Chat{"Lin", Mark::O, "line " + std::to_string(line) + "."});
  }
};

TEST_F(RemoteMatchPage, AMatchThatClosedInAnEarlierRunStaysInTheLog) {
  Match match;
  match.leave(Mark::X);
  table.post(protocol::state_of(match, {.x = "Ada", .o = "Lin"}));
  table.post(Seated{.mine = {.x = true}});
  EXPECT_THAT(picture(), HasSubstr("That match is over. Lin (O) wins! Ada 0, Lin 1, 0 draws."));
}

TEST_F(RemoteMatchPage, ChatScrollsBackAndStaysPutWhileMoreArrives) {
  table.post(protocol::state_of(Match()));
  for (int line = 1; line <= 40; ++line) hear(line);
  EXPECT_THAT(picture(), testing::AllOf(HasSubstr("line 40."), Not(HasSubstr("line 20."))));
  type("\033[5~");
  EXPECT_THAT(picture(),
              testing::AllOf(HasSubstr("line 22."), HasSubstr("line 31."), HasSubstr("9 more")));
  hear(41);
  EXPECT_THAT(picture(), testing::AllOf(HasSubstr("line 22."), HasSubstr("10 more")));
  type("\033[5~\033[5~\033[5~\033[5~\033[5~");
  EXPECT_THAT(picture(), testing::AllOf(HasSubstr("You are X"), HasSubstr("line 9.")));
  type("\033[6~\033[6~\033[6~\033[6~\033[6~");
  EXPECT_THAT(picture(), testing::AllOf(HasSubstr("line 41."), Not(HasSubstr("more"))));
}

TEST_F(RemoteMatchPage, AMoveIsShownAsBeingSentUntilTheServerReplies) {
  show_moves({});
  type("br\r");
  EXPECT_THAT(picture(), HasSubstr("Sending your move, BR..."));
  EXPECT_THAT(picture(), Not(HasSubstr("Your move")));
  EXPECT_EQ(picture().find("BR"), picture().rfind("BR")) << "A mark stands in the square.";
  type("tl\r");
  EXPECT_EQ(scene().alert, "Wait a moment. Sending your move, BR...");
  table.post(ConnectionChanged{.up = false});
  EXPECT_THAT(picture(), HasSubstr("Reconnecting... Sending your move, BR..."));
  table.post(ConnectionChanged{.up = true});
  show_moves({"BR"});
  EXPECT_THAT(picture(), Not(HasSubstr("Sending")));
}

TEST_F(RemoteMatchPage, AMoveThatIsRefusedIsNoLongerBeingSent) {
  show_moves({"CC CC", "CC TL"}, "ultimate");
  type("br\r");
  EXPECT_THAT(picture(), HasSubstr("Sending your move, TL BR..."));
  table.post(Declined{*session.view().sent, Refusal("new", "No.")});
  EXPECT_THAT(picture(), testing::AllOf(HasSubstr("Your move"), Not(HasSubstr("Sending"))));
}

TEST_F(RemoteMatchPage, SoAreAResignationAndAnAnswer) {
  show_moves({});
  type("resign\r");
  EXPECT_THAT(picture(), HasSubstr("Sending your resignation..."));
  show_moves({"TL", "CL", "TC", "CC", "TR"});
  type("y\r");
  EXPECT_THAT(picture(), HasSubstr("Sending your answer..."));
}

TEST_F(RemoteMatchPage, TheWinningMoveIsLoggedBeforeTheResult) {
  show_moves({"TL", "CL", "TC", "CC", "BR"});
  show_moves({"TL", "CL", "TC", "CC", "BR", "CR"});
  picture();
  EXPECT_EQ(scene().log.at(1).text, "Lin (O) played CR.");
  EXPECT_EQ(scene().log.at(2).text, "Game 1: Lin (O) wins!");
}

TEST(AHostsMatchPage, DropsTheOtherWaysInWhenTheGameBegins) {
  PuppetTable table;
  Session session(table, Style::letters,
                  {.commands = {"ttt join first", "ttt join other"},
                   .page = net::Address{.host = "first"},
                   .page_by_name = net::Address{.host = "pc.local"},
                   .from_host = true});
  MatchPage page(session);
  const auto log_after = [&](const protocol::State& state) {
    table.post(state);
    page.update(Clock::now());
    std::string log;
    for (const Message& line : page.scene().log) log += line.text + '\n';
    return log;
  };
  table.post(Seated{.mine = {.x = true}});
  EXPECT_THAT(log_after({.room = "den", .players = {.x = protocol::Occupant{.name = "Ada"}}}),
              testing::AllOf(HasSubstr("Or: ttt join other"), HasSubstr("pc.local")));
  EXPECT_EQ(log_after(protocol::state_of(Match(), {.x = "Ada", .o = "Lin"})),
            "You are X, playing against Lin (O).\n");
}

}  // namespace
}  // namespace ttt::client::screen
