// Bot programs that are one line of sh.
#pragma once

#include <string>

namespace ttt::test {

/// Reads each turn whole, and then runs the command, with $last and $first (a legal move) set.
inline std::string bot_that(const std::string& answers) {
  return "while read last; do read n; read first; "
         "while [ $((n -= 1)) -gt 0 ]; do read other; done; " +
         answers + "; done";
}

inline std::string first_move_bot() { return bot_that("echo $first"); }

}  // namespace ttt::test
