// Starting the server, and the ways into it: connections, searches of the LAN, and a host's pipe.
#include "server/net/serve.hpp"

#include <asio/ip/host_name.hpp>
#include <asio/ip/udp.hpp>
#include <asio/ip/v6_only.hpp>
#include <asio/posix/stream_descriptor.hpp>
#include <asio/read_until.hpp>
#include <asio/signal_set.hpp>
#include <fcntl.h>

#include <csignal>
#include <iostream>
#include <stdexcept>

#include "common/net/address.hpp"
#include "common/net/lan.hpp"
#include "common/protocol/codec.hpp"
#include "common/system/os.hpp"
#include "common/text/render.hpp"
#include "server/log.hpp"
#include "server/net/class_host.hpp"
#include "server/net/control.hpp"
#include "server/net/event_loop.hpp"
#include "server/net/host_pipe.hpp"

namespace ttt::server {
namespace {

using asio::ip::tcp;
using asio::ip::udp;
using protocol::hosted::Started;

constexpr int clients_per_turn = 64;

Descriptor spare_descriptor() { return Descriptor(::open("/dev/null", O_RDONLY | O_CLOEXEC)); }

bool has_ipv6(asio::io_context& io) try {
  const tcp::socket probe(io, tcp::v6());
  return true;
} catch (const asio::system_error&) {
  return false;
}

std::string explain(const asio::error_code& error, const tcp::endpoint& endpoint) {
  if (error == asio::error::address_in_use) {
    return fmt::format(
        "Port {} is already in use, perhaps by another ttt server. Stop that program, or choose "
        "another port with --port.",
        endpoint.port());
  }
  if (error == asio::error::access_denied) {
    return fmt::format("Port {} needs more privileges. Choose one above 1023 with --port.",
                       endpoint.port());
  }
  return fmt::format("Cannot listen on {} ({}). Give --bind an address of this machine.",
                     endpoint.address().to_string(), error.message());
}

/// Accepts connections, and goes on doing so whatever goes wrong with one of them.
class Acceptor {
 public:
  /// With no address it listens on every one, IPv4 and IPv6. Throws, saying why, if it cannot.
  Acceptor(asio::io_context& io, const std::optional<std::string>& address, std::uint16_t port)
      : acceptor_(io), retry_timer_(io) {
    const tcp::endpoint endpoint = address
                                       ? tcp::endpoint(asio::ip::make_address(*address), port)
                                       : tcp::endpoint(has_ipv6(io) ? tcp::v6() : tcp::v4(), port);
    try {
      acceptor_.open(endpoint.protocol());
      acceptor_.set_option(tcp::acceptor::reuse_address(true));  // Or a restart must wait a minute.
      if (endpoint.address().is_v6()) acceptor_.set_option(asio::ip::v6_only(false));
      acceptor_.bind(endpoint);
      acceptor_.listen();
    } catch (const asio::system_error& error) {
      throw std::runtime_error(explain(error.code(), endpoint));
    }
  }

  tcp::endpoint endpoint() const { return acceptor_.local_endpoint(); }

  void start(Switchboard& switchboard) {
    switchboard_ = &switchboard;
    spare_ = spare_descriptor();
    acceptor_.non_blocking(true);
    await_client();
  }

 private:
  void await_client() {
    acceptor_.async_wait(tcp::acceptor::wait_read, [this](asio::error_code cancelled) {
      if (!cancelled) accept_clients();
    });
  }

  void accept_clients() {
    for (int accepted = 0; accepted < clients_per_turn; ++accepted) {
      tcp::endpoint peer;
      asio::error_code error;
      Socket::Tcp socket = acceptor_.accept(peer, error);
      if (error == asio::error::would_block || error == asio::error::connection_aborted) break;
      if (!error) {
        switchboard_->attach(std::make_shared<Socket>(std::move(socket)),
                             net::unmapped(peer.address()).to_string());
        continue;
      }
      warn(error);
      if (turn_away()) continue;
      retry_timer_.expires_after(std::chrono::milliseconds(100));  // Trying at once would spin.
      retry_timer_.async_wait([this](asio::error_code cancelled) {
        if (!cancelled) await_client();
      });
      return;
    }
    await_client();
  }

