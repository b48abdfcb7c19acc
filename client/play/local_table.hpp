#pragma once

#include <memory>
#include <string>
#include <thread>

#include "client/play/table.hpp"
#include "common/engine/strategy.hpp"

namespace ttt::client {

/// A match in this process: two people at one keyboard, or one (as X) against the computer.
class LocalTable final : public Table {
 public:
  /// `computer` is null for two people. `adviser` gives the hints.
  LocalTable(Match match, ByMark<std::string> names, std::unique_ptr<engine::Strategy> computer,
             std::unique_ptr<engine::Strategy> adviser);

  void send(const protocol::Request& request) override;
  void ask_for_hint() override;

 private:
  Refused act(const protocol::Request& request);
  void publish();
  void let_computer_move();
  protocol::State state() const;

  Match match_;
  ByMark<std::string> names_;
  std::unique_ptr<engine::Strategy> computer_;
  std::unique_ptr<engine::Strategy> adviser_;

  /// While it runs, the members above are its alone. Whatever needs them joins it first.
  std::jthread thinker_;
};

}  // namespace ttt::client
