// A match at one keyboard, and the file that keeps it from one run to the next.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <random>
#include <string>

#include "client/play/table.hpp"
#include "client/system/loop.hpp"
#include "client/system/saved_file.hpp"
#include "common/engine/level.hpp"
#include "common/engine/strategy.hpp"
#include "common/game/match.hpp"

namespace ttt::client {

/// A match at one keyboard, as plain data.
struct LocalMatch {
  const Variant* variant = &default_variant();
  First first = First::x;
  ByMark<std::string> names{.x = "Player X", .o = "Player O"};
  std::optional<engine::Level> computer;  ///< Nothing for two people.
  Mark person = Mark::X;                  ///< Who plays against the computer.
  Progress progress;
  bool resumed = false;  ///< An earlier run of the program began it.
};

/// A local match that was interrupted, and the file that holds it.
struct ClaimedMatch {
  LocalMatch match;
  SavedFile file;
};

/// Throws std::system_error.
void save(const LocalMatch& match, SavedFile& file);

/// The latest that no running client is playing.
std::optional<ClaimedMatch> claim_saved_match(const std::filesystem::path& folder);

/// How the computer thinks, about its own moves and about hints.
struct ComputerOptions {
  std::uint64_t seed = std::random_device()();
  std::chrono::milliseconds move_time{1000};

  /// Starts a bot program, for one game, in the computer's place. It forfeits that game by throwing
  /// std::runtime_error, in words for the player.
  std::function<std::unique_ptr<engine::Strategy>()> program;
};

/// A match in this process: two people at one keyboard, or one against the computer or a bot.
class LocalTable final : public Table {
 public:
  /// `on_change` is given the match after each change, before anyone sees it.
  LocalTable(Loop& loop, LocalMatch match, ComputerOptions options = {},
             std::function<void(const LocalMatch&)> on_change = {});

  bool is_local() const override { return true; }
  void send(const protocol::Request& request) override;
  std::optional<Event> next_event() override;

 private:
  Refused act(const protocol::Request& request);
  void take_computers_move();
  Refused undo();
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
