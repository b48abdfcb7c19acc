#include "client/net/lookup.hpp"

#include <asio/post.hpp>

#include <mutex>
#include <thread>
#include <utility>

namespace ttt::client {

struct Lookup::Shared {
  std::mutex mutex;
  std::function<void(const Endpoints&)> handler;  ///< Empty once nobody waits; `io` may be gone.
};

Lookup::Lookup(asio::io_context& io, net::Address address,
               std::function<void(const Endpoints&)> handler)
    : shared_(std::make_shared<Shared>()) {
  shared_->handler = std::move(handler);
  std::thread([&io, address = std::move(address), shared = shared_] {
    using Resolver = asio::ip::tcp::resolver;
    asio::io_context own;
    asio::error_code unknown;
    const Endpoints found = Resolver(own).resolve(address.host, std::to_string(address.port),
                                                  Resolver::numeric_service, unknown);
    const std::scoped_lock lock(shared->mutex);
    if (!shared->handler) return;
    asio::post(io, [deliver = std::exchange(shared->handler, nullptr), found] { deliver(found); });
  }).detach();
}

Lookup::~Lookup() {
  const std::scoped_lock lock(shared_->mutex);
  shared_->handler = nullptr;
}

}  // namespace ttt::client
