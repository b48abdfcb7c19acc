#include "client/system/waiting.hpp"

#include <poll.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <climits>

namespace ttt::client {
namespace {

constexpr std::array ending_signals{SIGINT, SIGTERM, SIGHUP, SIGQUIT};

std::atomic<const Bell*> signal_bell = nullptr;

extern "C" void on_signal(int signal) {
  const int interrupted_errno = errno;
  if (const Bell* bell = signal_bell) bell->ring(static_cast<char>(signal));
  errno = interrupted_errno;
}

}  // namespace

void wait_for(std::initializer_list<int> descriptors, std::optional<Clock::time_point> deadline) {
  std::vector<pollfd> watched;
  for (const int descriptor : descriptors) watched.push_back({.fd = descriptor, .events = POLLIN});
  int timeout_ms = -1;
  if (deadline) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(*deadline - Clock::now());
    timeout_ms = static_cast<int>(std::clamp<std::int64_t>(left.count(), 0, INT_MAX));
  }
  ::poll(watched.data(), watched.size(), timeout_ms);
}

bool is_readable(int descriptor) {
  pollfd watched{.fd = descriptor, .events = POLLIN};
  return ::poll(&watched, 1, 0) > 0;
}

Bell::Bell() {
  make_non_blocking(pipe_.reader);
  make_non_blocking(pipe_.writer);
}

void Bell::ring(char note) const {
  [[maybe_unused]] const auto written = ::write(pipe_.writer.get(), &note, 1);  // Full is rung too.
}

Signals::Signals(std::initializer_list<int> others) {
  signal_bell = &bell_;
  struct sigaction action{};
  action.sa_handler = on_signal;

  std::vector<int> signals(others);
  for (const int signal : ending_signals) signals.push_back(signal);
  for (const int signal : signals) {
    struct sigaction before{};
    ::sigaction(signal, nullptr, &before);
    if (signal == SIGHUP && before.sa_handler == SIG_IGN) continue;  // Under nohup.
    action.sa_flags = asks_to_end(signal) ? 0 : SA_RESTART;  // Ending interrupts a blocked write.
    ::sigaction(signal, &action, nullptr);
    replaced_.emplace_back(signal, before);
  }
}

Signals::~Signals() {
  for (const auto& [signal, before] : replaced_) ::sigaction(signal, &before, nullptr);
  signal_bell = nullptr;
}

bool Signals::asks_to_end(int signal) { return std::ranges::count(ending_signals, signal) > 0; }

std::vector<int> Signals::take() const {
  const std::string notes = bell_.silence();
  return {notes.begin(), notes.end()};
}

}  // namespace ttt::client
