#include "server/net/switchboard.hpp"

#include <asio/post.hpp>
#include <spdlog/spdlog.h>

#include "common/protocol/codec.hpp"

namespace ttt::server {
namespace {

Time now() { return std::chrono::steady_clock::now(); }

}  // namespace

Switchboard::Switchboard(asio::io_context& io, Hub& hub, Store& store)
    : io_(io), hub_(hub), store_(store), timer_(io) {
  set_timer();
}

void Switchboard::attach(net::Connection::Socket socket, const asio::ip::address& peer) {
  const ConnectionId id = ++last_id_;
  net::Connection::Handlers handlers{
      .on_line = [this, id](const auto& line) { carry_out(hub_.receive(id, line, now())); },
      .on_end = [this, id] { carry_out(hub_.disconnect(id, now())); }};
  const auto connection = std::make_shared<net::Connection>(
      std::move(socket), protocol::max_request_bytes, std::move(handlers));
  connections_.emplace(id, connection);
  connection->start();
  carry_out(
      hub_.connect(id, peer.is_loopback() ? std::nullopt : std::optional(peer.to_string()), now()));
}

void Switchboard::end_turn() {
  end_of_turn_posted_ = false;
  commit();
  for (const auto& connection : to_flush_) connection->flush();
  to_flush_.clear();
  set_timer();
}

void Switchboard::commit() {
  for (const Change& change : to_store_) store_.apply(change);
  store_.commit();
  to_store_.clear();
}

void Switchboard::carry_out(Effects effects) {
  for (Effect& effect : effects) {
    std::visit([this](auto& what) { this->carry_out(std::move(what)); }, effect);
  }
  // A posted handler runs after all that are ready now, so they share its commit.
  if (!std::exchange(end_of_turn_posted_, true)) asio::post(io_, [this] { end_turn(); });
}

void Switchboard::carry_out(const Send& send) { queue(send.to, *send.line); }

void Switchboard::carry_out(const SendHistory& request) {
  commit();  // The answer includes a game that has ended in this very turn.
  try {
    queue(request.to, protocol::encode_response(store_.history(request.query)));
  } catch (const StoreError& error) {
    spdlog::warn("{}", error.what());
    queue(request.to, protocol::encode_response(Refusal(
                          code::history_unavailable,
                          "The server cannot read those games; its log tells the operator why.")));
  }
}

void Switchboard::carry_out(const Close& close) {
  auto connection = std::move(connections_.extract(close.connection).mapped());
  connection->queue_close();
  to_flush_.push_back(std::move(connection));
}

void Switchboard::carry_out(Change&& change) { to_store_.push_back(std::move(change)); }

void Switchboard::queue(ConnectionId to, std::string_view line) {
  const auto& connection = connections_.at(to);
  connection->queue(line);
  to_flush_.push_back(connection);
}

/// One timer serves every deadline. It is only ever brought forward: waking early is harmless.
void Switchboard::set_timer() {
  const std::optional<Time> deadline = hub_.next_deadline();
  if (!deadline || (timer_set_for_ && *timer_set_for_ <= *deadline)) return;
  timer_set_for_ = deadline;
  timer_.expires_at(*deadline);
  timer_.async_wait([this](asio::error_code cancelled) {
    if (cancelled) return;
    timer_set_for_.reset();
    carry_out(hub_.tick(now()));
  });
}

}  // namespace ttt::server
