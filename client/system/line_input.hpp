#pragma once

#include <optional>
#include <string>

#include "client/system/loop.hpp"
#include "common/protocol/framing.hpp"

namespace ttt::client {

/// Lines from standard input, without ever blocking and without changing the terminal's modes.
class LineInput {
 public:
  LineInput();

  bool is_terminal() const { return is_terminal_; }

  /// What to wait on for more, or -1 once there will be no more.
  int descriptor() const;

  /// The next line, trimmed, if a whole one has come.
  std::optional<std::string> next();

  /// Runs the loop until there is one. Nothing at the end of input, or after a signal.
  std::optional<std::string> await(Loop& loop);

  /// True once `next` has given nothing because the input is over.
  bool has_ended() const { return ended_; }

 private:
  protocol::LineFramer framer_;
  bool is_terminal_;
  bool ended_ = false;
};

/// Whether the terminal that standard input came from has been closed.
bool terminal_has_vanished();

}  // namespace ttt::client
