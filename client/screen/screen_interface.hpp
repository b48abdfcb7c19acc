#pragma once

#include <optional>

#include "client/lobby/visitor.hpp"
#include "client/play/replay.hpp"
#include "client/screen/screen.hpp"

namespace ttt::client::screen {

/// The places outside a match, on the full screen.
class ScreenInterface final : public lobby::Interface {
 public:
  ScreenInterface(Loop& loop, ReplayOptions replays) : loop_(loop), replays_(replays) {}

  std::function<void()> choose(const lobby::MenuSource& source, lobby::Visit& visit) override;
  std::optional<std::string> ask(const lobby::Question& question) override;
  void replay(std::span<const protocol::GameRecord> games, std::size_t index) override;
  void step_aside() override { screen_.reset(); }

 private:
  void run(Page& page);

  Loop& loop_;
  ReplayOptions replays_;
  std::optional<Screen> screen_;
};

}  // namespace ttt::client::screen
