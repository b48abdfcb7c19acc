#pragma once

#include "client/screen/terminal.hpp"
#include "client/system/line_input.hpp"
#include "client/system/loop.hpp"
#include "common/text/render.hpp"

namespace ttt::client {

/// The keyboard, the display and the loop that a command works with. A process has one.
struct Console {
  explicit Console(Style chosen_style = Style::letters, bool wants_plain = false)
      : style(chosen_style), plain(wants_plain) {}

  bool uses_screen() const { return !plain && screen::Terminal::is_available(); }

  Loop loop;
  LineInput input;
  Style style;
  bool plain;
};

}  // namespace ttt::client
