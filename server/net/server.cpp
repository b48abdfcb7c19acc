#include "server/net/server.hpp"

#include <fmt/format.h>

#include <charconv>

#include "common/text/unicode.hpp"

namespace ttt::server {
namespace {

/// Leaves no copy of a deleted row in the files, or says what is in the way.
std::string erase_old_copies(DatabaseFile& file) {
  file.empty_log();
  if (file.rewrite()) return "";
  return "The disk has no room to rewrite the database, so unused parts of it may still hold the "
         "name. Free some space, and run this again.\n";
}

/// The hub goes first, so that nothing that it stores afterwards can bring the name back.
std::string forget(Server& server, const std::string& name) {
  if (is_guest(name)) throw CommandFailed("Give a name other than Guest.");
  server.on_forget(name);
  Hub::Forgotten live;
  server.switchboard.apply(server.hub.forget(name, live, server.switchboard.now()));
  if (server.switchboard.waits_for_store()) {
    throw CommandFailed(
        "Another program has locked the database, so the history still has the name. Close that "
        "program, and run this again.");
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

/// The code stands alone between spaces, so that it is easy to copy.
std::string tell_code(const std::string& name, const std::string& code, const std::string& link) {
  return fmt::format(
      "Whoever uses this code in the next ten minutes gets the name \"{}\". It works once.\n"
      "  {}\n  {}#code={}\n{}",
      name, code, link.empty() ? "http://localhost:7753/" : link, code,
      link.empty() ? "The server is not running. Put its address in the link, and start it.\n"
                   : "");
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
  return fmt::format("The database now takes {} KiB.\n",
                     std::filesystem::file_size(file.path()) / 1024);
}

}  // namespace

Server::Server(const std::filesystem::path& database, const Policy& policy, const web::Site& site,
               std::size_t max_connections, const TokenSource& new_token)
    : store(database),
      hub(policy, store.server_id(), new_token, store.names()),
      switchboard(hub, store, site, max_connections) {
  switchboard.apply(
      hub.restore({store.take_matches(), store.take_parties(), store.take_grants()}, Time()));
}

std::string Server::hand_over(const std::string& name) {
  if (is_guest(name)) throw CommandFailed("Give a name other than Guest.");
  std::string code;
  switchboard.apply(hub.hand_over(store.last_spelling(name), code, switchboard.now()));
  return code;
}

void Server::revoke(const std::string& name) {
  if (is_guest(name)) throw CommandFailed("Give a name other than Guest.");
  switchboard.apply(hub.revoke(name, switchboard.now()));
  if (switchboard.waits_for_store()) {
    throw CommandFailed("Another program has locked the database. Close it, and run this again.");
  }
  on_revoke(name);
}

std::string Server::obey(const std::string& command) {
  const std::string verb = command.substr(0, command.find(' '));
  const std::string argument = command.substr(std::min(verb.size() + 1, command.size()));
  if (verb == "revoke") {
    revoke(argument);
    return fmt::format("No device has the name \"{}\" now. It keeps its scores.\n", argument);
  }
  if (verb == "forget") return forget(*this, argument);
  try {
    if (verb == "hand-over") {
      const bool is_free = hub.names().is_free_for(argument, "");
      return tell_code(argument, hand_over(argument), link()) +
             (is_free ? "No device has that name now, so check its spelling.\n" : "");
    }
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

}  // namespace ttt::server
