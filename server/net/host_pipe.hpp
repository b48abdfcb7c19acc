// The server's end of the pipes to the `ttt` that started it: see common/protocol/hosted.hpp.
#pragma once

#include <asio/io_context.hpp>
#include <asio/posix/stream_descriptor.hpp>

#include <string>

#include "common/protocol/hosted.hpp"
#include "server/net/server.hpp"

namespace ttt::server {

class ClassHost;

void tell_host(const protocol::hosted::Notice& notice);

/// Obeys the lines that the host writes to standard input, and stops the loop at their end.
class HostPipe {
 public:
  /// `class_host` is null unless the host is `ttt class`.
  HostPipe(asio::io_context& io, Server& server, ClassHost* class_host);

 private:
  void read_line();
  void obey(const std::string& line);

  asio::io_context& io_;
  Server& server_;
  ClassHost* class_host_;
  asio::posix::stream_descriptor input_;
  std::string unread_;
};

}  // namespace ttt::server
