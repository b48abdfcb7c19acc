#include "client/sandbox/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sched.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <system_error>

#include "client/sandbox/files.hpp"
#include "common/game/typing.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::milliseconds time_between_looks{20};

/// Says that the sandbox stands, and waits to be given its files and limits.
constexpr const char* gate = R"(printf .; read -r _ <&4 && cd "$0" && exec "$@" 4<&-)";

std::vector<char*> c_strings(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

/// Starts a program with these descriptors and no others, out of Ctrl-C's reach.
pid_t start_program(std::vector<std::string> words, std::vector<std::string> variables,
                    const std::array<int, 5>& descriptors) {
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  for (int number = 0; const int descriptor : descriptors) {
    ::posix_spawn_file_actions_adddup2(&actions, descriptor, number++);
  }
  ::posix_spawn_file_actions_addclosefrom_np(&actions, 5);
  posix_spawnattr_t settings;
  ::posix_spawnattr_init(&settings);
  ::posix_spawnattr_setflags(
      &settings, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  sigset_t signals;
  ::sigfillset(&signals);
  ::posix_spawnattr_setsigdefault(&settings, &signals);
  pid_t child = -1;
  const int error = ::posix_spawn(&child, words.front().c_str(), &actions, &settings,
                                  c_strings(words).data(), c_strings(variables).data());
  ::posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), words.front());
  return child;
}

/// Root's bot owns /dev/null, and could change its permissions for the whole machine. So this
/// thread, and what it starts, sees /dev read-only.
void protect_devices() {
  if (::geteuid() != 0) return;
  static const Descriptor mounts = [] {
    if (::unshare(CLONE_NEWNS) != 0) return Descriptor();
    ::mount(nullptr, "/dev", nullptr, MS_REMOUNT | MS_BIND | MS_RDONLY | MS_NOSUID, nullptr);
    return Descriptor(::open("/proc/thread-self/ns/mnt", O_RDONLY | O_CLOEXEC));
  }();
  if (::unshare(CLONE_FS) == 0) ::setns(mounts.get(), CLONE_NEWNS);
}

bool await_readable(const Descriptor& descriptor, int milliseconds) {
  pollfd watched{.fd = descriptor.get(), .events = POLLIN};
  int ready = 0;
  while ((ready = ::poll(&watched, 1, milliseconds)) < 0 && errno == EINTR) continue;
  return ready > 0;
}

}  // namespace

std::string limit_in_words(Limit limit, const Limits& limits) {
  if (limit == Limit::memory) return fmt::format("the limit of {} MiB of memory", limits.memory_mb);
  if (limit == Limit::disk) return fmt::format("the limit of {} MiB of files", Limits::disk_mb);
  return fmt::format("the limit of {} processes and threads", Limits::tasks);
}

Process::Process(const Command& command, Environment environment) : limits_(command.limits) {
  fs::path workspace = Workspace::home;
  std::vector<std::string> words{"/usr/bin/setpriv", "--pdeathsig", "KILL"};
  environment.insert(command.environment.begin(), command.environment.end());
  if (limits_.has_sandbox) {
    words = sandbox_words(command.files);
    environment.emplace("HOME", "/tmp");
  } else {
    workspace = temporary_.emplace().path() / workspace.relative_path();
    make_private_folder(workspace);
  }
  for (auto& [name, value] : environment) {
    constexpr std::string_view mark = "$WORKSPACE";
    for (std::size_t at = 0; (at = value.find(mark, at)) != std::string::npos; ++at) {
      value.replace(at, mark.size(), workspace);
    }
  }
  for (const char* const* entry = environ; *entry; ++entry) {
    const std::string name(*entry, std::strcspn(*entry, "="));
    if (!limits_.has_sandbox || name == "PATH" || name == "LANG" || name == "LANGUAGE" ||
        name.starts_with("LC_")) {
      environment.emplace(name, ttt::environment(name.c_str()).value_or(""));
    }
  }
  words.insert(words.end(), {"/bin/sh", "-c", gate, workspace / command.folder});
  words.insert(words.end(), command.words.begin(), command.words.end());
  spawn(std::move(words), environment);
  try {
    furnish(command.files);
  } catch (...) {
    stop();
    throw;
  }
  home_ = Descriptor(
      ::open(fmt::format("/proc/{}/root{}", usage_.processes.front(), workspace.string()).c_str(),
             O_RDONLY | O_CLOEXEC));
}

