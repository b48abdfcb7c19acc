#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <random>
#include <string>

#include "client/arena/forfeit.hpp"
#include "client/arena/process.hpp"
#include "common/engine/strategy.hpp"
#include "common/protocol/framing.hpp"

namespace ttt::client {

/// What a bot program is held to.
struct Terms {
  std::chrono::milliseconds move_time{100};
  bool shuffle = false;  ///< The legal moves are listed in a random order.
  bool lenient = false;  ///< An answer may be 50 ms late, and starting up is not timed with it.
};

/// Why a bot's answer did not come. Finding out takes seconds, so all its games share one of these.
struct Diagnosis {
  std::mutex mutex;
  std::optional<Forfeit> found;
};

/// Somebody's program, for one game, spoken to in CodinGame's turn format.
class BotProgram final : public engine::Strategy {
 public:
  /// Without a diagnosis, a late answer forfeits at once and is not looked into.
  BotProgram(std::string command, const Terms& terms, std::uint64_t seed = 0,
             Diagnosis* diagnosis = nullptr);

  /// Starts the program on its first turn. Throws Forfeit.
  Cell choose(const Position& position, const std::stop_token& stop) override;

 private:
  using Clock = std::chrono::steady_clock;

  void send_turn(const Position& position);
  Clock::time_point await_start(Clock::time_point deadline, const std::stop_token& stop);
  bool await_answer(Clock::time_point deadline, const std::stop_token& stop);
  Cell take_answer(const Position& position, bool came_unasked, const std::stop_token& stop);
  void keep_errors(std::string_view bytes);

  Forfeit blame_lateness(Clock::time_point asked, std::chrono::milliseconds allowed,
                         const std::stop_token& stop);
  Forfeit diagnose(Clock::time_point asked, std::chrono::milliseconds allowed,
                   const std::stop_token& stop);
  Forfeit blame_exit();
  Forfeit forfeit(Fault fault, const std::string& cause);

  std::string command_;
  Terms terms_;
  std::mt19937_64 random_;
  Diagnosis* diagnosis_;
  std::optional<Process> process_;
  protocol::LineFramer framer_;
  std::deque<std::string> answers_;  ///< Lines that are not blank, and not yet taken.
  std::optional<Cell> last_played_;
  bool line_is_unfinished_ = false;
  std::string errors_;
};

/// The command as the shell needs it: one that is only a file's path gets quotes and "./".
std::string shell_command(const std::string& command);

}  // namespace ttt::client
