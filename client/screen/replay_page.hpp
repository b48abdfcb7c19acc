#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "client/play/replay.hpp"
#include "client/screen/page.hpp"
#include "client/system/loop.hpp"

namespace ttt::client::screen {

/// Finished games on the full screen, stepped through by hand or by the clock.
class ReplayPage final : public Page {
 public:
  ReplayPage(Loop& loop, std::span<const protocol::GameRecord> games, ReplayOptions options,
             std::size_t first_game = 0);

  std::optional<Time> update(Time now) override;
  void draw(Canvas& canvas) override;
  void press(const Key& key) override;
  bool is_done() const override { return done_; }

 private:
  std::size_t last_step() const { return replay_.steps().size() - 1; }
  bool has_next_game() const { return game_ + 1 < games_.size(); }
  void open(std::size_t game);
  void start_review();
  void obey(std::string_view command);
  void go_to_next_mistake(bool worst_only);
  void draw_footer(Canvas& canvas, int x) const;

  Loop& loop_;
  std::span<const protocol::GameRecord> games_;
  ReplayOptions options_;
  std::size_t game_;
  Replay replay_;
  std::size_t step_ = 0;
  std::optional<Time> next_step_at_;
  std::optional<Job<std::optional<engine::Review>>> reviewing_;
  bool done_ = false;
};

}  // namespace ttt::client::screen
