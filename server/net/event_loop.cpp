#include "server/net/event_loop.hpp"

#include <asio/post.hpp>
#include <asio/thread_pool.hpp>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <algorithm>
#include <functional>
#include <future>
#include <random>
#include <stop_token>
#include <thread>
#include <utility>

#include "common/engine/strategy.hpp"
#include "common/net/lan.hpp"
#include "common/protocol/limits.hpp"

namespace ttt::server {
namespace {

constexpr std::chrono::seconds time_to_send_last{30};
constexpr std::chrono::seconds time_to_drain{2};
constexpr std::chrono::seconds time_to_drain_bulk{20};

/// Failures are ignored: they mean that the client has gone, which the first read reports.
void set_option(Socket::Tcp& socket, int level, int name, int value) {
  ::setsockopt(socket.native_handle(), level, name, &value, sizeof value);
}

/// A few threads of low priority that think for the computer: moves, hints and reviews. They keep
/// nothing from one to the next, so memory does not grow with the number of matches.
class Searchers {
 public:
  Searchers(asio::io_context& io, Switchboard& switchboard) : io_(io), switchboard_(switchboard) {}
  ~Searchers() { stop_.request_stop(); }
  Searchers(const Searchers&) = delete;
  Searchers& operator=(const Searchers&) = delete;

  /// Gives each idle thread one of the hub's jobs.
  void start_searches(Hub& hub) {
    for (; busy_ < threads_; ++busy_) {
      const std::optional<Job> job = hub.take_job();
      if (!job) return;
      std::visit([this](const auto& one) { this->start(one); }, *job);
    }
  }

 private:
  void start(const MoveJob& job) {
    constexpr std::chrono::milliseconds longest_thought{250};
    // When many matches wait, the computer thinks less about each rather than keep people waiting.
    const auto time = longest_thought / static_cast<int>(1 + job.others_waiting / threads_);
    run([job, time, seed = seeds_(), stop = stop_.get_token()] {
      const Cell cell = engine::make_computer(job.level, seed, time)->choose(job.position, stop);
      return ComputerMove{job.room, job.position, cell};
    });
  }

  void start(const HintJob& job) {
    run([job] { return Advice{job.asker, protocol::hint_for(job.position, engine::thorough)}; });
  }

  void start(const ReviewJob& job) {
    run([job] { return Advice{job.asker, protocol::review_of(job.positions, engine::brisk)}; });
  }

  /// Does the work on another thread, and gives its result to the switchboard on this one.
  void run(std::function<JobResult()> work) {
    constexpr int niceness = 15;
    if (!pool_) pool_.emplace(threads_);
    std::packaged_task<JobResult()> search(std::move(work));
    asio::post(*pool_, [this, task = std::move(search)]() mutable {
      ::setpriority(PRIO_PROCESS, 0, niceness);  // On Linux, of this thread alone.
      task();
      asio::post(io_, [this, result = task.get_future()]() mutable {
        --busy_;
        switchboard_.submit(result.get());  // What the work threw is thrown here, out of the loop.
      });
    });
  }

