#pragma once

#include <poll.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

#include "client/system/loop.hpp"
#include "common/net/address.hpp"
#include "common/protocol/codec.hpp"
#include "common/protocol/framing.hpp"
#include "tests/support/loopback.hpp"
#include "tests/support/temp_folder.hpp"

namespace ttt::test {

/// A stand-in for a server, on the test's own thread. It answers `hello`, a key and `ping`, and
/// leaves the rest to the test. A new connection replaces the last. While it lives, the client has
/// an empty state folder.
class MockServer {
 public:
  MockServer() {
    ::setenv("XDG_STATE_HOME", state_home_.path().c_str(), 1);
    port.listen();
  }
  ~MockServer() { ::unsetenv("XDG_STATE_HOME"); }
  MockServer(const MockServer&) = delete;
  MockServer& operator=(const MockServer&) = delete;

  net::Address address() const { return net::Address::parse(port.address()); }

  void say(const protocol::Response& response) { unsent_ += protocol::encode_response(response); }
  void say_bytes(std::string_view bytes) { unsent_ += bytes; }

  /// Closes the connection once what has been said is sent.
  void hang_up() { hanging_up_ = true; }

  /// Runs the client's loop and this server in turn. False if the condition never comes true.
  bool serve_until(client::Loop& loop, const std::function<bool()>& condition) {
    for (const auto end = client::Clock::now() + patience; client::Clock::now() < end;) {
      if (condition()) return true;
      serve();
      loop.wait({.readable = connection_.get(),
                 .deadline = client::Clock::now() + std::chrono::milliseconds(5)});
    }
    return false;
  }

  void serve() {
    if (has_input(port.descriptor())) {
      connection_ = port.accept();
      lines_ = protocol::LineFramer(protocol::max_request_bytes);
      unsent_.clear();
      connections += connection_.is_open() ? 1 : 0;
    }
    if (has_input(connection_.get())) {
      const std::string bytes = read_some(connection_.get());
      if (bytes.empty()) connection_ = {};
      lines_.feed(bytes);
    }
    while (const auto line = hanging_up_ ? std::nullopt : lines_.next()) {
      answer(std::get<protocol::Request>(protocol::decode_request(line->text)));
    }
    const auto sent =
        ::send(connection_.get(), unsent_.data(), unsent_.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent > 0) unsent_.erase(0, static_cast<std::size_t>(sent));
    if (unsent_.empty() && std::exchange(hanging_up_, false)) connection_ = {};
  }

  template <typename Request>
  std::vector<Request> heard() const {
    std::vector<Request> found;
    for (const protocol::Request& request : requests_) {
      if (const auto* wanted = std::get_if<Request>(&request)) found.push_back(*wanted);
    }
    return found;
  }

  Port port;
  int connections = 0;
  protocol::Welcome welcome{.name = "Ada", .server_id = "s1"};
  std::function<protocol::Proof(const std::string& challenge)> prove;  ///< By default, it does not.
  std::optional<protocol::Response> answer_to_key;  ///< By default, that welcome again.
  std::function<void(const protocol::Request&)> on_request = [](const auto& /*request*/) {};

 private:
  static bool has_input(int descriptor) {
    pollfd watched{.fd = descriptor, .events = POLLIN};
    return ::poll(&watched, 1, 0) > 0;
  }

  void answer(const protocol::Request& request) {
    requests_.push_back(request);
    const auto* rename = std::get_if<protocol::Rename>(&request);
    if (const auto* hello = std::get_if<protocol::Hello>(&request)) {
      if (prove) say(prove(hello->challenge.value()));
      say(welcome);
    } else if (rename && rename->key) {
      say(answer_to_key.value_or(welcome));
    } else if (std::holds_alternative<protocol::Ping>(request)) {
      say(protocol::Pong{});
    } else {
      on_request(request);
    }
  }

  TempFolder state_home_;
  Descriptor connection_;
  protocol::LineFramer lines_{protocol::max_request_bytes};
  std::vector<protocol::Request> requests_;
  std::string unsent_;
  bool hanging_up_ = false;
};

}  // namespace ttt::test
