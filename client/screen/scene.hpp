#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "client/play/view.hpp"
#include "client/screen/canvas.hpp"

namespace ttt::client::screen {

/// All that is on the screen. Drawing depends on nothing else.
struct Scene {
  View view;
  std::chrono::milliseconds age{0};  ///< Since the state came, for its countdowns.
  Messages log;
  std::optional<Cell> cursor;
  std::string typed;
  std::string alert;  ///< Why the last thing entered was refused.
  bool showing_help = false;

  /// A replay has these in place of a room, a question and a line to type on.
  struct Caption {
    std::string title;
    std::string headline;
    std::string keys;
  };
  std::optional<Caption> replay;
};

Canvas draw(const Scene& scene, Size size, bool unicode);

}  // namespace ttt::client::screen
