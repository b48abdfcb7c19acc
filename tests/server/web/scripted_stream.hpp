#pragma once

#include <cstddef>
#include <string>

#include "server/net/transport.hpp"

namespace ttt::test {

/// A stream with no socket: it reads `input`, and writes to `output`.
struct ScriptedStream : server::Stream {
  std::string_view read() override {
    last_read = input.substr(0, bytes_per_read);
    input.erase(0, bytes_per_read);
    return last_read;
  }
  bool is_stalled() const override { return stalled; }
  bool has_ended() const override { return finished && input.empty(); }
  void write(std::string_view bytes) override { output += bytes; }
  void set_time_limit(std::optional<std::chrono::seconds> limit) override { time_limit = limit; }
  void close() override { closed = true; }

  std::string input;
  std::size_t bytes_per_read = 256;
  bool finished = false;  ///< The client will add no more to `input`.
  bool stalled = false;

  std::string last_read;
  std::string output;
  std::optional<std::chrono::seconds> time_limit;
  bool closed = false;
};

}  // namespace ttt::test
