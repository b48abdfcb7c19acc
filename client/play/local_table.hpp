#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <random>

#include "client/play/local_match.hpp"
#include "client/play/table.hpp"
#include "client/system/job.hpp"
#include "common/engine/strategy.hpp"

namespace ttt::client {

/// How the computer thinks, about its own moves and about hints.
struct ComputerOptions {
  std::uint64_t seed = std::random_device()();
  std::chrono::milliseconds move_time{1000};
};

/// A match in this process: two people at one keyboard, or one against the computer.
class LocalTable final : public Table {
 public:
  /// `on_change` is given the match after each change, before anyone sees it.
  LocalTable(Loop& loop, LocalMatch match, ComputerOptions options = {},
             std::function<void(const LocalMatch&)> on_change = {});

  bool is_local() const override { return true; }
  void send(const protocol::Request& request) override;
  void perform(Action action) override;
  std::optional<Event> next_event() override;

 private:
  Refused act(const protocol::Request& request);
  void undo();
  void publish();
  bool is_computers_turn() const;

  Loop& loop_;
  LocalMatch setup_;
  Match match_;
  ComputerOptions options_;
  std::function<void(const LocalMatch&)> on_change_;
  std::unique_ptr<engine::Strategy> computer_;
  std::optional<Job<Cell>> computers_move_;
  std::optional<Job<engine::Assessment>> hint_;
};

}  // namespace ttt::client
