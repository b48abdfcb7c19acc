#pragma once

#include <string>

#include "client/play/session.hpp"
#include "client/screen/scene.hpp"
#include "client/screen/terminal.hpp"

namespace ttt::client::screen {

/// What keys and events do to the scene of a match. It needs no terminal.
class Controls {
 public:
  explicit Controls(Session& session) : session_(session) {}

  void press(const Key& key);

  /// Takes in the events that have come. They never touch what is being typed.
  void catch_up();

  Scene scene(Clock::time_point now) const;

 private:
  void enter();
  void move_cursor(int rows, int columns);
  void take(const Messages& messages);

  Session& session_;
  Scene scene_;
  std::optional<protocol::State> last_state_;
  std::u32string typed_;
};

}  // namespace ttt::client::screen
