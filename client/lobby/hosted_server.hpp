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
  /// A class's server also gets its end of the socket for work.
  HostedServer(Loop& loop, std::vector<std::string> options, Descriptor work_socket = {});
  ~HostedServer() { stop(); }
  HostedServer(const HostedServer&) = delete;
  HostedServer& operator=(const HostedServer&) = delete;

  const protocol::hosted::Started& started() const { return *started_; }

  /// Why it has ended by itself, if it has.
  const std::optional<std::string>& failure();

  /// Who would be cut off if it stopped now, leaving out the room of the seat with this token.
  protocol::hosted::Others others(const std::string& own_token);

  /// Who has asked for another key's name. It never waits: it gives the server's last answer and
  /// asks again, so call it about once a second.
  const std::vector<protocol::hosted::Claim>& claims();
  void give_name(const protocol::hosted::Claim& claim);

  // For a class, with the lines of common/protocol/hosted.hpp. Each waits for its answer, and
  // throws Interrupted, or std::runtime_error if the server has failed.
  protocol::hosted::ClassList ask_class(const std::string& line);
  std::string hand_over(const std::string& name);

  void stop();

 private:
  /// A class's list is the longest. The pipe holds it whole, so the server never waits to write.
  static constexpr int max_report_bytes = 1024 * 1024;

  bool write_line(const std::string& line);
  void read_reports();
  void take(const protocol::hosted::Notice& notice);
  template <typename Answer>
  Answer ask(const std::string& line, std::optional<Answer>& answer);

  Loop& loop_;
  pid_t pid_ = -1;
  Descriptor lifeline_;
  Descriptor reports_;
  protocol::LineFramer lines_{max_report_bytes};
  std::optional<protocol::hosted::Started> started_;
  std::optional<protocol::hosted::Others> others_;
  std::vector<protocol::hosted::Claim> claims_;
  bool awaits_claims_ = false;
  std::optional<protocol::hosted::ClassList> class_list_;
  std::optional<protocol::hosted::HandOverCode> code_;
  std::optional<std::string> failure_;
};

}  // namespace ttt::client
