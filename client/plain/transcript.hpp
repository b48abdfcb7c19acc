#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "client/play/view.hpp"

namespace ttt::client::plain {

/// A piece of output, for standard output or standard error.
struct Text {
  bool is_error = false;
  std::string text;
};

/// Writes a match as it goes: each board, result and question exactly once. It does no output
/// itself.
class Transcript {
 public:
  /// `echo` repeats each line of input, for input that no terminal has shown.
  explicit Transcript(bool echo) : echo_(echo) {}

  /// Writes the messages, and whatever is new in the view.
  void show(const Messages& messages, const View& view);

  /// Writes the view's question, unless it has been asked.
  void ask(const View& view);

  /// What has been written interrupts a line that is being typed. So it begins on a line of its
  /// own, and the question and the typing are repeated after it.
  void repeat_typing(const View& view, std::string_view typed);

  /// Notes that the person has entered this line.
  void note_input(std::string_view line);

  /// Notes that the terminal has echoed a Ctrl-C, with no line ending.
  void note_interruption() { newlines_at_end_ = 0; }

  /// Ends a line that a prompt has left open.
  void finish_line();

  bool has_untaken() const { return !untaken_.empty(); }

  /// What has been written since this was last called.
  std::vector<Text> take() { return std::exchange(untaken_, {}); }

 private:
  void show(const Message& message, const View& view);
  void show_changes(const View& view);
  void write(std::string_view text);
  void write_paragraph(std::string_view text);

  std::vector<Text> untaken_;
  bool echo_;
  int newlines_at_end_ = 2;  ///< Nothing written yet is as good as a blank line.
  std::optional<protocol::State> shown_;
  Question asked_ = Question::none;
  bool inviting_ = false;
};

}  // namespace ttt::client::plain
