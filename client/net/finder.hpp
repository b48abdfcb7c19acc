// The search for servers on the LAN.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/net/queries.hpp"
#include "common/net/address.hpp"

namespace ttt::client {

/// A server that was typed, or found.
struct Server {
  net::Address address;
  std::string title;              ///< "attic at 192.168.1.5"
  std::optional<net::Link> link;  ///< If one was pasted.
  std::optional<std::string> id;  ///< Known if it was found on the LAN.
};

/// Broadcasts on every interface, and lists each server that answers within a second, once. It
/// searches again every few seconds, for as long as it lives.
class Finder {
 public:
  explicit Finder(Loop& loop);

  const Latest<std::vector<Server>>& latest() const { return found_; }

 private:
  Latest<std::vector<Server>> found_;
  std::shared_ptr<Task> task_;  ///< Last, so that it has ended before the rest is destroyed.
};

}  // namespace ttt::client
