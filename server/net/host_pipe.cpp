#include "server/net/host_pipe.hpp"

#include <asio/read_until.hpp>
#include <unistd.h>

#include <iostream>

namespace ttt::server {

void report_to_host(const protocol::hosted::Notice& report) {
  std::cout << protocol::encode_notice(report) << std::flush;
}

HostPipe::HostPipe(asio::io_context& io, const Lobby& lobby)
    : io_(io), lobby_(lobby), input_(io, STDIN_FILENO) {
  read_question();
}

void HostPipe::read_question() {
  const auto answer = [this](asio::error_code ended, std::size_t size) {
    if (ended) {
      io_.stop();
      return;
    }
    const Lobby::Census others = lobby_.census(unread_.substr(0, size - 1));
    report_to_host(protocol::hosted::Others{.playing = others.playing, .waiting = others.waiting});
    unread_.erase(0, size);
    read_question();
  };
  asio::async_read_until(input_, asio::dynamic_buffer(unread_), '\n', answer);
}

}  // namespace ttt::server
