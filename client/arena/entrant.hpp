#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <variant>

#include "client/arena/bot_program.hpp"
#include "common/engine/strategy.hpp"

namespace ttt::client {

/// What the compiler said of a bot that it could not compile.
struct CompileError {
  std::string words;
};

/// A bot that is ready to play: a level of the computer, or the command that starts a program.
struct Entrant {
  std::string name;
  std::variant<engine::Level, std::string, CompileError> brain;
  std::filesystem::path source;  ///< The file that was handed in, if it was given as a path.

  /// A player for one game.
  std::unique_ptr<engine::Strategy> start(std::uint64_t seed, const Terms& terms,
                                          Diagnosis* diagnosis) const;
  std::unique_ptr<engine::Strategy> start(std::uint64_t seed,
                                          std::chrono::milliseconds move_time) const {
    return start(seed, {.move_time = move_time}, nullptr);
  }
};

}  // namespace ttt::client
