// The keeper is a fork of a program with threads, so it makes system calls and allocates nothing.
#include "client/arena/process.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <string_view>
#include <system_error>

#include "common/game/typing.hpp"

namespace ttt::client {
namespace {

constexpr int cannot_run = 127;

int shell_status(int wait_status) {
  return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

bool is_my_child(const Descriptor& proc, const char* pid) {
  const Descriptor folder(::openat(proc.get(), pid, O_RDONLY));
  const Descriptor file(::openat(folder.get(), "stat", O_RDONLY));
  std::array<char, 128> buffer{};
  if (::read(file.get(), buffer.data(), buffer.size() - 1) <= 0) return false;
  std::string_view stat(buffer.data());  // "PID (NAME) S PARENT ..."
  stat.remove_prefix(std::min(stat.size(), stat.rfind(')') + 4));
  return parse_int(stat.substr(0, stat.find(' '))) == ::getpid();
}

/// Kills this process's children. False if it has none that it may kill.
bool kill_children() {
  const Descriptor proc(::open("/proc", O_RDONLY));
  bool killed = false;
  alignas(dirent64) std::array<char, 4096> entries{};
  for (ssize_t size = 0; (size = ::getdents64(proc.get(), entries.data(), entries.size())) > 0;) {
    for (ssize_t offset = 0; offset < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(entries.data() + offset);
      offset += entry->d_reclen;
      const auto pid = parse_int(entry->d_name);
      if (pid && is_my_child(proc, entry->d_name) && ::kill(*pid, SIGKILL) == 0) killed = true;
    }
  }
  return killed;
}

/// Killing a child makes its children ours, so this goes on until there are none.
void end_all_descendants() {
  for (pid_t reaped = 0; (reaped = ::waitpid(-1, nullptr, WNOHANG)) >= 0;) {
    if (reaped > 0) continue;
    if (!kill_children()) return;
    ::waitpid(-1, nullptr, 0);
  }
}

/// Gives its id, or -1. Unlike a fork, a spawn does not copy this program's memory map.
pid_t spawn(const char* command) {
  sigset_t signals;
  ::sigemptyset(&signals);
  posix_spawnattr_t settings;
  ::posix_spawnattr_init(&settings);
  ::posix_spawnattr_setflags(&settings,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  ::posix_spawnattr_setsigmask(&settings, &signals);
  for (const int signal : {SIGPIPE, SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    ::sigaddset(&signals, signal);
  }
  ::posix_spawnattr_setsigdefault(&settings, &signals);
  const std::array<const char*, 4> words{"sh", "-c", command, nullptr};
  pid_t child = -1;
  ::posix_spawn(&child, "/bin/sh", nullptr, &settings, const_cast<char**>(words.data()), environ);
  return child;
}

/// Returns when the command has exited, leaving it unreaped; on SIGTERM; or when the parent is
/// gone.
void await_end_of(pid_t command, pid_t parent) {
  sigset_t wanted;
  ::sigemptyset(&wanted);
  ::sigaddset(&wanted, SIGCHLD);
  ::sigaddset(&wanted, SIGTERM);
  siginfo_t exited{};
  while (exited.si_pid == 0 && ::getppid() == parent &&
         ::sigwaitinfo(&wanted, nullptr) != SIGTERM) {
    ::waitid(P_PID, static_cast<id_t>(command), &exited, WEXITED | WNOHANG | WNOWAIT);
  }
}

[[noreturn]] void keep(const char* command, const std::array<int, 3>& streams, pid_t parent) {
  ::setsid();  // Out of Ctrl-C's reach.
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  // This also comes when just the thread that forked ends, so it only wakes the keeper to look.
  ::prctl(PR_SET_PDEATHSIG, SIGCHLD);
  for (int stream = 0; stream < 3; ++stream) ::dup2(streams[stream], stream);
  ::closefrom(3);

  const pid_t child = ::getppid() == parent ? spawn(command) : -1;
  if (child < 0) ::_exit(cannot_run);
  // The keeper holds the pipes open, so their reader sees an end only once there is an exit status.
  await_end_of(child, parent);
  ::kill(child, SIGKILL);
  ::kill(-child, SIGKILL);
  int status = 0;
  ::waitpid(child, &status, 0);
  end_all_descendants();
  ::_exit(shell_status(status));
}

}  // namespace

Process::Process(const std::string& command) {
  Pipe to_input;
  Pipe from_output;
  Pipe from_errors;
  const pid_t parent = ::getpid();

  // The keeper must never run this program's signal handlers.
  sigset_t all;
  sigset_t before;
  ::sigfillset(&all);
  ::pthread_sigmask(SIG_SETMASK, &all, &before);
  keeper_ = ::_Fork();
  if (keeper_ == 0) {
    keep(command.c_str(),
         {to_input.reader.get(), from_output.writer.get(), from_errors.writer.get()}, parent);
  }
  const int fork_error = errno;
  ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (keeper_ < 0) {
    throw std::system_error(fork_error, std::generic_category(), "Cannot start a process");
  }

  input = std::move(to_input.writer);
  output = std::move(from_output.reader);
  errors = std::move(from_errors.reader);
  for (const Descriptor* stream : {&input, &output, &errors}) make_non_blocking(*stream);
}

void Process::await_output(std::chrono::steady_clock::time_point deadline,
                           const std::stop_token& stop) const {
  Pipe stopped;
  const std::stop_callback wake(stop, [&stopped] { stopped.writer = {}; });
  std::array<pollfd, 3> watched{{{.fd = output.get(), .events = POLLIN},
                                 {.fd = errors.get(), .events = POLLIN},
                                 {.fd = stopped.reader.get(), .events = POLLIN}}};
  const auto left =
      std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
  ::poll(watched.data(), watched.size(), static_cast<int>(std::max<std::int64_t>(left.count(), 0)));
}

std::string Process::read_from(Descriptor& stream) {
  pollfd watched{.fd = stream.get(), .events = POLLIN};
  if (::poll(&watched, 1, 0) <= 0) return "";
  std::string bytes = read_some(stream.get());
  if (bytes.empty()) stream = {};
  return bytes;
}

bool Process::has_unread_input() const {
  int unread = 0;
  return ::ioctl(input.get(), FIONREAD, &unread) == 0 && unread > 0;
}

int Process::stop() {
  if (keeper_ > 0) {
    ::kill(keeper_, SIGTERM);
    int status = 0;
    ::waitpid(std::exchange(keeper_, -1), &status, 0);
    status_ = shell_status(status);
  }
  return status_;
}

}  // namespace ttt::client
