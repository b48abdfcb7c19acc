#pragma once

#include <string>

#include "client/net/connection.hpp"
#include "common/system/os.hpp"

namespace ttt::client {

/// The name of a bot that was given none: Bot/best, or else Bot/best 2, and so on. The bots of one
/// home folder share a key, so a server cannot tell them apart. Each therefore locks a file for its
/// name, for as long as this object lives.
class BotName {
 public:
  /// Renames the connection if need be. Throws as `ask` does.
  explicit BotName(Connection& connection);

  /// Goes on to a later number, for when a party has this one. False if there is none.
  bool take_next();

 private:
  bool claim(const std::string& name);

  Connection& connection_;
  std::string stem_;
  int number_ = 1;
  Descriptor lock_;
};

}  // namespace ttt::client
