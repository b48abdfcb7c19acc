// The real interfaces on a real terminal, which a private tmux provides.
#include <gmock/gmock.h>

#include <algorithm>
#include <csignal>
#include <sstream>

#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"
#include "tests/e2e/peer.hpp"
#include "tests/e2e/programs.hpp"

namespace ttt::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// A shell in a window of 80 by 24.
class Terminal : public testing::Test {
 protected:
  void SetUp() override {
    if (home.start({"tmux", "-V"}).finish().status != 0) GTEST_SKIP() << "tmux is not installed.";
    tmux_server_.emplace(home.command(tmux_ + Words{"-D"}));
    ASSERT_TRUE(eventually([this] { return ask({"-N", "list-sessions"}).status == 0; }));
    ask({"new-session", "-d", "-x", "80", "-y", "24", "env", "PS1=ready> ", "sh"});
    ASSERT_TRUE(shows("ready>"));
    first_settings_ = settings();
  }

  void TearDown() override {
    if (!tmux_server_) return;
    tmux_server_->stop(SIGTERM);
    EXPECT_TRUE(home.falls_quiet()) << "A client must end when its terminal vanishes.";
  }

  void run_ttt(const std::string& arguments, const std::string& term = "xterm-256color") const {
    enter("clear; TERM=" + term + " " + shell_word(client_program) + " " + arguments +
          "; echo status $?");
  }

  void type(const std::string& text) const { ask({"send-keys", "-l", text}); }
  void press(const Words& keys) const { ask(Words{"send-keys"} + keys); }
  void enter(const std::string& line) const { type(line + '\r'); }
  void resize(int width, int height) const {
    ask({"resize-window", "-x", std::to_string(width), "-y", std::to_string(height)});
    const std::string size = std::to_string(height) + " " + std::to_string(width) + "\n";
    ASSERT_TRUE(eventually([&] { return stty("size") == size; }));
  }

  std::string screen() const { return ask({"capture-pane", "-p", "-J"}).out; }

  testing::AssertionResult shows(const std::string& text) const {
    if (eventually([&] { return screen().find(text) != std::string::npos; })) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "No \"" << text << "\" on this screen:\n" << screen();
  }

  /// The column and row, from 1, where the text first appears.
  std::pair<int, int> place_of(const std::string& text) const {
    std::istringstream lines(ask({"capture-pane", "-p"}).out);
    int row = 1;
    for (std::string line; std::getline(lines, line); ++row) {
      if (const auto at = line.find(text); at != std::string::npos) {
        return {display_width(line.substr(0, at)) + 1, row};
      }
    }
    throw std::runtime_error("No " + text + " on this screen:\n" + screen());
  }

  void expect_terminal_as_it_was() const { EXPECT_EQ(settings(), first_settings_); }

  Home home;

 private:
  Finished ask(const Words& command) const { return home.start(tmux_ + command).finish(); }

  std::string stty(const std::string& question) const {
    const std::string device = ask({"display-message", "-p", "#{pane_tty}"}).out;
    return home.start({"stty", "-F", device.substr(0, device.find('\n')), question}).finish().out;
  }

  std::string settings() const {
    return stty("-g") + ask({"display-message", "-p",
                             "alternate screen #{alternate_on}, cursor #{cursor_flag}, "
                             "mouse #{mouse_any_flag}, keypad #{keypad_cursor_flag}"})
                            .out;
  }

  Words tmux_{"tmux", "-u", "-S", home / "tmux", "-f", "/dev/null"};
  std::optional<Child> tmux_server_;
  std::string first_settings_;
};

TEST_F(Terminal, MovesAreTypedOrChosenWithTheArrows) {
  run_ttt("local");
  ASSERT_TRUE(shows("Your move"));
  enter("tl");
  ASSERT_TRUE(shows("Last: TL"));
  press({"Down", "Down", "Down", "Right", "Right", "Right", "Enter"});
  EXPECT_TRUE(shows("Last: BR"));
}

TEST_F(Terminal, AClickMovesInTheSgrEncoding) {
  run_ttt("local", "xterm-256color");
  ASSERT_TRUE(shows("Your move"));
  const auto [column, row] = place_of("BR");
  const std::string button = "\x1B[<0;" + std::to_string(column) + ";" + std::to_string(row);
  type(button + "M" + button + "m");
  EXPECT_TRUE(shows("Last: BR"));
}

