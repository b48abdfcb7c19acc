// An operator's commands, such as --forget. Only the server that holds a database ever writes to
// it, so a command is a request to that server.
#pragma once

#include <asio/io_context.hpp>
#include <asio/local/stream_protocol.hpp>
#include <asio/steady_timer.hpp>

#include <filesystem>
#include <string>

#include "server/net/switchboard.hpp"

namespace ttt::server {

/// A hub, a store and a switchboard, joined, and carrying on from what the database holds.
struct Server {
  Server(const std::filesystem::path& database, const Policy& policy, const web::Site& site,
         std::size_t max_connections, const TokenSource& new_token = random_token);

  /// Carries out an operator's command: "forget NAME", "prune DAYS", "reset-scores" or "shrink".
  /// Gives what it did, in sentences. Throws CommandFailed, after which the server can go on.
  std::string obey(const std::string& command);

  Store store;
  Hub hub;
  Switchboard switchboard;
};

/// `what()` says why, in words for the operator.
struct CommandFailed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Takes commands for a running server, one at a time, on a Unix socket beside its database that
/// only the owner can open. A client sends one line. The answer begins with + if the command was
/// carried out, or - if not, and lasts until the server hangs up.
class ControlSocket {
 public:
  /// Throws asio::system_error if there can be no socket there.
  ControlSocket(asio::io_context& io, const std::filesystem::path& database, Server& server);
  ~ControlSocket();
  ControlSocket(const ControlSocket&) = delete;
  ControlSocket& operator=(const ControlSocket&) = delete;

 private:
  void accept();
  void read_command();
  std::string answer_to(const std::string& command);

  Server& server_;
  std::filesystem::path path_;
  asio::local::stream_protocol::acceptor acceptor_;
  asio::local::stream_protocol::socket client_;
  asio::steady_timer retry_timer_;
  std::string input_;
};

/// Sends a command to the server that holds this database. If none does, this process becomes that
/// server, for the one command. Gives what was done, or throws, in words for the operator.
std::string send_command(const std::filesystem::path& database, const std::string& command);

}  // namespace ttt::server
