#include "server/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <new>

#include "common/protocol/codec.hpp"
#include "common/system/command_line.hpp"
#include "common/system/os.hpp"
#include "server/log.hpp"
#include "server/net/control.hpp"
#include "server/net/serve.hpp"

namespace ttt::server {
namespace {

const CommandLine::Help program_help{
    "ttt-server",
    "The ttt server: it keeps the boards and scores, for terminals and browsers.",
    {"ttt-server                          serve the LAN on port 7753",
     "ttt-server --bind 127.0.0.1         serve this machine alone, or an SSH tunnel",
     "ttt-server --port 7754 --db b.db    run a second server beside the first",
     "ttt-server --hand-over NAME         give a name back to one who lost its key",
     "ttt-server --forget NAME            take a name off the server for good"}};

/// What the command line asks for: to serve, or else to send the operator's commands.
struct Invocation {
  Options options;
  std::vector<std::pair<std::filesystem::path, std::string>> commands;  ///< Each for a database.
};

/// The server's own database, and those of `ttt host` and `ttt party`. With none of them, it is
/// still the first, so that its absence is reported.
std::vector<std::filesystem::path> own_databases() {
  std::vector<std::filesystem::path> found;
  std::error_code no_folder;
  for (const auto& file : std::filesystem::directory_iterator(state_folder(), no_folder)) {
    const std::string name = file.path().filename();
    if (name == "server.db" || (name.starts_with("host-") && name.ends_with(".db"))) {
      found.push_back(file);
    }
  }
  if (found.empty()) found.push_back(state_folder() / "server.db");
  std::ranges::sort(found);
  return found;
}

std::string fault_of_name(const std::string& name) {
  if (is_guest(name)) return "give a name other than Guest";
  const auto fault = text_fault(trim_spaces(name), protocol::max_name_characters);
  return fault ? "that name " + *fault : "";
}

Invocation read_options(CommandLine& line) {
  Options options;
  std::optional<std::filesystem::path> database;
  std::optional<std::string> hand_over;
  std::optional<std::string> revoke;
  std::optional<std::string> forget;
  std::optional<unsigned> prune;
  bool reset_scores = false;
  bool shrink = false;
  bool traces = false;
  Policy& policy = options.policy;
  auto grace = policy.grace.count();
  line.ip_address("--bind", "Listen on this address alone (default: all)", options.bind);
  line.number("--port", "N", "TCP port; 0 takes a free one (default: 7753)", options.port, 0,
              std::uint16_t{UINT16_MAX});
  line.text("--db", "PATH", "Database (default: $XDG_STATE_HOME/ttt/server.db)",
            [&](const std::string& path) { database = path; });
  line.number("--grace", "SECONDS", "Time for a lost player to return (default: 120)", grace, 0,
              86'400);
  line.number("--max-connections", "N", "Refuse connections past this many (default: 20000)",
              options.max_connections, 1, 1'000'000U);
  line.choice("--log-level", "LEVEL", "debug, info, warn, error or off (default: info)",
              {"trace", "debug", "info", "warn", "warning", "error", "critical", "off"},
              [&](const std::string& level) { options.log_level = level; });
  line.flag("--trace", "Log everything, with each line sent and received", traces);
  line.flag("--no-chat", "Refuse chat", [&] { policy.chat = false; });
  line.flag("--no-computer", "Refuse games against the computer", [&] { policy.computer = false; });
  line.flag("--no-discovery", "Do not answer searches of the LAN",
            [&] { options.discovery = false; });
  line.flag("--no-web", "Do not serve the page to browsers", [&] { options.web.enabled = false; });
  line.words("--allow-host", "NAME", "Also serve the page under this name; may be repeated",
             options.web.allowed_hosts);
  line.check([](const std::string& name) {
    return web::host_name(name)
               ? ""
               : fmt::format("\"{}\" is not a host name, such as games.example.org", name);
  });
  line.text("--hand-over", "NAME", "Print a code that gives this name to a device, and exit",
            [&](const std::string& name) { hand_over = trim_spaces(name); });
  line.check(fault_of_name);
  line.text("--revoke", "NAME", "Take this name from every device that has it, and exit",
            [&](const std::string& name) { revoke = trim_spaces(name); });
  line.check(fault_of_name);
  line.text("--forget", "NAME", "Take this name off the server, and exit",
            [&](const std::string& name) { forget = trim_spaces(name); });
  line.check(fault_of_name);
  line.number("--prune", "DAYS", "Delete the games that are older than this, and exit", prune, 0,
              36'500U);
  line.flag("--reset-scores", "Empty the standings and rivalries, and exit", reset_scores);
  line.flag("--shrink", "Give the database's unused space back, and exit", shrink);
  line.flag(std::string(protocol::hosted::option), "", options.for_host);
  line.hidden();
  line.path(std::string(protocol::work::option), "DIR", "", options.class_folder);
  line.hidden();
  line.read();
  if (options.class_folder && !options.for_host) {
    throw std::invalid_argument("Only \"ttt class DIR\" can hold a class.");
  }

  if (traces) options.log_level = "trace";
  policy.serves_page = options.web.enabled;
  policy.grace = std::chrono::seconds(grace);
  // If the network fails, every match in play is empty at once, and all must be kept.
  policy.max_empty_rooms = std::max(policy.max_empty_rooms, options.max_connections / 2);
  options.database = database.value_or(state_folder() / "server.db");

  Invocation asked{.options = options};
  if (revoke) asked.commands.emplace_back(options.database, "revoke " + *revoke);
  if (hand_over) asked.commands.emplace_back(options.database, "hand-over " + *hand_over);
  if (forget) {
    for (const auto& each : database ? std::vector{*database} : own_databases()) {
      asked.commands.emplace_back(each, "forget " + *forget);
    }
  }
  if (prune) asked.commands.emplace_back(options.database, fmt::format("prune {}", *prune));
  if (reset_scores) asked.commands.emplace_back(options.database, "reset-scores");
  if (shrink) asked.commands.emplace_back(options.database, "shrink");
  return asked;
}

/// Ends the program on the spot, since even unwinding the stack may need memory.
[[noreturn]] void exit_for_lack_of_memory() {
  static_cast<void>(std::fputs(
      "ttt-server: The server ran out of memory. All that players were sent is safe in the "
      "database. Give it more memory or a lower --max-connections, and start it again.\n",
      stderr));
  std::_Exit(exit_failed);
}

/// Gives the reason why the work failed, if it did.
std::optional<std::string> failure_of(const std::function<void()>& work) try {
  work();
  return std::nullopt;
} catch (const std::bad_alloc&) {
  exit_for_lack_of_memory();
} catch (const std::exception& error) {
  return error.what();
}

ExitStatus carry_out(const Invocation& asked) {
  // A closed log or a limit on file size should fail the write, not kill the process.
  for (const int signal : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(signal, SIG_IGN));
  std::set_new_handler(exit_for_lack_of_memory);
  Log log(spdlog::level::from_str(asked.options.log_level));
  ExitStatus status = exit_done;
  const auto attempt = [&](const std::function<void()>& work) {
    const std::optional<std::string> failure = failure_of(work);
    if (!failure) return;
    if (asked.options.for_host) {
      std::cout << protocol::encode_notice(protocol::hosted::Failed{*failure});
    }
    log.write_last("ttt-server: " + *failure + '\n');
    status = exit_failed;
  };
  if (asked.commands.empty()) attempt([&] { serve(asked.options); });
  for (const auto& command : asked.commands) {
    attempt([&] { std::cout << send_command(command.first, command.second) << std::flush; });
  }
  return status;
}

}  // namespace

int run_program(std::vector<std::string> arguments) try {
  open_standard_streams();
  CommandLine line(program_help, 26, std::move(arguments));
  return line.run([&line] { return carry_out(read_options(line)); });
} catch (const std::exception& error) {
  std::cerr << "ttt-server: " << error.what() << '\n';
  return exit_failed;
}

}  // namespace ttt::server
