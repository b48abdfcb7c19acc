// A tournament's results as text. Each table lists the best bot first.
#pragma once

#include <string>

#include "client/arena/results.hpp"

namespace ttt::client {

std::string standings_table(const Results& results);
std::string cross_table(const Results& results);
std::string standings_csv(const Results& results);

/// One line for each kind of fault of each bot.
std::string fault_lines(const Results& results);

/// A warning if some pairs played the same games again and again, or else nothing.
std::string repeat_warning(const Results& results);

}  // namespace ttt::client
