// Matches on a real terminal, with input that arrives as people's does.
#include <fcntl.h>
#include <termios.h>

#include <array>
#include <fstream>
#include <regex>

#include "tests/e2e/peer.hpp"
#include "tests/e2e/tmux.hpp"

namespace ttt::test {
namespace {

using testing::HasSubstr;
using testing::Not;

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
  click("BR");
  EXPECT_TRUE(shows("Last: BR"));
}

TEST_F(Terminal, AClickMovesInTheX10Encoding) {
  run_ttt("local", "screen");
  ASSERT_TRUE(shows("Your move"));
  const auto [column, row] = place_of("BL");
  const std::string place{static_cast<char>(' ' + column), static_cast<char>(' ' + row)};
  type("\x1B[M " + place);
  EXPECT_TRUE(shows("Last: BL"));
  type("\x1B[M#" + place);
  enter("tl");
  EXPECT_TRUE(shows("Last: TL"));
}

TEST_F(Terminal, AClickPlaysItsOwnSquareInAVeryWideWindow) {
  resize(600, 40);
  run_ttt("local", "tmux-256color");
  ASSERT_TRUE(shows("Your move"));
  EXPECT_EQ(ask({"display-message", "-p", "#{mouse_sgr_flag}"}).out, "1\n");
  ASSERT_GT(place_of("CR").first, 223);
  click("CR");
  EXPECT_TRUE(shows("Last: CR"));
}

TEST_F(Terminal, TheKeypadTypesAndEnters) {
  run_ttt("local --style grid", "tmux-256color");
  ASSERT_TRUE(shows("Your move"));
  press({"KP2", "Space", "KP0", "KPEnter"});
  EXPECT_TRUE(shows("Last: 2 0"));
  type("\x1BOq \x1BOr\x1BOM");
  EXPECT_TRUE(shows("Last: 1 2"));
}

TEST_F(Terminal, UnknownKeysTypeNothing) {
  run_ttt("local");
  ASSERT_TRUE(shows("Your move"));
  press({"F5", "C-F12", "IC", "S-Up", "M-x"});
  trickle("\x1B[57399;5u");
  enter("cc");
  EXPECT_TRUE(shows("Last: CC"));
}

TEST_F(Terminal, AnUnknownTerminalIsTakenForXterm) {
  run_ttt("local", "xterm-unheard-of");
  ASSERT_TRUE(shows("Your move"));
  click("TR");
  EXPECT_TRUE(shows("Last: TR"));
}

TEST_F(Terminal, ADumbTerminalGetsPlainLines) {
  run_ttt("local", "dumb");
  EXPECT_TRUE(shows("Enter move for X:"));
}

TEST_F(Terminal, StaleSizeVariablesAreIgnored) {
  run_ttt("local", "xterm-256color LINES=5 COLUMNS=20");
  ASSERT_TRUE(shows("[quit]"));
  EXPECT_EQ(place_of("[quit]").second, 24);
}

TEST_F(Terminal, DirectColourGetsRedGreenAndBlue) {
  std::ofstream(home / "direct.ti")
      << "direct|direct colour,\n RGB, colors#0x1000000, pairs#0x10000,\n"
         " setaf=\\E[38;2;%p1%{65536}%/%d;%p1%{256}%/%{255}%&%d;%p1%{255}%&%dm, use=xterm,\n";
  ASSERT_EQ(home.start({"tic", "-x", "-o", home / "terminfo", home / "direct.ti"}).finish().status,
            0);
  run_ttt("local", "direct TERMINFO=" + shell_word(home / "terminfo"));
  ASSERT_TRUE(shows("Your move"));
  EXPECT_THAT(screen_with_colours(),
              testing::AllOf(HasSubstr("38;2;0;135;215"), HasSubstr("38;2;215;95;0")));
}

TEST_F(Terminal, NoColourIsHonoured) {
  run_ttt("local", "xterm-256color NO_COLOR=1");
  ASSERT_TRUE(shows("Your move"));
  EXPECT_THAT(screen_with_colours(), Not(HasSubstr("38;5")));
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
    ASSERT_TRUE(shows("Ada (X) wins!"));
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

TEST_F(Hosted, AClickDoesNotFreezeTheScreen) {
  begin();
  click_at({1, 1});
  lin->send(protocol::Say{"still there?"});
  EXPECT_TRUE(shows("still there?"));
}

TEST_F(Hosted, CtrlSDoesNotFreezeTheScreen) {
  begin();
  press({"C-s"});
  enter("tl");
  EXPECT_TRUE(shows("Last: TL"));
}

TEST_F(Hosted, AStalledTerminalHoldsNothingUpAndCatchesUpLater) {
  begin();
  const Descriptor terminal(::open(device().c_str(), O_RDWR | O_NOCTTY | O_CLOEXEC));
  ASSERT_EQ(::tcflow(terminal.get(), TCOOFF), 0);
  enter("cc");
  lin->await_ply(1);
  enter("say unseen");
  EXPECT_EQ(lin->await<protocol::Chat>().text, "unseen");
  ASSERT_EQ(::tcflow(terminal.get(), TCOON), 0);
  EXPECT_TRUE(shows("Last: CC"));
}

TEST_F(Hosted, WhileThereIsTextTheEditingKeysEditIt) {
  begin();
  type("ay god gamee");
  press({"Left", "DC", "C-Left", "Left", "Left", "o", "Home", "s", "Left", "Enter"});
  EXPECT_EQ(lin->await<protocol::Chat>().text, "good game");
  EXPECT_THAT(screen(), Not(HasSubstr("Last:")));
}

TEST_F(Hosted, ARematchIsAgreedByMouse) {
  win_a_game();
  lin->send(protocol::Again{true});
  click("Play again");
  EXPECT_TRUE(shows("game 2"));
}

TEST_F(Hosted, TheFullScreenRefusesAMoveOutOfTurn) {
  begin();
  expect_a_move_out_of_turn_is_refused_for_good();
}

TEST_F(Hosted, PlainModeRefusesAMoveOutOfTurn) {
  begin(" --plain");
  expect_a_move_out_of_turn_is_refused_for_good();
}

TEST_F(Hosted, InPlainModeALineThatChatInterruptsIsShownAgainAndCanBeEdited) {
  begin(" --plain");
  type("say good gém");
  ASSERT_TRUE(shows("say good gém"));
  lin->send(protocol::Say{"hello"});
  lin->await<protocol::Chat>();
  ASSERT_TRUE(shows("<O Lin> hello\nEnter move for X: say good gém"));
  press({"BSpace", "BSpace"});
  type("ame oops");
  press({"C-w"});
  enter("");
  EXPECT_EQ(lin->await<protocol::Chat>().text, "good game");
  EXPECT_TRUE(shows("Enter move for X: say good game"));

  type("t");
  ASSERT_TRUE(shows("good game\nt"));
  lin->send(protocol::Say{"again"});
  ASSERT_TRUE(shows("\nt\n<O Lin> again\nEnter move for X: t"));
  ::kill(home.processes("ttt").at(0), SIGTERM);
  ASSERT_TRUE(shows("status 0"));
  expect_terminal_as_it_was();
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

/// The shades that tmux's colour codes select. The terminal's own text is `ink`, on its opposite.
struct Pen {
  char ink;
  char front = ink;
  char back = static_cast<char>(~ink);
  bool reverse = false;

  void select(const std::string& codes) {
    if (codes.starts_with('0')) *this = {ink};
    if (codes == "39") front = ink;
    if (codes == "49") back = static_cast<char>(~ink);
    if (codes == "38;5;232" || codes == "38;2;8;8;8") front = '\x00';
    if (codes == "48;5;231" || codes == "48;2;255;255;255") back = '\xFF';
    if (codes == "7" || codes.ends_with(";7")) reverse = true;
  }

  char shade(bool is_inked) const { return is_inked == reverse ? back : front; }
};

/// The screen as a camera sees it, in a grey-scale image format (PGM). Each letter is a blot, and
/// as in xterm, no glyph reaches the top of its cell.
std::string picture_of(const std::string& capture, char ink) {
  constexpr std::size_t scale = 6;
  constexpr std::size_t width = 80 * scale;
  const std::regex piece("\x1B\\[([0-9;]*)m|[^\x1B]+");
  Pen pen{ink};
  std::string pixels;
  std::istringstream lines(capture);
  for (std::string line; std::getline(lines, line);) {
    std::string gap;
    std::string top;
    std::string bottom;
    for (std::sregex_iterator found(line.begin(), line.end(), piece), end; found != end; ++found) {
      pen.select((*found)[1]);
      for (const Glyph& glyph : glyphs((*found)[1].matched ? "" : found->str())) {
        gap.append(scale, pen.shade(false));
        top.append(scale, pen.shade(glyph.text != " " && glyph.text != "▄"));
        bottom.append(scale, pen.shade(glyph.text == "█" || glyph.text == "▄"));
      }
    }
    for (std::size_t y = 0; y < 2 * scale; ++y) {
      std::string row = y < scale ? top : bottom;
      if (y == 0) row = gap;
      row.resize(width, static_cast<char>(~ink));
      pixels += row;
    }
  }
  return fmt::format("P5 {} {} 255\n", width, pixels.size() / width) + pixels;
}

class Inviting : public Terminal {
 protected:
  void expect_scannable(const std::string& options, const std::string& term,
                        const std::string& command = "host") {
    if (home.start({"zbarimg", "--version"}).finish().status != 0) {
      GTEST_SKIP() << "zbarimg is not installed.";
    }
    run_ttt(fmt::format("{} --bind 127.0.0.1 --port {} {}", command, port.number(), options), term);
    ASSERT_TRUE(shows(command == "host" ? "[quit]" : "[Esc]"));
    ASSERT_TRUE(shows("ttt join " + port.address()));
    const std::string shown = screen();
    std::smatch link;
    ASSERT_TRUE(
        std::regex_search(shown, link, std::regex("http://" + port.address() + "/[rp]/\\S+")))
        << shown;
    for (const char ink : {'\x10', '\xE0'}) {
      std::ofstream(home / "screen.pgm") << picture_of(screen_with_colours(), ink);
      EXPECT_EQ(
          home.start({"zbarimg", "--quiet", "--raw", "--nodbus", home / "screen.pgm"}).finish().out,
          link.str() + '\n')
          << shown;
    }
  }

  Port port;
};

TEST_F(Inviting, TheCodeScansOnLightAndDarkTerminals) { expect_scannable("", "xterm-256color"); }

TEST_F(Inviting, TheCodeScansInDirectColourAndLeavesRoomForTheLinkToWatch) {
  expect_scannable("--room den", "xterm COLORTERM=truecolor");
  EXPECT_TRUE(shows("To watch:      http://" + port.address() + "/r/den?watch"));
}

TEST_F(Inviting, APartysCodeScans) { expect_scannable("", "xterm-256color", "party"); }

TEST_F(Inviting, APrivateRoomsLongerCodeScansWithoutColourToo) {
  expect_scannable("--private", "tmux-256color NO_COLOR=1");
}

}  // namespace
}  // namespace ttt::test
