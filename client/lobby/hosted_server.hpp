#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "client/system/loop.hpp"
#include "common/protocol/framing.hpp"
#include "common/protocol/hosted.hpp"
#include "common/system/os.hpp"

namespace ttt::client {

/// Where `ttt host` keeps the games of this port, unless it is told otherwise.
std::filesystem::path host_database(std::uint16_t port);

/// The ttt-server that `ttt host` starts. It stops when its standard input closes, so it cannot
/// outlive this process even if that is killed.
class HostedServer {
 public:
  /// Returns once it is listening. Throws std::runtime_error with its reason if it cannot.
  HostedServer(Loop& loop, std::vector<std::string> options);
  ~HostedServer() { stop(); }
  HostedServer(const HostedServer&) = delete;
  HostedServer& operator=(const HostedServer&) = delete;

  const protocol::hosted::Started& started() const { return *started_; }

  /// Why it has ended by itself, if it has.
  const std::optional<std::string>& failure();

  /// Who would be cut off if it stopped now, leaving out the room of the seat with this token.
  protocol::hosted::Others others(const std::string& own_token);

  void stop();

 private:
  void read_reports();

  Loop& loop_;
  pid_t pid_ = -1;
  Descriptor lifeline_;
  Descriptor reports_;
  protocol::LineFramer lines_{65'536};
  std::optional<protocol::hosted::Started> started_;
  std::optional<protocol::hosted::Others> others_;
  std::optional<std::string> failure_;
};

}  // namespace ttt::client
