// `ttt class`.
#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "client/arena/parallel.hpp"
#include "client/class/teacher.hpp"
#include "client/class/worker.hpp"
#include "client/commands/commands.hpp"
#include "client/sandbox/process.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

namespace fs = std::filesystem;
namespace work = protocol::work;

std::vector<work::Language> languages_on_this_machine() {
  const std::vector<std::pair<work::Language, std::string>> with_tools{
      {{"python", "Python", "starter.py"}, "python3"},
      {{"java", "Java", "Starter.java"}, "javac"},
      {{"cpp", "C++", "starter.cpp"}, "c++"},
      {{"javascript", "JavaScript", "starter.js"}, "node"}};
  std::vector<work::Language> languages;
  for (const auto& [language, tool] : with_tools) {
    if (find_program(tool)) languages.push_back(language);
  }
  return languages;
}

void require_sandbox() try { check_sandbox(); } catch (const std::runtime_error& error) {
  throw std::runtime_error(fmt::format(
      "{} That is for arena and check: a class always needs the sandbox.", error.what()));
}

/// Makes the folder, unless bots could read their classmates' sources in it.
fs::path make_class_folder(const fs::path& typed, const Provisions& provisions) try {
  fs::path folder = (weakly_canonical(absolute(typed)) / "").parent_path();
  if (is_system_path(folder)) {
    throw std::invalid_argument(
        "That folder is among the system's files, which every bot can read. Choose another.");
  }
  const fs::path own = folder / work::own_folder;
  for (const std::string& shared : provisions.shared) {
    const fs::path shown = fs::canonical(shared);
    if (shown == "/" || is_within(own, shown) || is_within(shown, own)) {
      throw std::invalid_argument(
          fmt::format("--with {} would show every bot its classmates' sources.", shared));
    }
  }
  make_folder(folder);
  make_private_folder(own);
  return folder;
} catch (const fs::filesystem_error& error) {
  throw std::runtime_error(fmt::format("Cannot keep a class in {} ({}).", printable(typed.string()),
                                       error.code().message()));
}

/// The arena's command for this class, with what its bots were given.
std::string marking_command(const fs::path& folder, const Provisions& provisions) {
  std::string words =
      fmt::format("{} arena {}", client_command(), shell_word((folder / "").string()));
  for (const std::string& shared : provisions.shared) words += " --with " + shell_word(shared);
  const int memory = provisions.limits.memory_mb;
  return memory == Limits().memory_mb ? words : fmt::format("{} --memory-mb {}", words, memory);
}

}  // namespace

void command::hold_class(CommandLine& line) {
  std::optional<fs::path> typed;
  work::Setup setup{.languages = languages_on_this_machine(),
                    .cores = static_cast<int>(usable_cores())};
  Provisions provisions;
  std::optional<std::string> bind;
  std::uint16_t port = protocol::default_port;
  std::optional<fs::path> database;
  CommandLine::Words allowed_hosts;
  bool plain = false;
  line.path("DIR", "", "The folder for the hand-ins, which is made if need be", typed);
  line.required();
  declare_variant(line, setup.variant, "as before, or classic");
  line.number("--move-ms", "MS", "A bot's time for a move (default: as before, or 100)",
              setup.move_ms, 1, 600'000);
  declare_sandbox(line, provisions);
  line.hidden();  // --no-sandbox, which is known only to be refused with its reason.
  line.ip_address("--bind", "Listen on this address alone (default: all)", bind);
  line.number("--port", "N", "TCP port; 0 takes a free one (default: 7753)", port, std::uint16_t{0},
              std::uint16_t{UINT16_MAX});
  line.path("--db", "PATH", "Database of names and games (default: DIR/.class/server.db)",
            database);
  line.words("--allow-host", "NAME", "Let browsers reach the class by this name too; repeatable",
             allowed_hosts);
  line.flag("--plain", "Print lines of text, not a full screen", plain);
  line.read();
  if (!provisions.limits.has_sandbox) {
    throw std::invalid_argument("A class runs strangers' code, so it does not take --no-sandbox.");
  }

  require_sandbox();
  const fs::path folder = make_class_folder(*typed, provisions);
  std::vector<std::string> options{
      fmt::format("{}={}", work::option, folder.string()), fmt::format("--port={}", port),
      "--db=" + absolute(database.value_or(folder / work::own_folder / "server.db")).string()};
  if (bind) options.push_back("--bind=" + *bind);
  for (const std::string& host : allowed_hosts) options.push_back("--allow-host=" + host);

  raise_descriptor_limit();
  Console console(Style::letters, plain);
  WorkSocket socket(setup);
  HostedServer server(console.loop, options, std::move(socket.servers_end));
  Judge judge(folder, provisions);
  const Worker worker(std::move(socket.own_end), judge);
  teach_class(console, server, printable(folder.filename().string()),
              printable(marking_command(*typed, provisions)));
}

}  // namespace ttt::client
