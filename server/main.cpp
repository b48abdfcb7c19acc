#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <new>

#include "common/protocol/hosted.hpp"
#include "common/system/command_line.hpp"
#include "common/system/descriptor.hpp"
#include "common/system/environment.hpp"
#include "server/net/log.hpp"
#include "server/net/serve.hpp"

namespace ttt::server {
namespace {

constexpr const char* examples = R"(Examples:
  ttt-server                          serve the LAN on port 7753
  ttt-server --bind 127.0.0.1         serve this machine alone, or an SSH tunnel
  ttt-server --port 7754 --db b.db    run a second server beside the first)";

CLI::Validator host_name() {
  const auto check = [](const std::string& text) -> std::string {
    if (web::host_name(text)) return {};
    return fmt::format("\"{}\" is not a host name, such as games.example.org", text);
  };
  return {check, ""};
}

/// Ends the program on the spot, since even unwinding the stack may need memory.
[[noreturn]] void exit_for_lack_of_memory() {
  static_cast<void>(std::fputs(
      "ttt-server: The server ran out of memory. All that players were sent is safe in the "
      "database. Give it more memory or a lower --max-connections, and start it again.\n",
      stderr));
  std::_Exit(exit_failed);
}

/// Gives the reason, unless the server was told to stop.
std::optional<std::string> serve_until_failure(const Options& options) try {
  serve(options);
  return std::nullopt;
} catch (const std::bad_alloc&) {
  exit_for_lack_of_memory();
} catch (const std::exception& error) {
  return error.what();
}

int run(int argc, char** argv) {
  Options options{.database = state_folder() / "server.db"};
  std::string log_level = "info";
  auto grace = options.policy.grace.count();

  CLI::App app("The ttt server: it keeps the boards and scores, for terminals and browsers.",
               "ttt-server");
  app.footer(examples);
  app.get_formatter()->column_width(26);
  app.add_option("--bind", options.bind, "Listen on this address alone (default: all)")
      ->type_name("ADDRESS")
      ->transform(ip_address());
  app.add_option("--port", options.port, "TCP port; 0 takes a free one (default: 7753)")
      ->type_name("N")
      ->transform(decimal(0, UINT16_MAX));
  app.add_option("--db", options.database, "Database (default: $XDG_STATE_HOME/ttt/server.db)")
      ->type_name("PATH")
      ->check(not_empty());
  app.add_option("--grace", grace, "Time for a lost player to return (default: 120)")
      ->type_name("SECONDS")
      ->transform(decimal(0, 86'400));
  app.add_option("--max-connections", options.max_connections,
                 "Refuse connections past this many (default: 20000)")
      ->type_name("N")
      ->transform(decimal(1, 1'000'000));
  app.add_option("--log-level", log_level, "debug, info, warn, error or off (default: info)")
      ->type_name("LEVEL")
      ->transform(
          one_of({"trace", "debug", "info", "warn", "warning", "error", "critical", "off"}));
  app.add_flag_callback("--no-chat", [&] { options.policy.chat = false; }, "Refuse chat");
  app.add_flag_callback(
      "--no-computer", [&] { options.policy.computer = false; },
      "Refuse games against the computer");
  app.add_flag_callback(
      "--no-discovery", [&] { options.discovery = false; }, "Do not answer searches of the LAN");
  app.add_flag_callback(
      "--no-web", [&] { options.web.enabled = false; }, "Do not serve the page to browsers");
  app.add_option("--allow-host", options.web.allowed_hosts,
                 "Also serve the page under this name; may be repeated")
      ->type_name("NAME")
      ->allow_extra_args(false)
      ->check(host_name());
  app.add_flag(std::string(protocol::hosted::option), options.for_host)->group("");
  if (const auto status = parse_command_line(app, argc, argv)) return *status;

  Policy& policy = options.policy;
  policy.grace = std::chrono::seconds(grace);
  // If the network fails, every match in play is empty at once, and all must be kept.
  policy.max_empty_rooms = std::max(policy.max_empty_rooms, options.max_connections / 2);

  // A closed log or a limit on file size should fail the write, not kill the process.
  for (const int signal : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(signal, SIG_IGN));
  std::set_new_handler(exit_for_lack_of_memory);
  Log log(spdlog::level::from_str(log_level));
  const std::optional<std::string> failure = serve_until_failure(options);
  if (!failure) return exit_done;
  if (options.for_host) std::cout << protocol::hosted::encode(protocol::hosted::Failed{*failure});
  log.write_last("ttt-server: " + *failure + '\n');
  return exit_failed;
}

}  // namespace
}  // namespace ttt::server

int main(int argc, char** argv) try {
  ttt::open_standard_streams();
  return ttt::server::run(argc, argv);
} catch (const std::exception& error) {
  std::cerr << "ttt-server: " << error.what() << '\n';
  return ttt::exit_failed;
}
