#pragma once

#include <string>
#include <utility>

#include "client/screen/keys.hpp"

namespace ttt::client::screen {

/// A line that is being typed, with a shell's editing keys.
class LineEditor {
 public:
  LineEditor() = default;
  explicit LineEditor(std::string text) : before_(std::move(text)) {}

  /// False if the key is not an editing key.
  bool press(const Key& key);

  bool empty() const { return before_.empty() && after_.empty(); }
  std::string text() const { return before_ + after_; }

  /// Gives the text, and leaves the line empty.
  std::string take() { return std::exchange(*this, {}).text(); }

  /// Draws the part of the line that holds the caret, and puts the terminal's cursor there.
  void draw(Canvas& canvas, Point at, int width) const;

 private:
  void move_left(std::size_t bytes);
  void move_right(std::size_t bytes);

  std::string before_;  ///< The text on each side of the caret.
  std::string after_;
};

}  // namespace ttt::client::screen
