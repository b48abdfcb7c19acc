#include "server/net/host_pipe.hpp"

#include <asio/read_until.hpp>

#include <iostream>

#include "common/protocol/codec.hpp"
#include "server/net/class_host.hpp"

namespace ttt::server {

void tell_host(const protocol::hosted::Notice& notice) {
  std::cout << protocol::encode_notice(notice) << std::flush;
}

HostPipe::HostPipe(asio::io_context& io, Server& server, ClassHost* class_host)
    : io_(io), server_(server), class_host_(class_host), input_(io, STDIN_FILENO) {
  read_line();
}

void HostPipe::read_line() {
  const auto take = [this](asio::error_code ended, std::size_t size) {
    if (ended) {
      io_.stop();
      return;
    }
    obey(unread_.substr(0, size - 1));
    unread_.erase(0, size);
    read_line();
  };
  asio::async_read_until(input_, asio::dynamic_buffer(unread_), '\n', take);
}

void HostPipe::obey(const std::string& line) {
  const std::string verb = line.substr(0, line.find(' '));
  const std::string argument = line.substr(std::min(verb.size() + 1, line.size()));
  if (verb == "others") {
    const Census others = server_.hub.census(argument);
    tell_host(protocol::hosted::Others{.playing = others.playing, .waiting = others.waiting});
  } else if (verb == "claims") {
    tell_host(protocol::hosted::Claims{server_.hub.claims()});
  } else if (verb == "give") {
    Switchboard& switchboard = server_.switchboard;
    switchboard.apply(server_.hub.grant_claim(std::stoull(argument), switchboard.now()));
  } else if (class_host_) {
    class_host_->obey(verb, argument);
  }
}

}  // namespace ttt::server
