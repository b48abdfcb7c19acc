#pragma once

#include <string>
#include <vector>

#include "common/net/address.hpp"

namespace ttt::client {

struct FoundServer {
  std::string server_id;
  std::string host_name;
  net::Address address;
};

/// Broadcasts on every interface, and gives each server that answers within a second, once.
std::vector<FoundServer> find_servers();

}  // namespace ttt::client
