#pragma once

#include <functional>
#include <string>
#include <utility>

#include "server/net/transport.hpp"

namespace ttt::server {

/// What passes between one client and the server in a simulation.
struct Channel final : Stream {
  std::string_view read() override { return last_read = std::exchange(requests, {}); }
  bool is_stalled() const override { return false; }
  bool has_ended() const override { return is_dropped && requests.empty(); }
  void write(std::string_view lines) override {
    before_sending();
    responses += lines;
  }
  void set_time_limit(std::optional<std::chrono::seconds> /*limit*/) override {}
  void close() override { is_closed = true; }

  std::function<void()> before_sending = [] {};
  std::string requests;
  std::string last_read;
  std::string responses;
  std::string resumed_token;
  bool is_at_party = false;
  bool is_dropped = false;  ///< By the client.
  bool is_closed = false;   ///< By the server.
};

}  // namespace ttt::server
