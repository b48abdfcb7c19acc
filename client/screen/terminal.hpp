#pragma once

#include <termios.h>

#include <optional>
#include <string>
#include <vector>

#include "client/screen/canvas.hpp"
#include "client/screen/keys.hpp"
#include "common/system/os.hpp"

namespace ttt::client::screen {

/// Turns canvases into the bytes that show them on the terminal that TERM names. It looks the
/// sequences up in terminfo, and writes nothing itself.
class Painter {
 public:
  /// Nothing if that terminal cannot move its cursor. One that this machine does not know is taken
  /// for xterm, which every new terminal imitates.
  static std::optional<Painter> for_terminal(const std::string& name, bool wants_colour);

  /// What takes the screen over, and what gives it back.
  static std::string enter();
  static std::string leave();

  /// Paints the rows that differ from the last canvas.
  std::string paint(const Canvas& canvas);

  /// Makes the next `paint` start from a clear screen.
  void forget() { rows_.clear(); }

 private:
  explicit Painter(bool wants_colour) : wants_colour_(wants_colour) {}

  std::string sequence_for(const Look& look) const;
  std::string row_of(const Canvas& canvas, int y) const;

  bool wants_colour_;
  std::vector<std::string> rows_;
  std::string caret_;
};

/// The terminal in full-screen mode, for as long as this lives. Reading and showing never wait, so
/// a terminal that has stalled does not stop the event loop.
class Terminal {
 public:
  /// Whether both input and output are a terminal that can show a full screen.
  static bool is_available();

  Terminal();
  ~Terminal();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;

  /// Readable when there are keys, and writable when `flush` can go on.
  int descriptor() const { return device_.get(); }

  /// An empty canvas of the window's size.
  Canvas blank() const;

  /// A terminal that is behind skips to the newest canvas when it has caught up.
  void show(Canvas canvas);
  bool is_behind() const { return !unsent_.empty(); }
  void flush();

  /// Makes clicks mean nothing until the next canvas has been shown whole.
  void turn_page();

  /// The keys that have come. Call it again at `key_deadline`, even if no more have.
  std::vector<Key> read_keys(Time now);
  std::optional<Time> key_deadline() const { return reader_.deadline(); }

  bool has_vanished() const;

  /// Has the next `show` paint everything, as it must after SIGWINCH.
  void repaint() { painter_.forget(); }

  /// For SIGTSTP: gives the terminal back, stops, and returns when the shell says fg.
  void suspend();

 private:
  void take_over();
  void give_back();
  void write_unsent();
  bool aim(Key& click, Time now) const;

  Painter painter_;
  Descriptor device_;
  termios modes_before_{};
  bool unicode_ = false;
  std::string unsent_;
  std::optional<Canvas> waiting_;
  std::optional<Canvas> painted_;  ///< While its bytes are among the unsent.
  Canvas shown_{{}, false};        ///< What the person sees, and so what a click means.
  KeyReader reader_;
};

}  // namespace ttt::client::screen
