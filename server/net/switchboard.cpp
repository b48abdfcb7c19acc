#include "server/net/switchboard.hpp"

#include <spdlog/spdlog.h>

#include "common/protocol/codec.hpp"

namespace ttt::server {

Switchboard::Switchboard(Hub& hub, Store& store, std::size_t max_connections)
    : hub_(hub), store_(store), admission_(max_connections) {}

ConnectionId Switchboard::attach(std::unique_ptr<Transport> transport, std::string address) {
  const ConnectionId id = ++last_id_;
  clients_[id] = {.id = id, .transport = std::move(transport), .address = std::move(address)};
  wake(id);
  return id;
}

void Switchboard::wake(ConnectionId id) {
  if (!std::exchange(clients_.at(id).is_ready, true)) ready_.push_back(id);
}

void Switchboard::take_turn(Time now) {
  now_ = now;
  for (const ConnectionId id : std::exchange(ready_, {})) {
    if (const auto found = clients_.find(id); found != clients_.end()) serve(found->second);
  }
  carry_out(hub_.tick(now));

  commit();
  send_queued();
}

std::optional<Time> Switchboard::next_turn() const {
  return ready_.empty() ? hub_.next_deadline() : now_;
}

void Switchboard::serve(Client& client) {
  client.is_ready = false;
  if (std::exchange(client.is_new, false) && !admit(client)) return;
  while (!client.is_closing) {
    const auto message = client.transport->receive();
    if (!message) {
      if (client.transport->has_ended()) carry_out(hub_.disconnect(client.id, now_));
      return;
    }
    handle(client, *message);
    if (client.outbox.size() > protocol::max_request_bytes) {
      wake(client.id);
      return;
    }
  }
}

bool Switchboard::admit(Client& client) {
  if (const Refused full = admission_.admit(client.address)) {
    queue(client, protocol::encode_response(*full));
    queue_close(client);
    return false;
  }
  hub_.connect(client.id, client.address, now_);
  return true;
}

void Switchboard::handle(Client& client, const Transport::Message& message) {
  if (message.too_long) {
    queue(client, protocol::encode_response(
                      Refusal(code::too_long, fmt::format("A line may be {} bytes long at most.",
                                                          protocol::max_request_bytes))));
    carry_out(hub_.disconnect(client.id, now_));
    return;
  }
  const auto decoded = protocol::decode_request(message.text);
  const auto* request = std::get_if<protocol::Request>(&decoded);
  Effects effects = request ? hub_.receive(client.id, *request, now_)
                            : hub_.reject(client.id, std::get<Refusal>(decoded), now_);
  if (effects.query) queue(client, protocol::encode_response(look_up(*effects.query)));
  carry_out(std::move(effects));
}

protocol::Response Switchboard::look_up(const Query& query) {
  // The answer includes a game that has ended in this very turn.
  commit();
  try {
    return std::visit(
        [this](const auto& asked) -> protocol::Response { return store_.answer(asked); }, query);
  } catch (const StoreError& error) {
    spdlog::warn("{}", error.what());
    return Refusal(code::history_unavailable,
                   "The server cannot read those games; its log tells the operator why.");
  }
}

void Switchboard::carry_out(Effects effects) {
  for (Change& change : effects.changes) changes_.push_back(std::move(change));
  for (const Send& send : effects.sends) {
    const std::string line = protocol::encode_response(send.response);
    for (const ConnectionId id : send.to) queue(clients_.at(id), line);
  }
  for (const ConnectionId id : effects.closes) {
    Client& client = clients_.at(id);
    admission_.release(client.address);
    queue_close(client);
  }
}

void Switchboard::queue(Client& client, std::string_view line) {
  if (client.outbox.empty()) recipients_.push_back(client.id);
  client.outbox += line;
}

void Switchboard::queue_close(Client& client) {
  if (client.outbox.empty()) recipients_.push_back(client.id);
  client.is_closing = true;
}

void Switchboard::commit() {
  while (!store_.commit(changes_)) continue;  // Each try waits a moment for the lock.
  changes_.clear();
}

void Switchboard::send_queued() {
  for (const ConnectionId id : std::exchange(recipients_, {})) {
    Client& client = clients_.at(id);
    if (!client.outbox.empty()) client.transport->send(std::exchange(client.outbox, {}));
    if (!client.is_closing) continue;
    client.transport->close();
    clients_.erase(id);
  }
}

}  // namespace ttt::server