TEST_F(Terminal, AClickMovesInTheX10Encoding) {
  run_ttt("local", "screen");
  ASSERT_TRUE(shows("Your move"));
  const auto [column, row] = place_of("BL");
  const std::string place{static_cast<char>(' ' + column), static_cast<char>(' ' + row)};
  type("\x1B[M " + place + "\x1B[M#" + place);
  EXPECT_TRUE(shows("Last: BL"));
}

TEST_F(Terminal, AGameSurvivesAnyResize) {
  run_ttt("local");
  ASSERT_TRUE(shows("Your move"));
  resize(1, 1);
  enter("tl");
  resize(480, 154);
  ASSERT_TRUE(shows("Last: TL"));
  resize(80, 24);
  enter("cc");
  EXPECT_TRUE(shows("Last: CC"));
  EXPECT_TRUE(shows("Your move"));
}

/// Ada hosts on the terminal, and Lin is her opponent.
class Hosted : public Terminal {
 protected:
  void begin(const std::string& options = "") {
    run_ttt("host --bind 127.0.0.1 --name Ada --port " + std::to_string(port.number()) + options);
    ASSERT_TRUE(shows("ttt join " + port.address()));
    lin.emplace(port.number(), "Lin", std::nullopt);
    ASSERT_TRUE(shows("Lin"));
  }

  void win_a_game() {
    begin();
    lin->send(protocol::Resign{});
    ASSERT_TRUE(shows("X wins!"));
  }

  void expect_farewell(const std::string& status) const {
    ASSERT_TRUE(shows(status));
    EXPECT_THAT(screen(), HasSubstr("Player X has won 1 game."));
    expect_terminal_as_it_was();
  }

  void expect_a_move_out_of_turn_is_refused_for_good() {
    enter("cc");
    lin->await_ply(1);
    ASSERT_TRUE(shows("Lin (O) to move"));
    enter("br");
    ASSERT_TRUE(shows("not your turn"));
    lin->play("TL");
    ASSERT_TRUE(shows("played TL"));
    enter("bl");
    EXPECT_EQ(lin->await_ply(3).position->game().cells(), "O...X.X..");
  }

  Port port;
  std::optional<Peer> lin;
};

TEST_F(Hosted, WhatArrivesLeavesTypedTextAlone) {
  begin();
  enter("cc");
  lin->await_ply(1);
  type("say well pl");
  ASSERT_TRUE(shows("say well pl"));
  lin->send(protocol::Say{"watch this"});
  lin->play("TL");
  ASSERT_TRUE(shows("Last: TL"));
  EXPECT_TRUE(shows("watch this"));
  lin->await_ply(2);
  enter("ayed");
  EXPECT_EQ(lin->await<protocol::Chat>().text, "well played");
}

TEST_F(Hosted, TheFullScreenRefusesAMoveOutOfTurn) {
  begin();
  expect_a_move_out_of_turn_is_refused_for_good();
}

TEST_F(Hosted, PlainModeRefusesAMoveOutOfTurn) {
  begin(" --plain");
  expect_a_move_out_of_turn_is_refused_for_good();
}

TEST_F(Hosted, AStrayEnterDoesNotAnswerTheRematchQuestion) {
  win_a_game();
  lin->await_status(Status::over);
  press({"Enter", "Enter"});
  enter("say hmm");
  EXPECT_TRUE(std::holds_alternative<protocol::Chat>(lin->next().value()));
  enter("y");
  EXPECT_TRUE(lin->await<protocol::State>().again.x);
}

TEST_F(Hosted, QuitGivesTheTerminalBack) {
  win_a_game();
  enter("quit");
  expect_farewell("status 0");
}

TEST_F(Hosted, CtrlCGivesTheTerminalBack) {
  win_a_game();
  press({"C-c"});
  expect_farewell("ready>");
}

TEST_F(Hosted, SigtermGivesTheTerminalBack) {
  win_a_game();
  ::kill(home.processes("ttt").at(0), SIGTERM);
  expect_farewell("ready>");
}

TEST_F(Hosted, ADeadServerGivesTheTerminalBack) {
  win_a_game();
  ::kill(home.processes("ttt-server").at(0), SIGKILL);
  expect_farewell("status 1");
}

TEST_F(Hosted, CtrlZGivesTheTerminalBackUntilFg) {
  begin();
  press({"C-z"});
  ASSERT_TRUE(shows("ready>"));
  expect_terminal_as_it_was();
  EXPECT_THAT(screen(), Not(HasSubstr("Your move")));
  enter("fg");
  ASSERT_TRUE(shows("Your move"));
  enter("tl");
  EXPECT_TRUE(shows("Last: TL"));
}

}  // namespace
}  // namespace ttt::test
