#pragma once

#include <optional>

#include "client/screen/canvas.hpp"
#include "client/screen/keys.hpp"

namespace ttt::client::screen {

/// One full screen: a match, a menu or a replay. It needs no terminal, so tests drive it directly.
class Page {
 public:
  virtual ~Page() = default;

  /// Takes in whatever has happened, and says when it next needs to, if time alone can change it.
  virtual std::optional<Time> update(Time now) = 0;

  virtual void draw(Canvas& canvas) = 0;
  virtual void press(const Key& key) = 0;
  virtual bool is_done() const = 0;
};

}  // namespace ttt::client::screen
