#pragma once

#include <termios.h>

#include <optional>
#include <string>

#include "client/system/loop.hpp"
#include "common/protocol/framing.hpp"

namespace ttt::client {

/// Lines from standard input, without ever blocking. The terminal itself edits them, except for
/// the rest of a line that `take_over_line` has taken from it.
class LineInput {
 public:
  LineInput();
  ~LineInput() { give_back(); }
  LineInput(const LineInput&) = delete;
  LineInput& operator=(const LineInput&) = delete;

  bool is_terminal() const { return is_terminal_; }

  /// What to wait on for more, or -1 once there will be no more.
  int descriptor() const;

  /// The next line, trimmed, if a whole one has come. Throws std::runtime_error for UTF-16.
  std::optional<std::string> next();

  /// What a person has typed of a line so far, to show again after output that interrupts it.
  const std::string& take_over_line();

  /// Runs the loop until there is one. Nothing at the end of input, or after a signal.
  std::optional<std::string> await(Loop& loop);

  /// True once `next` has given nothing because the input is over.
  bool has_ended() const { return ended_; }

 private:
  void edit(std::string_view keys);
  void give_back();

  protocol::LineFramer framer_;
  bool is_terminal_;
  bool ended_ = false;
  std::optional<bool> is_utf16_;         ///< Known from the first bytes.
  std::optional<termios> modes_before_;  ///< While a line is taken over.
  std::string typed_;                    ///< That line.
};

/// Whether the terminal that standard input came from has been closed.
bool terminal_has_vanished();

}  // namespace ttt::client
