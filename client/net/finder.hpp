#pragma once

#include <string>
#include <vector>

#include "client/net/pending.hpp"
#include "client/system/loop.hpp"
#include "common/net/address.hpp"

namespace ttt::client {

struct FoundServer {
  std::string server_id;
  std::string host_name;
  net::Address address;
};

/// Broadcasts on every interface, and gives each server that answers within a second, once.
Pending<std::vector<FoundServer>> find_servers(Loop& loop);

}  // namespace ttt::client
