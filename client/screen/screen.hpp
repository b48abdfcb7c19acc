// The full-screen interface.
#pragma once

#include "client/play/session.hpp"
#include "client/screen/page.hpp"
#include "client/screen/terminal.hpp"
#include "client/system/loop.hpp"

namespace ttt::client::screen {

/// The full screen on the loop, for as long as this lives. It looks after resizing and Ctrl-Z, and
/// gives the terminal back however it ends.
class Screen {
 public:
  explicit Screen(Loop& loop);
  ~Screen();
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;

  /// Shows the page until it is done. False if a signal or a vanished terminal ends it first.
  bool run(Page& page);

 private:
  Loop& loop_;
  Terminal terminal_;
};

/// Runs until the session ends, or until a signal or a vanished terminal leaves it as it stands.
/// The last board and the score stay on the ordinary screen.
void play(Loop& loop, Session& session);

}  // namespace ttt::client::screen
