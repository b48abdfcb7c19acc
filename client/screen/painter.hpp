#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/screen/canvas.hpp"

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

}  // namespace ttt::client::screen
