#include "tests/bench/server_process.hpp"

#include <fmt/format.h>

#include <csignal>
#include <stdexcept>

#include "common/game/typing.hpp"
#include "common/system/os.hpp"
#include "common/text/sentences.hpp"
#include "tests/support/temp_folder.hpp"

namespace ttt::bench {
namespace {

std::FILE* start_server(const std::filesystem::path& database, const std::string& preload) {
  const std::string command = fmt::format(
      "echo $$; LD_PRELOAD={} exec {} --bind 127.0.0.1 --port 0 --no-discovery --db {} 2>/dev/null",
      shell_word(preload), shell_word(TTT_BIN_DIR "/ttt-server"), shell_word(database.string()));
  std::FILE* output =
      ::popen(command.c_str(), "re");  // NOLINT(cert-env33-c, *-command-processor): it is quoted.
  if (!output) throw std::runtime_error("cannot start a shell");
  return output;
}

}  // namespace

ServerProcess::ServerProcess(const std::filesystem::path& database, const std::string& preload)
    : output_(start_server(database, preload), &::pclose) {
  std::string said;  // "PID\nlistening on 127.0.0.1:PORT\n"
  while (said.find(':') == std::string::npos) {
    const std::string more = read_some(::fileno(output_.get()));
    if (more.empty()) throw std::runtime_error("the server did not start");
    said += more;
  }
  pid_ = std::stoi(said);
  port_ = static_cast<std::uint16_t>(std::stoi(said.substr(said.find(':') + 1)));
}

ServerProcess::~ServerProcess() { ::kill(pid_, SIGTERM); }

ServerProcess::CpuSeconds ServerProcess::cpu() const {
  const std::string stat = test::read_file(proc("stat"));
  const auto fields = split_words(stat);
  const auto seconds = [&](std::size_t field) {
    return std::stod(std::string(fields.at(field))) / static_cast<double>(::sysconf(_SC_CLK_TCK));
  };
  return {.user = seconds(13), .kernel = seconds(14)};
}

std::ptrdiff_t ServerProcess::open_descriptors() const {
  return std::distance(std::filesystem::directory_iterator(proc("fd")), {});
}

std::filesystem::path ServerProcess::proc(std::string_view file) const {
  return fmt::format("/proc/{}/{}", pid_, file);
}

double ServerProcess::status_field(std::string_view key) const {
  const std::string status = test::read_file(proc("status"));
  return std::stod(status.substr(status.find(key) + key.size()));
}

}  // namespace ttt::bench
