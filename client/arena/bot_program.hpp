#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include "client/arena/process.hpp"
#include "common/engine/strategy.hpp"
#include "common/protocol/framing.hpp"

namespace ttt::client {

/// A bot program broke the rules, and loses the game. `what()` goes on from the bot's name.
class Forfeit : public std::runtime_error {
 public:
  Forfeit(const std::string& what_it_did, std::string last_errors)
      : std::runtime_error(what_it_did), errors(std::move(last_errors)) {}

  /// The reason, the position and the end of the bot's standard error, as indented lines.
  std::string report(const std::string& name, const Position& position) const;

  std::string errors;
};

/// Somebody's program, for one game, spoken to in CodinGame's turn format.
class BotProgram final : public engine::Strategy {
 public:
  /// A late answer forfeits either way; `explain` waits on a little, to find out why it was late.
  enum class OnLate : bool { give_up, explain };

  BotProgram(std::string command, std::chrono::milliseconds move_time,
             OnLate on_late = OnLate::give_up);

  /// Starts the program on its first turn. Throws Forfeit.
  Cell choose(const Position& position, const std::stop_token& stop) override;

 private:
  using Clock = std::chrono::steady_clock;

  std::optional<std::string> read_answer(Clock::time_point deadline, const std::stop_token& stop);
  void keep_errors(std::string_view bytes);
  Cell check_answer(const std::string& answer, const Position& position);
  std::string explain_lateness(Clock::time_point asked, std::chrono::milliseconds allowed,
                               const std::stop_token& stop);
  std::string explain_exit();
  [[noreturn]] void forfeit(const std::string& what_it_did);

  std::string command_;
  std::chrono::milliseconds move_time_;
  OnLate on_late_;
  std::optional<Process> process_;
  protocol::LineFramer answers_;
  bool line_is_unfinished_ = false;
  std::string errors_;
};

}  // namespace ttt::client
