#pragma once

#include <poll.h>

#include <atomic>
#include <list>
#include <thread>

#include "tests/support/loopback.hpp"

namespace ttt::test {

/// Stands between clients and a server, like Wi-Fi that can fail without telling either.
class Relay {
 public:
  enum class Cut : std::uint8_t { none, answers, both_ways };

  explicit Relay(std::uint16_t server_port) : server_port_(server_port) {
    port_.listen();
    thread_ = std::jthread([this](const std::stop_token& stop) {
      while (!stop.stop_requested()) pump();
    });
  }

  std::string address() const { return port_.address(); }

  /// The first connection loses these bytes from now on. Later connections work.
  void cut(Cut how) { cut_ = how; }

 private:
  struct Link {
    Descriptor client;
    Descriptor server;
  };

  static bool has_input(int descriptor, int wait_ms = 0) {
    pollfd watched{.fd = descriptor, .events = POLLIN};
    return ::poll(&watched, 1, wait_ms) > 0;
  }

  void pump() {
    if (has_input(port_.descriptor(), 5)) {
      links_.push_back({.client = port_.accept(), .server = connect_to(server_port_)});
    }
    for (const Link& link : links_) {
      const std::string requests = take(link.client);
      const std::string answers = take(link.server);
      const Cut how = &link == &links_.front() ? cut_.load() : Cut::none;
      if (how != Cut::both_ways) send_all(link.server, requests);
      if (how == Cut::none) send_all(link.client, answers);
    }
  }

  static std::string take(const Descriptor& socket) {
    return has_input(socket.get()) ? read_some(socket.get()) : "";
  }

  Port port_;
  std::uint16_t server_port_;
  std::list<Link> links_;
  std::atomic<Cut> cut_ = Cut::none;
  std::jthread thread_;
};

}  // namespace ttt::test
