#pragma once

#include <asio/io_context.hpp>
#include <asio/posix/stream_descriptor.hpp>

#include <string>

#include "common/protocol/codec.hpp"
#include "server/core/lobby.hpp"

namespace ttt::server {

void report_to_host(const protocol::hosted::Notice& report);

/// Answers the questions that `ttt host` writes to standard input, and stops the loop at their end.
class HostPipe {
 public:
  HostPipe(asio::io_context& io, const Lobby& lobby);

 private:
  void read_question();

  asio::io_context& io_;
  const Lobby& lobby_;
  asio::posix::stream_descriptor input_;
  std::string unread_;
};

}  // namespace ttt::server
