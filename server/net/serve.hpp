#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "common/protocol/limits.hpp"
#include "server/core/hub.hpp"
#include "server/web/site.hpp"

namespace ttt::server {

/// How to run the server, from its command line.
struct Options {
  std::optional<std::string> bind;  ///< An IPv4 or IPv6 address.
  std::uint16_t port = protocol::default_port;
  std::filesystem::path database;
  std::size_t max_connections = 20'000;
  std::string log_level = "info";
  bool discovery = true;
  bool for_host = false;  ///< Started by `ttt host`: see common/protocol/hosted.hpp.
  std::optional<std::filesystem::path> class_folder;  ///< Started by `ttt class`.
  Policy policy;
  web::Options web;
};

/// Runs the server until it is told to stop. Throws, in words for the operator, if it cannot.
void serve(const Options& options);

}  // namespace ttt::server