void Process::spawn(std::vector<std::string> words, const Environment& environment) {
  std::vector<std::string> variables;
  for (const auto& [name, value] : environment) {
    variables.push_back(fmt::format("{}={}", name, value));
  }
  Pipe to_input;
  Pipe from_output;
  Pipe from_errors;
  Pipe filter;
  Pipe to_gate;
  // As descriptor 3 it would be overwritten before it became 4.
  to_gate.reader = Descriptor(::fcntl(to_gate.reader.get(), F_DUPFD_CLOEXEC, 4));
  if (limits_.has_sandbox) write_whole(filter.writer.get(), system_call_filter());
  filter.writer = {};
  std::packaged_task<pid_t()> start([&] {
    if (limits_.has_sandbox) protect_devices();
    return start_program(words, variables,
                         {to_input.reader.get(), from_output.writer.get(), from_errors.writer.get(),
                          filter.reader.get(), to_gate.reader.get()});
  });
  const std::shared_future<pid_t> started = start.get_future();
  // The child is killed when the thread that started it ends, so that thread waits for it.
  exit_status_ = std::async(std::launch::async, [task = std::move(start), started]() mutable {
    task();
    int status = 0;
    while (::waitpid(started.get(), &status, 0) < 0 && errno == EINTR) continue;
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
  });
  child_ = started.get();
  gate_ = std::move(to_gate.writer);
  input = std::move(to_input.writer);
  output = std::move(from_output.reader);
  errors = std::move(from_errors.reader);
  for (const Descriptor* stream : {&input, &output, &errors}) make_non_blocking(*stream);
}

/// Gives the program that waits at the gate its files, and the limits that the kernel keeps.
void Process::furnish(const Workspace& files) {
  await_readable(output, -1);
  if (read_from(output) != ".") throw std::runtime_error(std::string(trim(read_from(errors))));
  if (const auto first = children_of(child_); limits_.has_sandbox && !first.empty()) {
    init_ = first.front();
    init_handle_ = Descriptor(static_cast<int>(::syscall(SYS_pidfd_open, init_, 0)));
  }
  usage_ = look();
  if (usage_.processes.empty()) throw std::runtime_error("/proc does not show its processes");
  const pid_t program = usage_.processes.front();
  const auto restrict = [program](auto resource, rlim_t most) {
    const rlimit limit{most, most};
    ::prlimit(program, resource, &limit, nullptr);
  };
  restrict(RLIMIT_CORE, 0);
  restrict(RLIMIT_NOFILE, 1024);
  // If the machine runs out of memory, the kernel ends a bot before anything else.
  std::ofstream(fmt::format("/proc/{}/oom_score_adj", program)) << 1000;
  if (limits_.has_sandbox) {
    restrict(RLIMIT_NPROC, rlim_t{4} * Limits::tasks);  // For what it starts between two looks.
    const fs::path root = fmt::format("/proc/{}/root", program);
    std::ofstream(root / "etc/passwd") << "bot:x:1000:1000::/tmp:/bin/sh\n";
    files.copy_into(root);
    return;
  }
  Workspace own = files;  // What has an absolute name is in its place already.
  std::erase_if(own.copies, [](const auto& copy) { return copy.first.is_absolute(); });
  std::error_code ignored;
  for (const auto& [name, source] : own.mounts) {
    const fs::path link = temporary_->path() / (Workspace::home / name).relative_path();
    if (name.is_relative()) create_directories(link.parent_path(), ignored);
    if (name.is_relative()) create_symlink(source, link, ignored);
  }
  own.copy_into(temporary_->path());
}

Usage Process::look() const {
  return Usage(limits_.has_sandbox ? children_of(init_) : std::vector{child_});
}

/// A signal to a group also reaches a child that is just being forked.
void Process::send(int signal) const {
  for (const pid_t group : usage_.groups) {
    if (group > 1) ::kill(-group, signal);
  }
}

void Process::measure() {
  if (child_ < 0) return;
  usage_ = look();
  stopwatch_.update(usage_);
  // These are slow to find, and filling one takes time on a core.
  if (std::chrono::abs(usage_.cpu_time - files_counted_at_) >= time_between_looks) {
    files_counted_at_ = usage_.cpu_time;
    memory_in_files_ = usage_.memory_in_files();
  }
  // An empty file takes no room on the disk, but some of the kernel's memory.
  constexpr std::uint64_t most_files = 100'000;
  struct statvfs disk{};
  if (limits_.has_sandbox) ::fstatvfs(home_.get(), &disk);
  const std::uint64_t memory = static_cast<std::uint64_t>(limits_.memory_mb) << 20U;
  if (usage_.threads.size() > Limits::tasks) {
    passed_ = Limit::tasks;
  } else if (disk.f_files - disk.f_ffree > most_files) {
    passed_ = Limit::disk;
  } else {
    const Usage::Memory seen = usage_.memory(memory, memory_in_files_);
    peak_memory_ = std::max(peak_memory_, seen.peak);
    if (seen.is_over) passed_ = Limit::memory;
  }
  if (passed_) stop();
  next_look_ = Clock::now() + time_between_looks;
}

