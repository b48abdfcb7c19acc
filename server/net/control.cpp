#include "server/net/control.hpp"

#include <asio/read.hpp>
#include <asio/read_until.hpp>
#include <asio/write.hpp>
#include <fcntl.h>
#include <fmt/format.h>

#include <limits>

#include "server/log.hpp"

namespace ttt::server {
namespace {

namespace fs = std::filesystem;
using Local = asio::local::stream_protocol;

constexpr std::size_t max_command_bytes = 1024;
constexpr std::chrono::seconds time_to_send_command{2};

fs::path socket_beside(const fs::path& database) {
  const fs::path file = fs::canonical(database);
  return file.parent_path() / ('.' + file.filename().string() + ".socket");
}

/// A socket's address holds only about 100 bytes, so this one goes by a descriptor of its folder.
struct SocketAddress {
  explicit SocketAddress(const fs::path& socket)
      : folder(::open(socket.parent_path().c_str(), O_PATH | O_CLOEXEC)),
        endpoint(fmt::format("/proc/self/fd/{}/{}", folder.get(), socket.filename().string())) {}

  Descriptor folder;
  Local::endpoint endpoint;
};

/// Nothing if no server listens there.
std::optional<std::string> ask_running_server(const fs::path& database,
                                              const std::string& command) {
  asio::io_context io;
  Local::socket socket(io);
  try {
    socket.connect(SocketAddress(socket_beside(database)).endpoint);
  } catch (const asio::system_error&) {
    return std::nullopt;
  }
  std::string answer;
  asio::error_code ended;
  asio::write(socket, asio::buffer(command + '\n'), ended);
  asio::read(socket, asio::dynamic_buffer(answer), ended);
  if (answer.empty()) throw CommandFailed("The server stopped before it answered. Run this again.");
  if (answer.front() != '+') throw CommandFailed(answer.substr(1));
  return answer.substr(1);
}

}  // namespace

ControlSocket::ControlSocket(asio::io_context& io, const fs::path& database, Server& server)
    : server_(server),
      path_(socket_beside(database)),
      acceptor_(io, Local()),
      client_(io),
      timer_(io) {
  ::unlink(path_.c_str());  // This server holds the database, so any socket there is a dead one's.
  acceptor_.bind(SocketAddress(path_).endpoint);
  fs::permissions(path_, fs::perms::owner_read | fs::perms::owner_write);
  inode_ = inode_of(path_);
  acceptor_.listen();  // Until now, nobody could connect.
  accept();
}

/// If the database was replaced under this server, the socket may be a successor's by now.
ControlSocket::~ControlSocket() {
  if (inode_of(path_) == inode_) ::unlink(path_.c_str());
}

void ControlSocket::accept() {
  acceptor_.async_accept(client_, [this](asio::error_code error) {
    if (!error) {
      read_command();
    } else if (error != asio::error::operation_aborted) {
      timer_.expires_after(std::chrono::milliseconds(100));  // Trying at once would spin.
      timer_.async_wait([this](asio::error_code cancelled) {
        if (!cancelled) accept();
      });
    }
  });
}

void ControlSocket::read_command() {
  input_.clear();
  timer_.expires_after(time_to_send_command);
  timer_.async_wait([this](asio::error_code cancelled) {
    if (!cancelled) ::shutdown(client_.native_handle(), SHUT_RD);  // The read then ends.
  });
  const auto answer = [this](asio::error_code error, std::size_t size) {
    if (error == asio::error::operation_aborted) return;
    timer_.cancel();
    // An answer fits in the socket's buffer, so writing it does not block.
    if (!error) asio::write(client_, asio::buffer(answer_to(input_.substr(0, size - 1))), error);
    client_.close();
    accept();
  };
  asio::async_read_until(client_, asio::dynamic_buffer(input_, max_command_bytes), '\n', answer);
}

std::string ControlSocket::answer_to(const std::string& command) try {
  // The rest of the line may be a name that is to be forgotten.
  log_info("the operator asks for {:?}", command.substr(0, command.find(' ')));
  return '+' + server_.obey(command);
} catch (const CommandFailed& failure) {
  return '-' + std::string(failure.what());
}

std::string send_command(const fs::path& database, const std::string& command) {
  if (!fs::exists(database)) {
    throw StoreError(database, "does not exist", "Choose another file with --db.");
  }
  // A server that is starting or stopping holds the database, but has no socket.
  for (int tries_left = 20; tries_left > 0; --tries_left) {
    if (auto answer = ask_running_server(database, command)) return *answer;
    try {
      const web::Site no_site({});
      const Policy keep_all{.max_empty_rooms = std::numeric_limits<std::size_t>::max()};
      return Server(database, keep_all, no_site, 0).obey(command);
    } catch (const DatabaseInUse&) {
      continue;  // It has waited half a second for the file.
    }
  }
  throw StoreError(database, "is in use by a server that takes no commands",
                   "Unless it is only starting, stop it, and run this again.");
}

}  // namespace ttt::server
