#include "tests/e2e/programs.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>
#include <stdexcept>

#include "common/game/typing.hpp"

namespace ttt::test {
namespace {

Descriptor create(const std::filesystem::path& path) {
  return Descriptor(::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
}

}  // namespace

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

Child::Child(Words command) {
  std::vector<char*> argv;
  argv.reserve(command.size() + 1);
  for (std::string& word : command) argv.push_back(word.data());
  argv.push_back(nullptr);
  Pipe input;
  const Descriptor out_file = create(streams_ / "out");
  const Descriptor errors_file = create(streams_ / "errors");
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));  // Typing at a program that has ended.

  pid_ = ::fork();
  if (pid_ < 0) throw std::runtime_error("Cannot fork");
  if (pid_ == 0) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (const int signal : {SIGPIPE, SIGHUP, SIGINT, SIGTSTP}) {
      static_cast<void>(std::signal(signal, SIG_DFL));
    }
    ::dup2(input.reader.get(), STDIN_FILENO);
    ::dup2(out_file.get(), STDOUT_FILENO);
    ::dup2(errors_file.get(), STDERR_FILENO);
    ::execvp(argv.front(), argv.data());
    ::_exit(127);
  }
  input_ = std::move(input.writer);
}

Child::~Child() {
  if (status_) return;
  ::kill(pid_, SIGKILL);
  ::waitpid(pid_, nullptr, 0);
}

void Child::type(const std::string& text) const {
  [[maybe_unused]] const auto written = ::write(input_.get(), text.data(), text.size());
}

std::string Child::await(const std::string& text) {
  std::string all;
  if (!eventually([&] { return (all = out()).find(text, seen_) != std::string::npos; })) {
    give_up(text);
  }
  seen_ = all.find(text, seen_) + text.size();
  return all.substr(seen_, all.find('\n', seen_) - seen_);
}

void Child::await_error(const std::string& text) const {
  if (!eventually([&] { return errors().find(text) != std::string::npos; })) give_up(text);
}

Finished Child::finish() {
  if (!status_) {
    int status = 0;
    if (!eventually([&] { return ::waitpid(pid_, &status, WNOHANG) == pid_; })) give_up("its exit");
    status_ = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
  }
  return {.status = *status_, .out = out(), .errors = errors()};
}

Finished Child::stop(int signal) {
  if (!status_) ::kill(pid_, signal);
  return finish();
}

void Child::give_up(const std::string& awaited) const {
  throw std::runtime_error("Waited in vain for: " + awaited + "\nOutput:\n" + out() +
                           "\nErrors:\n" + errors());
}

Words Home::command(const Words& words) const {
  return launcher_ +
         Words{"env",
               "--unset=TTT_COMMAND",
               "--unset=ENV",
               "HOME=" + folder_.path().string(),
               "XDG_STATE_HOME=" + *this / "state",
               "LC_ALL=C.UTF-8"} +
         words;
}

Finished Home::run_ttt(const Words& arguments, const std::string& input) const {
  Child child = ttt(arguments);
  child.type(input);
  child.end_input();
  return child.finish();
}

std::vector<pid_t> Home::processes(const std::string& name) const {
  const std::string mark = "XDG_STATE_HOME=" + *this / "state";
  std::vector<pid_t> found;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    const auto pid = parse_int(entry.path().filename().string());
    if (pid && read_file(entry.path() / "environ").find(mark) != std::string::npos &&
        (name.empty() || read_file(entry.path() / "comm") == name + '\n')) {
      found.push_back(*pid);
    }
  }
  return found;
}

Server::Server(const Home& home, const Words& options, std::uint16_t on_port)
    : Child(home.command(Words{server_program, "--bind", "127.0.0.1", "--no-discovery", "--port",
                               std::to_string(on_port)} +
                         options)),
      address(await("listening on ")),
      port(port_of(address)) {}

std::uint16_t port_of(const std::string& address) {
  return static_cast<std::uint16_t>(std::stoi(address.substr(address.rfind(':') + 1)));
}

}  // namespace ttt::test