  /// Tells the next client that the server is full, when there is no descriptor to serve it with.
  bool turn_away() {
    spare_ = {};
    Descriptor client(::accept4(acceptor_.native_handle(), nullptr, nullptr, SOCK_NONBLOCK));
    const bool was_accepted = client.is_open();
    if (was_accepted) {
      const std::string line = protocol::encode_response(
          Refusal(code::server_full, "The server is full; try again later."));
      ::send(client.get(), line.data(), line.size(), MSG_NOSIGNAL);
      read_some(client.get());  // Closing with input unread would reset the connection.
      client = {};
    }
    spare_ = spare_descriptor();
    return was_accepted;
  }

  void warn(const asio::error_code& error) {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_warning_) return;
    log_warning("cannot accept connections for now: {}", error.message());
    next_warning_ = now + std::chrono::minutes(1);
  }

  asio::basic_socket_acceptor<tcp, asio::io_context::executor_type> acceptor_;
  Descriptor spare_;  ///< Given up for a moment, to answer a client when there is no other.
  asio::steady_timer retry_timer_;
  asio::steady_timer::time_point next_warning_;
  Switchboard* switchboard_ = nullptr;
};

/// Where queries for a server at this address arrive. Listening on one subnet's broadcast address
/// lets the kernel keep out the queries of every other.
asio::ip::address_v4 query_address(const asio::ip::address& bound) {
  if (bound.is_unspecified()) return asio::ip::address_v4::any();
  for (const net::Interface& interface : net::local_interfaces()) {
    if (interface.address == bound && interface.broadcast) return *interface.broadcast;
  }
  throw std::runtime_error("the address has no IPv4 broadcast");
}

/// Answers clients that look for servers on the LAN. It never speaks first, and never to the
/// internet: a sender must have a private address, or be on a subnet of this machine.
class Responder {
 public:
  /// `bound` is the address that the server listens on. Throws, saying why, if it cannot answer.
  Responder(asio::io_context& io, const asio::ip::address& bound, net::ServerAnswer answer)
      : queries_(io, udp::v4()), answers_(io, udp::v4()), answer_(std::move(answer)) {
    queries_.set_option(udp::socket::reuse_address(true));  // Each server here hears a broadcast.
    queries_.bind({query_address(bound), net::discovery_port});
    // A client connects to the address that an answer came from.
    if (!bound.is_unspecified()) answers_.bind({bound, 0});
    answers_.non_blocking(true);
    receive();
  }

 private:
  void receive() {
    queries_.async_receive_from(asio::buffer(inbox_), sender_,
                                [this](asio::error_code error, std::size_t size) {
                                  if (error == asio::error::operation_aborted) return;
                                  if (!error) answer({inbox_.data(), size});
                                  receive();
                                });
  }

  void answer(std::string_view query) {
    if (!is_on_lan(sender_.address().to_v4())) return;
    if (const auto datagram = net::answer_discovery(query, answer_)) {
      asio::error_code lost;  // The client asks more than once.
      answers_.send_to(asio::buffer(*datagram), sender_, 0, lost);
    }
  }

  bool is_on_lan(const asio::ip::address_v4& sender) {
    if (net::is_private(sender)) return true;
    // A laptop changes networks, but listing them for every datagram would let a flood slow the
    // loop.
    if (const auto now = std::chrono::steady_clock::now(); now >= interfaces_expire_) {
      interfaces_ = net::local_interfaces();
      interfaces_expire_ = now + std::chrono::milliseconds(500);
    }
    return net::is_neighbour(sender, interfaces_);
  }

