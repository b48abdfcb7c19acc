// The small drawings that several pages share.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "client/screen/canvas.hpp"

namespace ttt::client::screen {

/// The top row of every page.
void draw_title_bar(Canvas& canvas, std::string_view title);

/// Writes the text in lines that fit the width, and gives the row after them.
int draw_paragraph(Canvas& canvas, Point at, int width, std::string_view text, Look look = {});

/// Clears rows above `at`, one at least, and writes the text there. Gives the first of them.
int draw_above(Canvas& canvas, Point at, std::string_view text, Look look);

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

}  // namespace ttt::client::screen
