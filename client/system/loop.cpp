#include "client/system/loop.hpp"

#include <asio/io_context.hpp>
#include <asio/posix/stream_descriptor.hpp>
#include <asio/post.hpp>
#include <asio/signal_set.hpp>
#include <asio/steady_timer.hpp>
#include <pthread.h>
#include <sys/epoll.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <set>

namespace ttt::client {
namespace {

constexpr std::array ending_signals{SIGINT, SIGTERM, SIGHUP, SIGQUIT};

/// A flood from a server may run this many handlers before the interface has its turn.
constexpr int max_handlers_in_a_turn = 64;

bool is_ignored(int signal) {
  struct sigaction action{};
  ::sigaction(signal, nullptr, &action);
  return action.sa_handler == SIG_IGN;
}

/// False for a descriptor that never blocks, such as a file or /dev/null.
bool add_to(asio::posix::stream_descriptor& epoll, int descriptor, std::uint32_t events) {
  epoll_event event{.events = events};
  return descriptor < 0 ||
         ::epoll_ctl(epoll.native_handle(), EPOLL_CTL_ADD, descriptor, &event) == 0;
}

}  // namespace

struct Loop::Parts {
  asio::io_context io{1};
  asio::signal_set signals{io};
  std::set<int> caught;

  void await_signal() {
    signals.async_wait([this](asio::error_code cancelled, int signal) {
      if (cancelled) return;
      caught.insert(signal);
      await_signal();
    });
  }
};

Loop::Loop() : parts_(std::make_unique<Parts>()) {
  for (const int signal : ending_signals) {
    const bool under_nohup = signal == SIGHUP && is_ignored(signal);
    if (!under_nohup) catch_signal(signal);
  }
  parts_->await_signal();
}

Loop::~Loop() = default;

asio::io_context& Loop::io() { return parts_->io; }

void Loop::wait(const Interest& interest) {
  // Asio makes any descriptor that it waits on non-blocking, and the shell shares standard input.
  // So it is given an epoll set that holds the descriptors instead.
  asio::posix::stream_descriptor epoll(io(), ::epoll_create1(EPOLL_CLOEXEC));
  const bool may_block =
      interest.readable == interest.writable
          ? add_to(epoll, interest.readable, EPOLLIN | EPOLLOUT)
          : add_to(epoll, interest.readable, EPOLLIN) && add_to(epoll, interest.writable, EPOLLOUT);
  epoll.async_wait(asio::posix::descriptor_base::wait_read, [](asio::error_code) {});
  if (may_block) io().run_one_until(interest.deadline.value_or(Time::max()));

  epoll.close();  // Its handler must run now, or it would end the next wait at once.
  for (int count = 0; count < max_handlers_in_a_turn && io().poll_one() > 0;) ++count;
}

void Loop::wait_until(const std::function<bool()>& condition) {
  for (; !is_interrupted(); wait()) {
    if (condition()) return;
  }
  throw Interrupted();
}

void Loop::sleep_until(Time deadline) {
  while (!is_interrupted() && Clock::now() < deadline) wait({.deadline = deadline});
}

void Loop::run(const std::function<void(const std::stop_token&)>& work) {
  Job<void> job(*this, work);
  while (!job.is_ready()) {
    if (is_interrupted()) job.thread().request_stop();
    wait();
  }
  wake();  // The caller has yet to look at what happened meanwhile.
  job.get();
}

void Loop::write(const std::function<void()>& writer) {
  constexpr std::chrono::milliseconds patience{100};
  Job<void> job(*this, [&](const std::stop_token& /*stop*/) { writer(); });
  while (!job.is_ready() && !is_interrupted()) wait();
  while (!job.is_ready()) {
    const auto deadline = Clock::now() + patience;
    while (!job.is_ready() && Clock::now() < deadline) wait({.deadline = deadline});
    // Only a signal to its own thread breaks a write that is blocked.
    if (!job.is_ready()) ::pthread_kill(job.thread().native_handle(), SIGINT);
  }
  wake();
  job.get();
}

void Loop::wake() {
  asio::post(io(), [] {});
}

bool Loop::is_interrupted() const {
  return std::ranges::any_of(ending_signals,
                             [this](int signal) { return parts_->caught.contains(signal); });
}

void Loop::catch_signal(int signal) { parts_->signals.add(signal); }

void Loop::release_signal(int signal) {
  asio::error_code ignored;  // Destructors call this, and only a number that is no signal fails.
  parts_->signals.remove(signal, ignored);  // NOLINT(bugprone-unused-return-value, cert-err33-c)
}

bool Loop::take_signal(int signal) { return parts_->caught.erase(signal) > 0; }

void Timer::set(Clock::duration delay, std::function<void()> action) {
  const auto timer = std::make_shared<asio::steady_timer>(loop_.io(), delay);
  timer->async_wait([this, weak = std::weak_ptr(timer), act = std::move(action)](asio::error_code) {
    if (weak.expired()) return;
    cancel();
    act();
  });
  timer_ = timer;
}

bool run_until_interrupted(const std::function<void(const std::stop_token&)>& work) {
  Loop loop;
  loop.run(work);
  return !loop.is_interrupted();
}

}  // namespace ttt::client
