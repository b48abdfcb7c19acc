// A page of the full screen, and the small things that pages are made of.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "client/screen/canvas.hpp"
#include "client/screen/keys.hpp"

namespace ttt::client::screen {

/// One full screen: a match, a menu or a replay. It needs no terminal, so tests drive it directly.
class Page {
 public:
  virtual ~Page() = default;

  /// Takes in whatever has happened, and says when it next needs to, if time alone can change it.
  virtual std::optional<Time> update(Time now) = 0;

  virtual void draw(Canvas& canvas) = 0;
  virtual void press(const Key& key) = 0;
  virtual bool is_done() const = 0;
};

/// The top row of every page.
void draw_title_bar(Canvas& canvas, std::string_view title);

/// Writes the text in lines that fit the width, and gives the row after them.
int draw_paragraph(Canvas& canvas, Point at, int width, std::string_view text, Look look = {});

/// Clears rows above `at`, one at least, and writes the text there. Gives the first of them.
int draw_above(Canvas& canvas, Point at, std::string_view text, Look look);

/// Draws the code at the left of the area, and gives its size: nothing, if it does not fit whole.
Size draw_qr_code(Canvas& canvas, Rect area, const std::string& link);

struct Button {
  std::string id;     ///< The target of a click on it.
  std::string key;    ///< What to press or type instead.
  std::string label;  ///< May be empty, if the key is a word that says it all.
};

/// Draws as many rows of buttons as the width needs, ending on the row of `at`. Gives the first
/// row.
int draw_buttons(Canvas& canvas, Point at, int width, const std::vector<Button>& buttons,
                 std::string_view selected = {});

/// Drops buttons, the last one last, until the rest fit in one row.
void keep_one_row(std::vector<Button>& buttons, int width);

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
