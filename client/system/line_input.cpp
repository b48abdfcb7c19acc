#include "client/system/line_input.hpp"

#include <unistd.h>

#include "client/system/waiting.hpp"
#include "common/game/typing.hpp"
#include "common/protocol/limits.hpp"

namespace ttt::client {

LineInput::LineInput()
    : framer_(protocol::max_request_bytes), is_terminal_(::isatty(STDIN_FILENO) == 1) {}

int LineInput::descriptor() const { return ended_ ? -1 : STDIN_FILENO; }

std::optional<std::string> LineInput::next() {
  auto line = framer_.next();
  if (!line && !ended_ && is_readable(STDIN_FILENO)) {
    const std::string bytes = read_some(STDIN_FILENO);
    ended_ = bytes.empty();
    framer_.feed(bytes);
    if (ended_) framer_.finish();
    line = framer_.next();
  }
  return line ? std::optional<std::string>(trim(line->text)) : std::nullopt;
}

bool terminal_has_vanished() { return ::isatty(STDIN_FILENO) != 1; }

}  // namespace ttt::client
