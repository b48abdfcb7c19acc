#pragma once

#include <spdlog/spdlog.h>

namespace ttt::server {

/// Keeps the server's log out of a test's output.
struct QuietLog {
  QuietLog() { spdlog::set_level(spdlog::level::off); }
};

}  // namespace ttt::server
