#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "common/net/address.hpp"
#include "common/protocol/framing.hpp"
#include "common/system/descriptor.hpp"

namespace ttt::client {

/// The ttt-server that `ttt host` starts. It stops when its standard input closes, so it cannot
/// outlive this process even if that is killed.
class HostedServer {
 public:
  /// Returns once it is listening. Throws std::runtime_error with its reason if it cannot.
  explicit HostedServer(std::vector<std::string> arguments);
  ~HostedServer() { stop(); }
  HostedServer(const HostedServer&) = delete;
  HostedServer& operator=(const HostedServer&) = delete;

  /// Where this machine reaches it.
  const net::Address& address() const { return address_; }

  /// What a friend runs, the likeliest first.
  const std::vector<std::string>& join_commands() const { return join_commands_; }

  /// Why it has ended by itself, if it has.
  std::optional<std::string> failure();

  /// Gives the number of matches that were still in play.
  int stop();

 private:
  std::optional<std::string> read_line();

  pid_t pid_ = -1;
  Descriptor lifeline_;
  Descriptor output_;
  Descriptor errors_;
  protocol::LineFramer lines_{4096};
  net::Address address_;
  std::vector<std::string> join_commands_;
};

}  // namespace ttt::client