void Process::pause() {
  std::set<pid_t> stopped;
  while (child_ > 0 && !std::ranges::includes(stopped, usage_.groups)) {
    send(SIGSTOP);
    stopped = usage_.groups;
    measure();
  }
}

void Process::resume() {
  if (child_ < 0) return;
  if (!gate_.is_open()) usage_ = look();
  if (init_ > 0) usage_.groups.insert(init_);  // It reports the program's end.
  next_look_ = Clock::now() + time_between_looks;
  // Before it is woken, since it may then take this thread's core.
  stopwatch_ = Stopwatch(usage_);
  if (gate_.is_open()) {
    write_whole(std::exchange(gate_, {}).get(), "\n");
  } else {
    send(SIGCONT);
  }
}

int Process::stop() {
  if (child_ < 0) return status_;
  if (init_handle_.is_open()) {
    ::syscall(SYS_pidfd_send_signal, init_handle_.get(), SIGKILL, nullptr, 0);
    await_readable(init_handle_, -1);
  } else {
    usage_ = look();
    usage_.groups.insert(child_);
    send(SIGKILL);
  }
  child_ = -1;
  return status_ = exit_status_.get();
}

void Process::await_output() {
  std::array<pollfd, 2> watched{
      {{.fd = output.get(), .events = POLLIN}, {.fd = errors.get(), .events = POLLIN}}};
  if (Clock::now() >= next_look_) measure();
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(next_look_ - Clock::now());
  ::poll(watched.data(), watched.size(), static_cast<int>(std::max<std::int64_t>(left.count(), 0)));
}

std::string Process::read_from(Descriptor& stream) {
  if (!await_readable(stream, 0)) return "";
  std::string bytes = read_some(stream.get());
  if (bytes.empty()) stream = {};
  return bytes;
}

bool Process::has_unread_input() const {
  int unread = 0;
  return ::ioctl(input.get(), FIONREAD, &unread) == 0 && unread > 0;
}

bool Process::is_late(Clock::duration limit) const {
  return stopwatch_.least_own_time() > limit || stopwatch_.wall_time() > 20 * limit;
}

std::optional<Limit> Process::passed_limit(std::string_view last_words) const {
  if (passed_ || child_ > 0) return passed_;
  for (const char* words : {"MemoryError", "std::bad_alloc", "heap out of memory"}) {
    if (contains(last_words, words)) return Limit::memory;
  }
  struct statvfs disk{};
  const bool is_full = (::fstatvfs(home_.get(), &disk) == 0 && disk.f_bavail == 0) ||
                       contains(last_words, std::strerror(ENOSPC));
  return limits_.has_sandbox && is_full ? std::optional(Limit::disk) : std::nullopt;
}

fs::path Process::home() const { return fmt::format("/proc/self/fd/{}/", home_.get()); }

Finished run_to_end(Command& command, Process::Clock::duration& time_left,
                    const std::stop_token& stop) {
  constexpr std::size_t most_bytes = 1U << 20U;
  Process process(command);
  process.resume();
  process.input = {};
  Finished finished;
  const auto is_running = [&] { return process.output.is_open() || process.errors.is_open(); };
  while (is_running() && !process.is_late(time_left) && !stop.stop_requested()) {
    process.await_output();
    for (const auto& [stream, text] : {std::pair(&process.output, &finished.output),
                                       std::pair(&process.errors, &finished.errors)}) {
      *text += Process::read_from(*stream).substr(0, most_bytes - text->size());
    }
  }
  time_left -= process.own_time();
  finished.worked = process.stop() == 0;
  if (finished.worked) {
    finished.written = command.files.take_changes(process.home(), Limits::disk_mb << 20U);
  } else if (const auto limit = process.passed_limit(finished.errors); limit || is_running()) {
    const std::string passed = limit ? limit_in_words(*limit, command.limits) : "its time limit";
    finished.passed_a_limit = true;
    finished.errors.insert(0, fmt::format("error: it went over {}\n", passed));
  }
  return finished;
}

void check_sandbox() try {
  const Process trial({.words = {"true"}});
} catch (const std::runtime_error& cause) {
  throw std::runtime_error(fmt::format(
      "Bots run in a sandbox, and none can be made here ({}). Install bubblewrap 0.8 or later, and "
      "allow user namespaces: on Ubuntu with \"sudo sysctl "
      "kernel.apparmor_restrict_unprivileged_userns=0\", and in Docker with --privileged. To run "
      "bots that you trust with all your rights instead, add --no-sandbox.",
      cause.what()));
}

}  // namespace ttt::client
