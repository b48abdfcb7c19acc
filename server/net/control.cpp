#include "server/net/control.hpp"

#include <asio/read.hpp>
#include <asio/read_until.hpp>
#include <asio/write.hpp>
#include <fcntl.h>
#include <fmt/format.h>

#include <charconv>
#include <limits>

#include "common/text/unicode.hpp"
#include "server/log.hpp"

namespace ttt::server {
namespace {

namespace fs = std::filesystem;
using Local = asio::local::stream_protocol;

constexpr std::size_t max_command_bytes = 1024;

// The commands.

/// Leaves no copy of a deleted row in the files, or says what is in the way.
std::string erase_old_copies(DatabaseFile& file) {
  file.empty_log();
  if (file.rewrite()) return "";
  return "The disk has no room to rewrite the database, so unused parts of it may still hold the "
         "name. Free some space, and run this again.\n";
}

/// The hub goes first, so that nothing that it stores afterwards can bring the name back.
std::string forget(Server& server, const std::string& name) {
  if (key_of(name) == key_of(guest_name)) throw CommandFailed("Give a name other than Guest.");
  Hub::Forgotten live;
  server.switchboard.apply(server.hub.forget(name, live, server.switchboard.now()));
  if (server.switchboard.waits_for_store()) {
    throw CommandFailed("Another program has locked the database. Close it, and run this again.");
  }
  std::string report;
  try {
    const Store::Forgotten stored = server.store.forget(name);
    const std::string path = printable(server.store.file().path().string());
    report = live.connections + live.seats + live.parties + stored.games + stored.players == 0
                 ? fmt::format("Nobody in {} is called \"{}\".\n", path, name)
                 : fmt::format(
                       "\"{}\" is forgotten in {}.\n"
                       "Now called Guest: games {}, seats {}, connections {}.\n"
                       "Taken out: standings {}, rivalries {}, parties {}.\n"
                       "It can remain in backups, logs, rooms' names and players' own devices.\n",
                       name, path, stored.games, live.seats, live.connections, stored.standings,
                       stored.rivalries, live.parties);
    // Even if nobody is called so now: an earlier try may have got no further than this.
    return report + erase_old_copies(server.store.file());
  } catch (const StoreError& error) {
    throw CommandFailed(report + error.what());
  }
}

std::string prune(Store& store, const std::string& digits) {
  unsigned days = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), days).ec != std::errc()) {
    throw CommandFailed("Give a number of days.");
  }
  return fmt::format("Deleted {}.\n", count_of(store.prune(std::chrono::days(days)), "game"));
}

std::string shrink(DatabaseFile& file) {
  file.empty_log();
  if (!file.rewrite()) {
    throw CommandFailed("The disk has no room for two more copies of the database. Free some.");
  }
  return fmt::format("The database now takes {} KiB.\n", fs::file_size(file.path()) / 1024);
}

// The socket.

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

Server::Server(const fs::path& database, const Policy& policy, const web::Site& site,
               std::size_t max_connections, const TokenSource& new_token)
    : store(database),
      hub(policy, store.server_id(), new_token),
      switchboard(hub, store, site, max_connections) {
  switchboard.apply(hub.restore(store.take_matches(), store.take_parties(), Time()));
}

std::string Server::obey(const std::string& command) {
  const std::string verb = command.substr(0, command.find(' '));
  const std::string argument = command.substr(std::min(verb.size() + 1, command.size()));
  if (verb == "forget") return forget(*this, argument);
  try {
    if (verb == "prune") return prune(store, argument);
    if (verb == "shrink") return shrink(store.file());
    if (verb == "reset-scores") {
      store.reset_scores();
      return "The standings and rivalries are empty.\n";
    }
  } catch (const StoreError& error) {
    throw CommandFailed(error.what());
  }
  throw CommandFailed("The running server does not know that command. Restart it, and try again.");
}

ControlSocket::ControlSocket(asio::io_context& io, const fs::path& database, Server& server)
    : server_(server),
      path_(socket_beside(database)),
      acceptor_(io, Local()),
      client_(io),
      retry_timer_(io) {
  ::unlink(path_.c_str());  // This server holds the database, so any socket there is a dead one's.
  acceptor_.bind(SocketAddress(path_).endpoint);
  fs::permissions(path_, fs::perms::owner_read | fs::perms::owner_write);
  acceptor_.listen();  // Until now, nobody could connect.
  accept();
}

ControlSocket::~ControlSocket() { ::unlink(path_.c_str()); }

void ControlSocket::accept() {
  acceptor_.async_accept(client_, [this](asio::error_code error) {
    if (!error) {
      read_command();
    } else if (error != asio::error::operation_aborted) {
      retry_timer_.expires_after(std::chrono::milliseconds(100));  // Trying at once would spin.
      retry_timer_.async_wait([this](asio::error_code cancelled) {
        if (!cancelled) accept();
      });
    }
  });
}

void ControlSocket::read_command() {
  input_.clear();
  const auto answer = [this](asio::error_code error, std::size_t size) {
    if (error == asio::error::operation_aborted) return;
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
                   "It may be starting, or be of an earlier release. Wait, or stop it first.");
}

}  // namespace ttt::server
