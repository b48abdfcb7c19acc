#pragma once

#include <mutex>
#include <stop_token>
#include <string>
#include <thread>

#include "client/class/judge.hpp"
#include "common/system/os.hpp"

namespace ttt::client {

/// The two ends of the socket between `ttt class` and its server.
struct WorkSocket {
  /// The setup is waiting at the server's end.
  explicit WorkSocket(const protocol::work::Setup& setup);

  Descriptor own_end;
  Descriptor servers_end;
};

/// Gives each of the server's tasks to the judge on a thread of its own, and reports the outcome.
/// The server decides how many there are at once. It needs no event loop, so the class goes on
/// whatever the teacher's terminal is doing.
class Worker {
 public:
  Worker(Descriptor socket, Judge& judge);

 private:
  void take_tasks(const std::stop_token& stop);
  void carry_out(const std::string& line, const std::stop_token& stop);

  Descriptor socket_;
  Judge& judge_;
  std::mutex writing_;
  std::jthread thread_;
};

}  // namespace ttt::client
