// The picture of a match, as a pure function of a Scene.
#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>

#include "client/play/view.hpp"
#include "client/screen/canvas.hpp"
#include "client/screen/page.hpp"

namespace ttt::client::screen {

/// All that is on the screen. Drawing depends on nothing else.
struct Scene {
  View view;
  std::chrono::milliseconds age{0};  ///< Since the state came, for its countdowns.
  Messages log;
  std::size_t scrolled_back = 0;  ///< How many of the newest messages are below the window.
  std::optional<Cell> cursor;
  LineEditor typed;
  std::string alert;  ///< Why the last thing entered was refused.
  bool showing_help = false;
  bool shows_score = true;
};

/// How the log fitted its window, which decides how far it can scroll.
struct LogFit {
  std::size_t shown = 0;
  std::size_t max_scrolled_back = 0;
};

LogFit draw_log(Canvas& canvas, Rect area, const Scene& scene);

/// How long until a countdown in the scene shows another number, if one is running.
std::optional<std::chrono::milliseconds> time_to_next_change(const Scene& scene);

/// Where `draw_match` put things.
struct MatchLayout {
  int left = 0;
  Rect log;  ///< The room that is left over, beside the board or below it.
};

/// The board and the players, as large as the area allows.
MatchLayout draw_match(Canvas& canvas, Rect area, const Scene& scene);

}  // namespace ttt::client::screen
