#pragma once

#include <memory>
#include <string>

#include "server/transport/stream.hpp"
#include "server/transport/transport.hpp"
#include "server/web/site.hpp"

namespace ttt::server {

/// Lines or HTTP, whichever the client's first bytes turn out to be. Nothing in a request from a
/// web page is ever taken for a line.
class AnyTransport final : public Transport {
 public:
  AnyTransport(std::shared_ptr<Stream> stream, const web::Site& site)
      : stream_(std::move(stream)), site_(site) {}

  std::optional<Message> receive() override;
  bool has_ended() const override { return chosen_ && chosen_->has_ended(); }
  void send(std::string_view lines) override { chosen().send(lines); }
  void close() override { chosen().close(); }

 private:
  void read_first_bytes();
  void choose(bool is_http);
  Transport& chosen();

  std::shared_ptr<Stream> stream_;
  const web::Site& site_;
  std::string first_bytes_;
  std::unique_ptr<Transport> chosen_;
};

}  // namespace ttt::server
