#include "client/lobby/hosted_server.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>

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

pid_t spawn(std::vector<std::string> words, const std::vector<int>& streams) {
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; stream < std::ssize(streams); ++stream) {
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

HostedServer::HostedServer(Loop& loop, std::vector<std::string> options, Descriptor work_socket)
    : loop_(loop) {
  options.insert(options.begin(), {server_program(), std::string(protocol::hosted::option)});
  {
    Pipe input;
    Pipe output;
    const Descriptor log(::open("/dev/null", O_WRONLY | O_CLOEXEC));
    const Descriptor work = std::move(work_socket);
    std::vector<int> streams{input.reader.get(), output.writer.get(), log.get()};
    if (work.is_open()) {
      streams.push_back(work.get());
      ::fcntl(output.reader.get(), F_SETPIPE_SZ, max_report_bytes);
    }
    pid_ = spawn(std::move(options), streams);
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
  if (!write_line("others " + own_token)) return {};
  const auto deadline = Clock::now() + std::chrono::seconds(5);
  while (!failure() && !others_ && Clock::now() < deadline) {
    loop_.wait({.readable = reports_.get(), .deadline = deadline});
  }
  return others_.value_or(protocol::hosted::Others());
}

const std::vector<protocol::hosted::Claim>& HostedServer::claims() {
  if (!failure() && !awaits_claims_) awaits_claims_ = write_line("claims");
  return claims_;
}

void HostedServer::give_name(const protocol::hosted::Claim& claim) {
  write_line(fmt::format("give {}", claim.id));
  std::erase(claims_, protocol::hosted::Claim(claim));
}

template <typename Answer>
Answer HostedServer::ask(const std::string& line, std::optional<Answer>& answer) {
  answer.reset();
  write_line(line);
  while (!failure() && !answer) {
    if (loop_.is_interrupted()) throw Interrupted();
    loop_.wait({.readable = reports_.get()});
  }
  if (!answer) throw std::runtime_error(*failure_);
  return *answer;
}

protocol::hosted::ClassList HostedServer::ask_class(const std::string& line) {
  return ask(line, class_list_);
}

std::string HostedServer::hand_over(const std::string& name) {
  return ask("hand-over " + name, code_).code;
}

bool HostedServer::write_line(const std::string& line) {
  const std::string bytes = line + '\n';
  return ::write(lifeline_.get(), bytes.data(), bytes.size()) > 0;
}

void HostedServer::read_reports() {
  for (pollfd pipe{.fd = reports_.get(), .events = POLLIN}; !failure_ && ::poll(&pipe, 1, 0) > 0;) {
    const std::string bytes = read_some(reports_.get());
    if (bytes.empty()) {
      failure_ = started_ ? "The server has stopped. Run this command again to carry on."
                          : "The server did not start; check that ttt-server is of this version.";
    }
    lines_.feed(bytes);
    while (const auto line = lines_.next()) take(protocol::decode_notice(line->text));
  }
}

void HostedServer::take(const protocol::hosted::Notice& notice) {
  using namespace protocol::hosted;
  if (const auto* started = std::get_if<Started>(&notice)) started_ = *started;
  if (const auto* others = std::get_if<Others>(&notice)) others_ = *others;
  if (const auto* list = std::get_if<ClassList>(&notice)) class_list_ = *list;
  if (const auto* code = std::get_if<HandOverCode>(&notice)) code_ = *code;
  if (const auto* failed = std::get_if<Failed>(&notice)) failure_ = failed->reason;
  if (const auto* list = std::get_if<Claims>(&notice)) {
    claims_ = list->claims;
    awaits_claims_ = false;
  }
}

void HostedServer::stop() {
  lifeline_ = {};
  if (pid_ > 0) ::waitpid(std::exchange(pid_, -1), nullptr, 0);
}

}  // namespace ttt::client
