#include "client/screen/controls.hpp"

#include <gmock/gmock.h>

#include "client/play/local_table.hpp"

namespace ttt::client::screen {
namespace {

using Kind = Key::Kind;

class ControlsTest : public testing::Test {
 protected:
  ControlsTest() { controls.catch_up(); }

  void press(std::initializer_list<Kind> kinds) {
    for (const Kind kind : kinds) {
      controls.press({kind});
      controls.catch_up();
    }
  }

  /// A newline is Enter.
  void type(std::u32string_view text) {
    for (const char32_t character : text) {
      controls.press(
          {.kind = character == U'\n' ? Kind::enter : Kind::character, .character = character});
      controls.catch_up();
    }
  }

  Scene scene() const { return controls.scene(Clock::now()); }
  const protocol::State& state() const { return *session.view().state; }

  LocalTable table{Match(), {.x = "Ada", .o = "Lin"}, nullptr, nullptr};
  Session session{table, Style::letters};
  Controls controls{session};
};

TEST_F(ControlsTest, MovesByTypingByArrowsAndByClicking) {
  type(U"tl\n");
  press({Kind::down, Kind::down, Kind::right, Kind::enter});
  controls.press({.kind = Kind::click, .clicked = Cell{.row = 0, .col = 2}});
  controls.catch_up();
  EXPECT_EQ(state().position->game().cells(), "X.X.....O");
}

TEST_F(ControlsTest, AStrayEnterShowsTheCursorAndPlaysNothing) {
  type(U"tl\n\n");
  EXPECT_EQ(state().ply, 1);
  EXPECT_EQ(scene().cursor, (Cell{.row = 1, .col = 1}));
}

TEST_F(ControlsTest, AStrayEnterDoesNotAnswerTheRematchQuestion) {
  type(U"resign\n\n\n");
  EXPECT_EQ(state().status, Status::over);
  type(U"y\n");
  EXPECT_EQ(state().game, 2);
  EXPECT_EQ(scene().log.back().text, "Game 1: O wins!");
}

TEST_F(ControlsTest, AMoveThatArrivesLeavesTheTypingAlone) {
  type(U"say 林x");
  press({Kind::backspace});
  table.send(protocol::Play{.move = "CC"});
  controls.catch_up();
  EXPECT_EQ(state().ply, 1);
  EXPECT_EQ(scene().typed, "say 林");
}

TEST(Controls, AMatchThatClosedInAnEarlierRunStaysInTheLog) {
  struct Returning final : Table {
    using Table::post;
    void send(const protocol::Request& /*request*/) override {}
    void ask_for_hint() override {}
  } table;
  Match match;
  match.leave(Mark::X);
  table.post(Seated{.mine = {.x = true}});
  table.post(protocol::state_of(match));
  table.post(Seated{.mine = {.x = true}});
  Session session(table, Style::letters);
  Controls controls(session);
  controls.catch_up();
  EXPECT_EQ(controls.scene(Clock::now()).log.back().text,
            "That match is over. O wins! X won 0, and O 1.");
}

TEST_F(ControlsTest, ATypoIsExplainedUntilTheNextKey) {
  type(U"ml\n");
  EXPECT_THAT(scene().alert, testing::HasSubstr("Did you mean CL?"));
  type(U"c");
  EXPECT_EQ(scene().alert, "");
}

TEST_F(ControlsTest, TheEnterThatClosesHelpDoesNothingElse) {
  press({Kind::up});
  type(U"help\n");
  EXPECT_TRUE(scene().showing_help);
  type(U"\n");
  EXPECT_FALSE(scene().showing_help);
  EXPECT_EQ(state().ply, 0);
}

}  // namespace
}  // namespace ttt::client::screen
