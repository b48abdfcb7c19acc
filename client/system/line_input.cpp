#include "client/system/line_input.hpp"

#include <poll.h>
#include <unistd.h>

#include "common/game/typing.hpp"
#include "common/protocol/limits.hpp"
#include "common/system/os.hpp"

namespace ttt::client {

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
    framer_.feed(bytes);
    if (ended_) framer_.finish();
    line = framer_.next();
  }
  return line ? std::optional<std::string>(trim(line->text)) : std::nullopt;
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
