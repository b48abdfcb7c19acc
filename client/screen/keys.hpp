// What a person presses or clicks, and how it is read from a terminal's bytes.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/screen/canvas.hpp"
#include "client/system/loop.hpp"

namespace ttt::client::screen {

struct Key {
  enum class Kind : std::uint8_t {
    character,
    enter,
    escape,
    tab,
    back_tab,
    up,
    down,
    left,
    right,
    word_left,
    word_right,
    home,
    end,
    page_up,
    page_down,
    backspace,
    erase_next,
    erase_word,
    erase_to_start,
    erase_to_end,
    end_of_input,
    repaint,
    give,
    click,
    wheel_up,
    wheel_down
  };

  Kind kind = Kind::character;
  std::string text;  ///< The character, in UTF-8.
  Point at;          ///< Where a click fell.
  Target clicked;    ///< What was drawn there.

  /// Whether this is that lower-case letter, or its capital.
  bool is(char letter) const;
};

/// Turns a terminal's bytes into keys, however they are split between reads.
///
/// It reads escape sequences by their grammar (ECMA-48) and not from terminfo, which lists too few:
/// a sequence that means nothing here is skipped whole, and never typed as text.
class KeyReader {
 public:
  std::vector<Key> read(std::string_view bytes, Time now);

  /// When to call `read` again, even with no bytes. Only a pause tells the Esc key from the start
  /// of a sequence.
  std::optional<Time> deadline() const;

 private:
  std::string unread_;
  Time last_byte_;
  bool after_return_ = false;
};

}  // namespace ttt::client::screen
