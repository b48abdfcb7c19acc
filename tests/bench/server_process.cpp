#include "tests/bench/server_process.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "client/system/waiting.hpp"
#include "common/game/typing.hpp"
#include "common/text/sentences.hpp"
#include "tests/support/temp_folder.hpp"

namespace ttt::bench {

ServerProcess::ServerProcess(const std::filesystem::path& database)
    : process_(fmt::format("echo $$; exec {} --bind 127.0.0.1 --port 0 --db {} 2>/dev/null",
                           shell_word(TTT_BIN_DIR "/ttt-server"), shell_word(database.string()))) {
  std::string said;  // "PID\nlistening on 127.0.0.1:PORT\n"
  while (said.find(':') == std::string::npos) {
    client::wait_for({process_.output.get()});
    const std::string more = read_some(process_.output.get());
    if (more.empty()) throw std::runtime_error("the server did not start");
    said += more;
  }
  proc_ = "/proc/" + std::to_string(std::stoi(said));
  port_ = static_cast<std::uint16_t>(std::stoi(said.substr(said.find(':') + 1)));
}

ServerProcess::CpuSeconds ServerProcess::cpu() const {
  const std::string stat = test::read_file(proc_ / "stat");
  const auto fields = split_words(stat);
  const auto seconds = [&](std::size_t field) {
    return std::stod(std::string(fields.at(field))) / static_cast<double>(::sysconf(_SC_CLK_TCK));
  };
  return {.user = seconds(13), .kernel = seconds(14)};
}

double ServerProcess::resident_kib() const {
  const std::string status = test::read_file(proc_ / "status");
  constexpr std::string_view key = "VmRSS:";
  return std::stod(status.substr(status.find(key) + key.size()));
}

std::ptrdiff_t ServerProcess::open_descriptors() const {
  return std::distance(std::filesystem::directory_iterator(proc_ / "fd"), {});
}

}  // namespace ttt::bench