  asio::io_context& io_;
  Switchboard& switchboard_;
  /// One core is left to the event loop.
  std::size_t threads_ = std::clamp(std::thread::hardware_concurrency(), 2U, 5U) - 1;
  std::size_t busy_ = 0;
  std::mt19937_64 seeds_{std::random_device()()};
  std::stop_source stop_;
  std::optional<asio::thread_pool> pool_;  ///< Started when it is first needed.
};

}  // namespace

void run_turns(asio::io_context& io, Switchboard& switchboard, Hub& hub) {
  using namespace std::chrono_literals;
  // While there is any deadline, a turn comes this often, so that a standstill is noticed.
  constexpr Time::duration pulse = 100ms;
  constexpr Time::duration tolerated_delay = 100ms;
  constexpr int max_handlers_in_a_turn = 256;

  Searchers searchers(io, switchboard);
  Time now;  // Each turn adds the real time that has passed, but no more than its longest step.
  for (auto last_turn = std::chrono::steady_clock::now();;) {
    Time::duration longest_step = Time::duration::max();
    if (switchboard.waits_for_store()) {
      longest_step = 0s;
      io.run_one_until(last_turn + pulse);
    } else if (const std::optional<Time> next = switchboard.next_turn()) {
      const auto wait = std::clamp<Time::duration>(*next - now, 0s, pulse);
      longest_step = wait + tolerated_delay;
      io.run_one_until(last_turn + wait);
    } else {
      io.run_one();
    }
    // All the news that has come shares one turn, and so one commit.
    for (int count = 0; count < max_handlers_in_a_turn && io.poll_one() > 0;) ++count;
    if (io.stopped()) return;

    const auto real_now = std::chrono::steady_clock::now();
    now += std::min(real_now - std::exchange(last_turn, real_now), longest_step);
    switchboard.take_turn(now);
    searchers.start_searches(hub);
  }
}

Socket::Socket(Tcp socket) : socket_(std::move(socket)) {
  asio::error_code ignored;
  socket_.non_blocking(true, ignored);  // NOLINT(bugprone-unused-return-value, cert-err33-c)
  set_option(socket_, IPPROTO_TCP, TCP_NODELAY, 1);
  // Left alone, the kernel keeps megabytes for a client that does not read.
  set_option(socket_, SOL_SOCKET, SO_SNDBUF, 64 * 1024);
  // Notice a vanished client in a minute rather than in hours, with or without data in flight.
  set_option(socket_, SOL_SOCKET, SO_KEEPALIVE, 1);
#ifdef __linux__
  set_option(socket_, IPPROTO_TCP, TCP_KEEPIDLE, 30);
  set_option(socket_, IPPROTO_TCP, TCP_KEEPINTVL, 10);
  set_option(socket_, IPPROTO_TCP, TCP_KEEPCNT, 3);
  set_option(socket_, IPPROTO_TCP, TCP_USER_TIMEOUT, 60'000);
#endif
}

std::string_view Socket::read() {
  if (unread_ == 0) await_input();
  return {inbox().data(), std::exchange(unread_, 0)};
}

bool Socket::is_stalled() const {
  return !socket_.is_open() || unsent_.size() >= protocol::unsent_bytes_to_pause;
}

bool Socket::has_ended() const {
  return !socket_.is_open() || (input_ == Input::ended && !is_stalled());
}

void Socket::write(std::string_view bytes) {
  if (!socket_.is_open()) return;
  if (unsent_.size() + bytes.size() > protocol::unsent_bytes_to_close) {
    close_socket();
    return;
  }
  if (unsent_.empty()) {
    send(bytes);
  } else {
    unsent_ += bytes;
  }
}

void Socket::set_time_limit(std::optional<std::chrono::seconds> limit) {
  time_limit_.reset();
  if (!limit || !socket_.is_open()) return;
  time_limit_ = std::make_unique<asio::steady_timer>(socket_.get_executor(), *limit);
  time_limit_->async_wait([self = shared_from_this()](asio::error_code cancelled) {
    if (!cancelled) self->close_socket();
  });
}

/// It is called with a request's bytes in hand, so no read is waiting to fill the small inbox.
void Socket::expect_bulk() {
  if (!bulk_inbox_) bulk_inbox_ = std::make_unique<decltype(bulk_inbox_)::element_type>();
}

std::optional<net::Address> Socket::local_address() const {
  asio::error_code error;
  const auto endpoint = socket_.local_endpoint(error);
  if (error) return std::nullopt;
  return net::address_of(endpoint.address(), endpoint.port());
}

void Socket::close() {
  closing_ = true;
  await_input();
  if (unsent_.empty()) {
    finish_closing();
  } else {
    set_time_limit(time_to_send_last);
  }
}

std::span<char> Socket::inbox() { return bulk_inbox_ ? *bulk_inbox_ : std::span<char>(inbox_); }

void Socket::await_input() {
  if (input_ != Input::idle || !socket_.is_open()) return;
  input_ = Input::awaited;
  socket_.async_read_some(asio::buffer(inbox().data(), inbox().size()),
                          [self = shared_from_this()](asio::error_code error, std::size_t size) {
                            self->on_input(error, size);
                          });
}

void Socket::on_input(const asio::error_code& error, std::size_t size) {
  input_ = error ? Input::ended : Input::idle;
  unread_ = size;
  const bool is_broken = error && error != asio::error::eof;
  const bool both_sides_are_done = closing_ && input_ == Input::ended && unsent_.empty();
  if (is_broken || both_sides_are_done) {
    close_socket();
  } else if (!closing_) {
    wake_reader();
  } else {
    await_input();
  }
}

/// Keeps what the kernel will not take yet.
void Socket::send(std::string_view bytes) {
  asio::error_code error;
  bytes.remove_prefix(socket_.write_some(asio::buffer(bytes), error));
  if (error && error != asio::error::would_block) {
    close_socket();  // The client has reset, so the requests that it left behind are dropped.
  } else if (!bytes.empty()) {
    unsent_ = bytes;
    socket_.async_wait(Tcp::wait_write,
                       [self = shared_from_this()](asio::error_code) { self->on_writable(); });
  }
}

void Socket::on_writable() {
  const bool was_stalled = is_stalled();
  send(std::exchange(unsent_, {}));
  if (was_stalled && !is_stalled()) wake_reader();
  if (closing_ && unsent_.empty()) finish_closing();
}

/// Waits a moment for the client to close its side. Closing a socket with input unread resets the
/// connection, and the client could lose the last message.
void Socket::finish_closing() {
  if (input_ == Input::ended || ::shutdown(socket_.native_handle(), SHUT_WR) != 0) {
    close_socket();
  } else {
    set_time_limit(bulk_inbox_ ? time_to_drain_bulk : time_to_drain);
  }
}

void Socket::close_socket() {
  asio::error_code ignored;
  socket_.close(ignored);  // NOLINT(bugprone-unused-return-value, cert-err33-c)
  time_limit_.reset();
  wake_reader();
}

void Socket::wake_reader() const {
  if (!closing_) wake();
}

}  // namespace ttt::server
