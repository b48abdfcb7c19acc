#pragma once

#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string>

#include "server/net/switchboard.hpp"

namespace ttt::server {

/// The server without its sockets: a store, a hub and a switchboard, carrying on from what the
/// database holds. It is the database's one writer, so the operator's commands come to it too.
struct Server {
  Server(const std::filesystem::path& database, const Policy& policy, const web::Site& site,
         std::size_t max_connections, const TokenSource& new_token = random_token);

  /// Carries out an operator's command: "hand-over NAME", "revoke NAME", "forget NAME", "prune
  /// DAYS", "reset-scores" or "shrink". Gives what it did, in sentences. Throws CommandFailed,
  /// after which the server can go on.
  std::string obey(const std::string& command);

  /// A code that gives the name to whoever redeems it. Throws CommandFailed for Guest.
  std::string hand_over(const std::string& name);

  /// Takes the name from every device. Throws CommandFailed.
  void revoke(const std::string& name);

  /// The page's address, as others reach it. Empty unless the server is listening.
  std::function<std::string()> link = [] { return std::string(); };

  /// Tells a class that the operator has had a name forgotten, or revoked.
  std::function<void(const std::string& name)> on_forget = [](const std::string&) {};
  std::function<void(const std::string& name)> on_revoke = [](const std::string&) {};

  Store store;
  Hub hub;
  Switchboard switchboard;
};

/// An operator's command could not be carried out. `what()` says why.
struct CommandFailed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace ttt::server
