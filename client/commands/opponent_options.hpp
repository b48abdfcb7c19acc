// `--vs` and `--as`, which `join` and `local` share.
#pragma once

#include <stdexcept>
#include <string>

#include "client/commands/commands.hpp"

namespace ttt::client {

inline void declare_opponent(CommandLine& line, const std::string& help, protocol::Join& join) {
  declare_level(line, "--vs", help, join.computer);
  line.choice("--as", "SIDE", "Your side against the computer: x (default) or o", {"x", "o"},
              [&join](const std::string& side) { join.mark = side == "o" ? Mark::O : Mark::X; });
}

inline void check_opponent(const protocol::Join& join) {
  if (join.mark && !join.computer) {
    throw std::invalid_argument("--as picks your side against the computer; add --vs LEVEL.");
  }
}

}  // namespace ttt::client
