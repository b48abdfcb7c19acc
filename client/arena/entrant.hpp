#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "common/engine/strategy.hpp"

namespace ttt::client {

/// A named level of the computer, or a named command that starts a bot program.
struct Entrant {
  std::string name;
  std::variant<engine::Level, std::string> brain;

  /// A player for one game.
  std::unique_ptr<engine::Strategy> start(std::uint64_t seed,
                                          std::chrono::milliseconds move_time) const;
};

/// Reads words that are each a LEVEL or NAME=COMMAND. Throws std::invalid_argument, saying why.
std::vector<Entrant> read_entrants(const std::vector<std::string>& words);

}  // namespace ttt::client
