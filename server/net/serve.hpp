#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "common/protocol/limits.hpp"
#include "server/core/hub.hpp"

namespace ttt::server {

struct Options {
  std::optional<std::string> bind;  ///< An IPv4 or IPv6 address.
  std::uint16_t port = protocol::default_port;
  std::filesystem::path database;
  bool discovery = true;
  bool hosted = false;  ///< Started by `ttt host`, whose end shows as the end of standard input.
  Policy policy;
};

/// Runs the server until it is told to stop. Throws, in words for the operator, if it cannot.
void serve(const Options& options);

}  // namespace ttt::server
