#include "client/system/line_input.hpp"

#include <poll.h>
#include <unistd.h>

#include <iostream>

#include "common/game/typing.hpp"
#include "common/protocol/limits.hpp"
#include "common/system/os.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

std::size_t start_of_last_character(std::string_view text) {
  std::size_t start = text.empty() ? 0 : text.size() - 1;
  while (start > 0 && first_character_size(text.substr(start)) == 0) --start;
  return start;
}

}  // namespace

LineInput::LineInput()
    : framer_(protocol::max_request_bytes, protocol::LineFramer::Ending::lf_or_cr),
      is_terminal_(::isatty(STDIN_FILENO) == 1) {}

int LineInput::descriptor() const { return ended_ ? -1 : STDIN_FILENO; }

std::optional<std::string> LineInput::next() {
  auto line = framer_.next();
  pollfd input{.fd = descriptor(), .events = POLLIN};
  if (!line && ::poll(&input, 1, 0) > 0) {
    const std::string bytes = read_some(STDIN_FILENO);
    ended_ = bytes.empty();
    if (!is_utf16_) is_utf16_ = !is_terminal_ && starts_as_utf16(bytes);
    modes_before_ ? edit(bytes) : framer_.feed(bytes);
    if (ended_) framer_.finish();
    line = framer_.next();
  }
  if (is_utf16_ == true) {
    throw std::runtime_error(
        "The input is not UTF-8 text. If an editor saved it as UTF-16, save it again as UTF-8.");
  }
  return line ? std::optional<std::string>(trim(line->text)) : std::nullopt;
}

/// A terminal gives up an unfinished line only with its editing off, and cannot be given it back.
const std::string& LineInput::take_over_line() {
  if (modes_before_ || !is_terminal_ || ::tcgetpgrp(STDIN_FILENO) != ::getpgrp()) return typed_;
  termios modes{};
  ::tcgetattr(STDIN_FILENO, &modes);
  modes_before_ = modes;
  modes.c_lflag &= ~tcflag_t{ICANON};
  modes.c_cc[VMIN] = modes.c_cc[VTIME] = 0;
  ::tcsetattr(STDIN_FILENO, TCSANOW, &modes);
  const std::string bytes = read_some(STDIN_FILENO);
  const std::size_t whole_lines = bytes.rfind('\n') + 1;
  framer_.feed(bytes.substr(0, whole_lines));
  typed_ = bytes.substr(whole_lines);

  modes.c_lflag &= ~tcflag_t{ECHO};
  modes.c_cc[VMIN] = 1;
  if (typed_.empty()) {
    give_back();
  } else {
    ::tcsetattr(STDIN_FILENO, TCSANOW, &modes);
  }
  return typed_;
}

/// Echoes and erases as the terminal would have, until the line is entered or empty.
void LineInput::edit(std::string_view keys) {
  const auto& control = modes_before_->c_cc;
  std::string echo;
  const auto keep = [&](std::size_t size) {
    const int width = display_width(typed_);
    typed_.resize(size);
    for (int column = display_width(typed_); column < width; ++column) echo += "\b \b";
  };
  for (const char key : keys) {
    const auto code = static_cast<cc_t>(key);
    if (code == control[VERASE] || key == '\b') {
      keep(start_of_last_character(typed_));
    } else if (code == control[VWERASE]) {
      keep(typed_.rfind(' ', typed_.find_last_not_of(' ')) + 1);
    } else if (code == control[VKILL]) {
      keep(0);
    } else if (key == '\n' || code >= ' ') {
      echo += key;
      typed_ += key;
      if (key == '\n') framer_.feed(std::exchange(typed_, ""));
    }
  }
  std::cout << echo << std::flush;
  if (typed_.empty()) give_back();
}

void LineInput::give_back() {
  if (modes_before_) ::tcsetattr(STDIN_FILENO, TCSANOW, &*modes_before_);
  modes_before_.reset();
}

std::optional<std::string> LineInput::await(Loop& loop) {
  while (!loop.is_interrupted()) {
    if (auto line = next(); line || ended_) return line;
    loop.wait({.readable = descriptor()});
  }
  return std::nullopt;
}

bool terminal_has_vanished() { return ::isatty(STDIN_FILENO) != 1; }

}  // namespace ttt::client
