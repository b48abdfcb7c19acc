#pragma once

#include <cstdint>
#include <optional>

#include "client/screen/scene.hpp"
#include "client/system/waiting.hpp"

struct screen;  // ncurses's SCREEN

namespace ttt::client::screen {

struct Key {
  enum class Kind : std::uint8_t {
    character,
    enter,
    backspace,
    clear,
    end_of_input,
    up,
    down,
    left,
    right,
    home,
    end,
    click
  };

  Kind kind = Kind::character;
  char32_t character = 0;
  std::optional<Cell> clicked;
};

/// The terminal in full-screen mode, for as long as this lives. It looks after resizing and Ctrl-Z.
class Terminal {
 public:
  /// Whether both input and output are a terminal that can show a full screen.
  static bool is_available();

  Terminal();
  ~Terminal();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;

  void show(const Scene& scene);

  /// Waits for a key, a resize, the other descriptor or the deadline. False if a signal has asked
  /// the program to end, or the terminal has gone.
  bool wait(int other_descriptor = -1, std::optional<Clock::time_point> deadline = {});

  /// The next key that has been pressed, without waiting.
  std::optional<Key> next_key();

 private:
  std::optional<Key> read_mouse() const;

  Signals signals_;
  ::screen* screen_ = nullptr;
  bool unicode_ = false;
  bool colour_ = false;
  Canvas shown_{{}, false};
};

}  // namespace ttt::client::screen
