#pragma once

#include <chrono>
#include <functional>
#include <thread>

namespace ttt::test {

/// How long a test waits for something that should happen. Only a failing test waits it out.
inline constexpr std::chrono::seconds patience{40};

/// Whether the condition comes true in time.
inline bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return true;
}

}  // namespace ttt::test