  udp::socket queries_;
  udp::socket answers_;
  net::ServerAnswer answer_;
  udp::endpoint sender_;
  std::array<char, net::discovery_datagram_bytes> inbox_{};
  std::vector<net::Interface> interfaces_;
  std::chrono::steady_clock::time_point interfaces_expire_;
};

bool leads_to_others(const net::Interface& interface) {
  const asio::ip::address& address = interface.address;
  return interface.has_link && !address.is_loopback() &&
         (address.is_v4() || !address.to_v6().is_link_local());
}

Started describe(const tcp::endpoint& endpoint, const Options& options) {
  const asio::ip::address bound = endpoint.address();
  Started started{.own_address = bound.is_unspecified() ? "127.0.0.1" : bound.to_string(),
                  .port = endpoint.port(),
                  .serves_page = options.web.enabled};
  const auto interfaces = net::local_interfaces();
  for (const auto& address : net::reachable_addresses(bound, interfaces)) {
    started.addresses.push_back(address.to_string());
  }
  if (bound.is_unspecified() && std::ranges::none_of(interfaces, leads_to_others)) {
    started.warnings.emplace_back("No other device can join: this machine is on no network.");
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
    const auto name = net::local_name_at(started.addresses.front());
    if (name) text += at(*name).link() + '\n';
    if (const auto warning = net::port_warning(started.port)) log_warning("{}", *warning);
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

/// Writing to a database that has been moved or deleted still works, but the next server would not
/// find it. This looks often, and throws out of the loop if that has happened.
void watch_file(asio::steady_timer& timer, DatabaseFile& file) {
  timer.expires_after(std::chrono::milliseconds(250));
  timer.async_wait([&timer, &file](asio::error_code cancelled) {
    if (cancelled) return;
    file.check_in_place();
    watch_file(timer, file);
  });
}

/// The commands still work on a stopped server, so one that cannot take them runs all the same.
std::unique_ptr<ControlSocket> take_commands(asio::io_context& io, Server& server) try {
  return std::make_unique<ControlSocket>(io, server.store.file().path(), server);
} catch (const std::runtime_error& error) {
  log_warning("commands such as --forget will need the server stopped: no socket ({})",
              error.what());
  return nullptr;
}

}  // namespace

void serve(const Options& options) {
  const std::size_t descriptors = raise_descriptor_limit();
  if (descriptors < options.max_connections) {
    log_warning("the system allows {} open files, so fewer than {} connections will fit",
                descriptors, options.max_connections);
  }
  asio::io_context io(ASIO_CONCURRENCY_HINT_UNSAFE_IO);  // One thread uses the sockets.
  Acceptor acceptor(io, options.bind, options.port);
  web::Options web = options.web;
  web.lan_address = [&] {
    const Started now = describe(acceptor.endpoint(), options);
    return now.addresses.empty() ? "" : net::Address{now.addresses.front(), now.port}.with_port();
  };
  web::Site site(web);
  Server server(options.database, options.policy, site, options.max_connections);
  Store& store = server.store;
  Hub& hub = server.hub;
  Switchboard& switchboard = server.switchboard;
  server.link = [&] {
    const Started now = describe(acceptor.endpoint(), options);
    return net::Address{now.addresses.empty() ? now.own_address : now.addresses.front(), now.port}
        .link();
  };
  const auto class_host = options.class_folder
                              ? std::make_unique<ClassHost>(io, *options.class_folder, server, site)
                              : nullptr;
  // Until here a signal ends the program at once, even in a long migration, which is safe.
  asio::signal_set signals(io, SIGINT, SIGTERM);
  signals.async_wait([&io](asio::error_code, int) { io.stop(); });

  asio::steady_timer file_timer(io);
  watch_file(file_timer, store.file());
  const auto control = take_commands(io, server);
  acceptor.start(switchboard);

  const tcp::endpoint endpoint = acceptor.endpoint();
  Started started = describe(endpoint, options);
  const auto responder =
      options.discovery ? answer_discovery(io, endpoint, store.server_id(), started) : nullptr;
  for (const std::string& warning : started.warnings) log_warning("{}", warning);
  const auto host =
      options.for_host ? std::make_unique<HostPipe>(io, server, class_host.get()) : nullptr;
  options.for_host ? tell_host(started) : announce(endpoint, started);

  log_info("started on {:?}, with {} to resume", options.database.string(),
           count_of(hub.census().paused, "match"));
  run_turns(io, switchboard, hub);
  log_info("stopped with {} in play", count_of(hub.census().playing, "match"));
}

}  // namespace ttt::server
