// How an operator's command, such as --forget, reaches the server. Only the server that holds a
// database ever writes to it.
#pragma once

#include <asio/io_context.hpp>
#include <asio/local/stream_protocol.hpp>
#include <asio/steady_timer.hpp>

#include <filesystem>
#include <string>

#include "server/net/server.hpp"

namespace ttt::server {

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
  ino_t inode_ = 0;
  asio::local::stream_protocol::acceptor acceptor_;
  asio::local::stream_protocol::socket client_;
  asio::steady_timer timer_;
  std::string input_;
};

/// Sends a command to the server that holds this database. If none does, this process becomes that
/// server, for the one command. Gives what was done, or throws, in words for the operator.
std::string send_command(const std::filesystem::path& database, const std::string& command);

}  // namespace ttt::server
