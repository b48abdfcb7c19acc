#pragma once

#include <string>

#include "client/play/session.hpp"
#include "client/screen/page.hpp"
#include "client/screen/scene.hpp"

namespace ttt::client::screen {

/// The whole page of a match.
LogFit draw_scene(Canvas& canvas, const Scene& scene);

/// A match on the full screen: what keys, clicks and the session's events do to its scene.
class MatchPage final : public Page {
 public:
  explicit MatchPage(Session& session) : session_(session) {}

  /// What arrives never touches what is being typed.
  std::optional<Time> update(Time now) override;
  void draw(Canvas& canvas) override { log_fit_ = draw_scene(canvas, scene_); }
  void press(const Key& key) override;
  bool is_done() const override { return session_.ended() || session_.has_review(); }

  const Scene& scene() const { return scene_; }

 private:
  void enter();
  void click(const Target& target);
  void move_cursor(int rows, int columns);
  void scroll(std::ptrdiff_t messages_back);
  void take(const Messages& messages);
  void note_change(const protocol::State& state, const std::optional<protocol::State>& before);

  Session& session_;
  Scene scene_;
  LogFit log_fit_;
};

}  // namespace ttt::client::screen
