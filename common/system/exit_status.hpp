#pragma once

#include <cstdint>

namespace ttt {

enum ExitStatus : std::uint8_t { exit_done = 0, exit_failed = 1, exit_wrong_usage = 2 };

}  // namespace ttt
