#include "client/lobby/hosted_server.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <cstring>
#include <stdexcept>

#include "common/protocol/codec.hpp"

namespace ttt::client {
namespace {

/// The one beside this program, or failing that the one on the PATH.
std::string server_program() {
  std::error_code unknown;
  const auto beside =
      std::filesystem::read_symlink("/proc/self/exe", unknown).parent_path() / "ttt-server";
  return std::filesystem::exists(beside, unknown) ? beside.string() : "ttt-server";
}

pid_t spawn(std::vector<std::string> words, const std::array<int, 3>& streams) {
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; stream < 3; ++stream) {
    posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);
  }
  // In a process group of its own, it goes on serving when the host presses Ctrl-Z.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  pid_t pid = -1;
  const int error = ::posix_spawnp(&pid, argv.front(), &actions, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw std::runtime_error(
        fmt::format("Cannot start ttt-server ({}); it belongs beside ttt.", std::strerror(error)));
  }
  return pid;
}

}  // namespace

std::filesystem::path host_database(std::uint16_t port) {
  return state_folder() / fmt::format("host-{}.db", port);
}

HostedServer::HostedServer(Loop& loop, std::vector<std::string> options) : loop_(loop) {
  options.insert(options.begin(), {server_program(), std::string(protocol::hosted::option)});
  {
    Pipe input;
    Pipe output;
    const Descriptor log(::open("/dev/null", O_WRONLY | O_CLOEXEC));
    pid_ = spawn(std::move(options), {input.reader.get(), output.writer.get(), log.get()});
    lifeline_ = std::move(input.writer);
    reports_ = std::move(output.reader);
  }
  while (!failure() && !started_ && !loop_.is_interrupted()) {
    loop_.wait({.readable = reports_.get()});
  }
  if (started_) return;
  stop();
  if (failure_) throw std::runtime_error(*failure_);
  throw Interrupted();
}

const std::optional<std::string>& HostedServer::failure() {
  read_reports();
  return failure_;
}

protocol::hosted::Others HostedServer::others(const std::string& own_token) {
  others_.reset();
  const std::string question = own_token + '\n';
  if (::write(lifeline_.get(), question.data(), question.size()) < 0) return {};
  const auto deadline = Clock::now() + std::chrono::seconds(5);
  while (!failure() && !others_ && Clock::now() < deadline) {
    loop_.wait({.readable = reports_.get(), .deadline = deadline});
  }
  return others_.value_or(protocol::hosted::Others());
}

void HostedServer::read_reports() {
  using namespace protocol::hosted;
  for (pollfd pipe{.fd = reports_.get(), .events = POLLIN}; !failure_ && ::poll(&pipe, 1, 0) > 0;) {
    const std::string bytes = read_some(reports_.get());
    if (bytes.empty()) {
      failure_ = started_ ? "The server has stopped. Run this command again to carry on."
                          : "The server did not start; check that ttt-server is of this version.";
    }
    lines_.feed(bytes);
    while (const auto line = lines_.next()) {
      const Notice notice = protocol::decode_notice(line->text);
      if (const auto* started = std::get_if<Started>(&notice)) started_ = *started;
      if (const auto* others = std::get_if<Others>(&notice)) others_ = *others;
      if (const auto* failed = std::get_if<Failed>(&notice)) failure_ = failed->reason;
    }
  }
}

void HostedServer::stop() {
  lifeline_ = {};
  if (pid_ > 0) ::waitpid(std::exchange(pid_, -1), nullptr, 0);
}

}  // namespace ttt::client
