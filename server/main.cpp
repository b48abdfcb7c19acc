// ttt-server: its options, starting it, and why it stops.
#include <asio/ip/host_name.hpp>
#include <asio/posix/stream_descriptor.hpp>
#include <asio/read_until.hpp>
#include <asio/signal_set.hpp>
#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <new>

#include "common/net/address.hpp"
#include "common/net/lan.hpp"
#include "common/protocol/codec.hpp"
#include "common/system/command_line.hpp"
#include "common/system/os.hpp"
#include "common/text/render.hpp"
#include "common/text/sentences.hpp"
#include "server/net/event_loop.hpp"
#include "server/net/listener.hpp"
#include "server/net/log.hpp"

namespace ttt::server {
namespace {

using asio::ip::tcp;
using protocol::hosted::Started;

struct Options {
  std::optional<std::string> bind;  ///< An IPv4 or IPv6 address.
  std::uint16_t port = protocol::default_port;
  std::filesystem::path database;
  std::size_t max_connections = 20'000;
  std::string log_level = "info";
  bool discovery = true;
  bool for_host = false;  ///< Started by `ttt host`: see common/protocol/hosted.hpp.
  Policy policy;
  web::Options web;
};

const CommandLine::Help program{
    "ttt-server",
    "The ttt server: it keeps the boards and scores, for terminals and browsers.",
    {"ttt-server                          serve the LAN on port 7753",
     "ttt-server --bind 127.0.0.1         serve this machine alone, or an SSH tunnel",
     "ttt-server --port 7754 --db b.db    run a second server beside the first"}};

Options read_options(CommandLine& line) {
  Options options{.database = state_folder() / "server.db"};
  Policy& policy = options.policy;
  auto grace = policy.grace.count();
  line.ip_address("--bind", "Listen on this address alone (default: all)", options.bind);
  line.number("--port", "N", "TCP port; 0 takes a free one (default: 7753)", options.port, 0,
              std::uint16_t{UINT16_MAX});
  line.text("--db", "PATH", "Database (default: $XDG_STATE_HOME/ttt/server.db)",
            [&](const std::string& path) { options.database = path; });
  line.number("--grace", "SECONDS", "Time for a lost player to return (default: 120)", grace, 0,
              86'400);
  line.number("--max-connections", "N", "Refuse connections past this many (default: 20000)",
              options.max_connections, 1, 1'000'000U);
  line.choice("--log-level", "LEVEL", "debug, info, warn, error or off (default: info)",
              {"trace", "debug", "info", "warn", "warning", "error", "critical", "off"},
              [&](const std::string& level) { options.log_level = level; });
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
  line.flag(std::string(protocol::hosted::option), "", options.for_host);
  line.hidden();
  line.read();

  policy.grace = std::chrono::seconds(grace);
  // If the network fails, every match in play is empty at once, and all must be kept.
  policy.max_empty_rooms = std::max(policy.max_empty_rooms, options.max_connections / 2);
  return options;
}

Started describe(const tcp::endpoint& endpoint, const Options& options) {
  const asio::ip::address bound = endpoint.address();
  Started started{.own_address = bound.is_unspecified() ? "127.0.0.1" : bound.to_string(),
                  .port = endpoint.port(),
                  .serves_page = options.web.enabled};
  for (const auto& address : net::reachable_addresses(bound, net::local_interfaces())) {
    started.addresses.push_back(address.to_string());
  }
  return started;
}

/// Prints the ways in: commands, then links, and on a terminal the first link's QR code.
void announce(const tcp::endpoint& endpoint, const Started& started) {
  const auto at = [&](const std::string& host) { return net::Address{host, started.port}; };
  std::string text = "listening on " + at(endpoint.address().to_string()).with_port() + '\n';
  for (const std::string& host : started.addresses) {
    text += fmt::format("{} join {}\n", client_command(), at(host).shortest());
  }
  if (started.serves_page && !started.addresses.empty()) {
    for (const std::string& host : started.addresses) text += at(host).link() + '\n';
    if (::isatty(STDOUT_FILENO) == 1) text += qr_lines(at(started.addresses.front()).link());
  }
  std::cout << text << std::flush;
}

/// Players can always type the address, so a server that cannot be found still runs.
std::unique_ptr<Responder> answer_discovery(asio::io_context& io, const tcp::endpoint& endpoint,
                                            const std::string& server_id, Started& started) try {
  return std::make_unique<Responder>(
      io, endpoint.address(),
      net::ServerAnswer{
          .server_id = server_id, .port = endpoint.port(), .host_name = asio::ip::host_name()});
} catch (const std::runtime_error& error) {
  started.warnings.push_back(
      fmt::format("Players must type this server's address: no LAN discovery ({}).", error.what()));
  return nullptr;
}

void tell_host(const protocol::hosted::Notice& notice) {
  std::cout << protocol::encode_notice(notice) << std::flush;
}

/// Answers the questions that `ttt host` writes to standard input, and stops the loop at their end.
class HostPipe {
 public:
  HostPipe(asio::io_context& io, const Rooms& rooms)
      : io_(io), rooms_(rooms), input_(io, STDIN_FILENO) {
    read_question();
  }

 private:
  void read_question() {
    const auto answer = [this](asio::error_code ended, std::size_t size) {
      if (ended) {
        io_.stop();
        return;
      }
      const Rooms::Census others = rooms_.census(unread_.substr(0, size - 1));
      tell_host(protocol::hosted::Others{.playing = others.playing, .waiting = others.waiting});
      unread_.erase(0, size);
      read_question();
    };
    asio::async_read_until(input_, asio::dynamic_buffer(unread_), '\n', answer);
  }

  asio::io_context& io_;
  const Rooms& rooms_;
  asio::posix::stream_descriptor input_;
  std::string unread_;
};

/// Runs the server until it is told to stop. Throws, in words for the operator, if it cannot.
void serve(const Options& options) {
  const std::size_t descriptors = raise_descriptor_limit();
  if (descriptors < options.max_connections) {
    spdlog::warn("the system allows {} open files, so fewer than {} connections will fit",
                 descriptors, options.max_connections);
  }
  asio::io_context io(ASIO_CONCURRENCY_HINT_UNSAFE_IO);  // One thread uses the sockets.
  Listener listener(io, options.bind, options.port);
  const web::Site site(options.web);
  Store store(options.database);
  // Until here a signal ends the program at once, even in a long migration, which is safe.
  asio::signal_set signals(io, SIGINT, SIGTERM);
  signals.async_wait([&io](asio::error_code, int) { io.stop(); });

  Hub hub(options.policy, store.server_id(), random_token);
  hub.restore(store.take_matches(), Time());
  Switchboard switchboard(hub, store, site, options.max_connections);
  EventLoop loop(io, switchboard, hub);
  listener.start(std::bind_front(&EventLoop::add, &loop));

  const tcp::endpoint endpoint = listener.endpoint();
  Started started = describe(endpoint, options);
  const auto responder =
      options.discovery ? answer_discovery(io, endpoint, store.server_id(), started) : nullptr;
  for (const std::string& warning : started.warnings) spdlog::warn("{}", warning);
  const auto host = options.for_host ? std::make_unique<HostPipe>(io, hub.rooms()) : nullptr;
  options.for_host ? tell_host(started) : announce(endpoint, started);

  spdlog::info("started on {:?}, with {} to resume", options.database.string(),
               count_of(hub.rooms().census().paused, "match"));
  io.run();
  spdlog::info("stopped with {} in play", count_of(hub.rooms().census().playing, "match"));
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

ExitStatus run(const Options& options) {
  // A closed log or a limit on file size should fail the write, not kill the process.
  for (const int signal : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(signal, SIG_IGN));
  std::set_new_handler(exit_for_lack_of_memory);
  Log log(spdlog::level::from_str(options.log_level));
  const std::optional<std::string> failure = serve_until_failure(options);
  if (!failure) return exit_done;
  if (options.for_host) tell_host(protocol::hosted::Failed{*failure});
  log.write_last("ttt-server: " + *failure + '\n');
  return exit_failed;
}

}  // namespace
}  // namespace ttt::server

int main(int argc, char** argv) try {
  ttt::open_standard_streams();
  ttt::CommandLine line(ttt::server::program, 26, {argv + 1, argv + argc});
  return line.run([&line] { return ttt::server::run(ttt::server::read_options(line)); });
} catch (const std::exception& error) {
  std::cerr << "ttt-server: " << error.what() << '\n';
  return ttt::exit_failed;
}
