#include "client/commands/hosted_server.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>

#include <cstring>
#include <filesystem>
#include <stdexcept>

#include "client/system/waiting.hpp"
#include "common/game/typing.hpp"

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

/// The text after this prefix, if the line has it.
std::optional<std::string> after(std::string_view prefix, std::string_view line) {
  return line.starts_with(prefix) ? std::optional<std::string>(line.substr(prefix.size()))
                                  : std::nullopt;
}

}  // namespace

HostedServer::HostedServer(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {server_program(), "--hosted", "--log-level", "error"});
  {
    Pipe input;
    Pipe output;
    Pipe errors;
    pid_ =
        spawn(std::move(arguments), {input.reader.get(), output.writer.get(), errors.writer.get()});
    lifeline_ = std::move(input.writer);
    output_ = std::move(output.reader);
    errors_ = std::move(errors.reader);
  }

  const auto listening = after("listening on ", read_line().value_or(""));
  if (!listening) {
    stop();
    throw std::runtime_error(failure().value_or("The server did not start."));
  }
  address_ = net::Address::parse(*listening);
  if (address_.host == "::" || address_.host == "0.0.0.0") address_.host = "127.0.0.1";
  for (auto line = read_line(); line && !line->empty(); line = read_line()) {
    join_commands_.push_back(*line);
  }
}

std::optional<std::string> HostedServer::failure() {
  if (!is_readable(errors_.get())) return std::nullopt;  // It writes there only as it ends.
  std::string said;
  for (std::string more; !(more = read_some(errors_.get())).empty();) said += more;
  return after("ttt-server: ", trim(said))
      .value_or("The server has stopped. Run this command again to carry on the match.");
}

int HostedServer::stop() {
  if (pid_ < 0) return 0;
  lifeline_ = {};
  const auto in_play = after("in play ", read_line().value_or(""));
  ::waitpid(std::exchange(pid_, -1), nullptr, 0);
  return parse_int(in_play.value_or("")).value_or(0);
}

std::optional<std::string> HostedServer::read_line() {
  while (true) {
    if (auto line = lines_.next()) return std::move(line->text);
    const std::string bytes = read_some(output_.get());
    if (bytes.empty()) return std::nullopt;
    lines_.feed(bytes);
  }
}

}  // namespace ttt::client
