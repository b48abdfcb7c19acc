// A real terminal for tests, which a private tmux provides.
#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>
#include <sstream>
#include <thread>

#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"
#include "tests/e2e/programs.hpp"

namespace ttt::test {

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

  /// `term` may go on with other variables: "xterm LINES=5".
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

  /// Sends bytes one at a time, as a slow link does.
  void trickle(const std::string& bytes) const {
    Words command;
    for (const char byte : bytes) {
      command = command + Words{"send-keys", "-H",
                                fmt::format("{:02x}", static_cast<unsigned char>(byte)), ";"};
    }
    ask(command);
  }

  /// A click as a hand makes it: the release comes a tenth of a second after the press.
  void click_at(std::pair<int, int> place) const {
    type(fmt::format("\x1B[<0;{};{}M", place.first, place.second));
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    type(fmt::format("\x1B[<0;{};{}m", place.first, place.second));
  }

  /// Waits for the text, and clicks on it.
  void click(const std::string& text) const {
    ASSERT_TRUE(shows(text));
    click_at(place_of(text));
  }

  std::string screen_with_colours() const { return ask({"capture-pane", "-p", "-e", "-N"}).out; }
  std::string screen() const { return ask({"capture-pane", "-p", "-J"}).out; }

  testing::AssertionResult shows(const std::string& text) const {
    if (eventually([&] { return screen().find(text) != std::string::npos; })) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "No \"" << text << "\" on this screen:\n" << screen();
  }

  bool stops_showing(const std::string& text) const {
    return eventually([&] { return screen().find(text) == std::string::npos; });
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

  Finished ask(const Words& command) const { return home.start(tmux_ + command).finish(); }

  std::string device() const {
    const std::string line = ask({"display-message", "-p", "#{pane_tty}"}).out;
    return line.substr(0, line.find('\n'));
  }

  Home home;

 private:
  std::string stty(const std::string& question) const {
    return home.start({"stty", "-F", device(), question}).finish().out;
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

}  // namespace ttt::test
