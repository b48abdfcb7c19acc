#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>

#include "client/play/view.hpp"

namespace ttt::client::plain {

/// Writes a match as it goes: each board, result and question exactly once.
class Transcript {
 public:
  /// `echo` repeats each line of input, for input that no terminal has shown.
  Transcript(std::ostream& out, std::ostream& errors, bool echo);

  /// Writes the messages, whatever is new in the view, and the question if it is not yet asked.
  void show(const Messages& messages, const View& view);

  /// Notes that the person has entered this line.
  void note_input(std::string_view line);

  /// Ends a line that a prompt has left open.
  void finish_line();

 private:
  void show(const Message& message, const View& view);
  void show_changes(const View& view);
  void ask(const View& view);
  void write(std::string_view text);
  void write_paragraph(std::string_view text);

  std::ostream& out_;
  std::ostream& errors_;
  bool echo_;
  int newlines_at_end_ = 2;  ///< Nothing written yet is as good as a blank line.
  std::optional<protocol::State> shown_;
  bool asked_ = false;
  bool inviting_ = false;
};

}  // namespace ttt::client::plain
