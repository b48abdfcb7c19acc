#include "server/core/peers.hpp"

#include "common/text/unicode.hpp"
#include "server/log.hpp"

namespace ttt::server {

void Peers::add(ConnectionId id, std::string address) {
  log_debug("connection {} opened from {}", id, address);
  await_hello(id, effects_.now);
  peers_.emplace(id, Peer{.id = id, .address = std::move(address)});
}

void Peers::erase(ConnectionId id) {
  log_debug("connection {} closed", id);
  deadlines_.set(id, std::nullopt);
  set_name(at(id), {});
  peers_.erase(id);
}

Refused Peers::handle(Peer& peer, const protocol::Hello& hello) {
  if (!peer.name.empty()) return Refusal(code::bad_message, "You have said hello already.");
  if (hello.protocol.value_or(protocol::version) != protocol::version) {
    return Refusal(
        code::unsupported_protocol,
        fmt::format("This server speaks protocol {}, not {}.", protocol::version, *hello.protocol));
  }
  deadlines_.set(peer.id, std::nullopt);
  if (hello.heartbeat) {
    limit_silence(peer, protocol::missed_heartbeats * std::chrono::seconds(*hello.heartbeat));
  }
  welcome(peer, name_for(peer, hello.name.value_or(""), hello.key));
  return std::nullopt;
}

Refused Peers::handle(Peer& peer, const protocol::Ping& /*ping*/) {
  effects_.send(peer.id, protocol::Pong{});
  return std::nullopt;
}

Naming Peers::name_for(const Peer& peer, std::string_view asked,
                       const std::optional<std::string>& key) {
  Naming naming{.wanted = name_or_guest(asked), .key = key ? hash_of(*key) : peer.key};
  // A connection that changes its key does not stand in its own way.
  const bool changes_key = !peer.key.empty() && naming.key != peer.key;
  if (changes_key) names_.release(peer.name, peer.key);
  naming.name = names_.choose(naming.wanted, naming.key);
  if (changes_key) names_.hold(peer.name, peer.key);
  if (naming.name == naming.wanted) naming.wanted.clear();
  return naming;
}

void Peers::welcome(Peer& peer, Naming naming) {
  set_name(peer, std::move(naming));
  protocol::Welcome welcome{.name = peer.name,
                            .server_id = server_id_,
                            .grace = static_cast<int>(grace_.count()),
                            .serves_page = serves_page_};
  if (!peer.wanted.empty()) welcome.wanted = peer.wanted;
  effects_.send(peer.id, std::move(welcome));
}

void Peers::set_name(Peer& peer, Naming naming) {
  names_.hold(naming.name, naming.key);
  names_.release(peer.name, peer.key);
  peer.name = std::move(naming.name);
  peer.wanted = std::move(naming.wanted);
  peer.key = std::move(naming.key);
  claimants_.erase(peer.id);
  if (!peer.wanted.empty() && !peer.key.empty()) claimants_.insert(peer.id);
}

int Peers::forget(const std::string& key) {
  int count = 0;
  for (auto& [id, peer] : peers_) {
    if (name_key(peer.wanted) == key) set_name(peer, {.name = peer.name, .key = peer.key});
    if (name_key(peer.name) != key) continue;
    set_name(peer, {.name = std::string(guest_name), .key = peer.key});
    ++count;
  }
  return count;
}

void Peers::refuse(Peer& peer, const Refusal& why) {
  if (++peer.refusals_in_a_row <= protocol::max_refusals_in_a_row) {
    effects_.send(peer.id, why);
    return;
  }
  log_debug("connection {} expelled: {}", peer.id, code::too_many_errors);
  effects_.send(peer.id, Refusal(code::too_many_errors,
                                 fmt::format("More than {} requests in a row were refused.",
                                             protocol::max_refusals_in_a_row)));
  effects_.closes.push_back(peer.id);
}

void Peers::expel(const Peer& peer, const Refusal& why) {
  log_debug("connection {} expelled: {}", peer.id, why.code);
  effects_.send_unasked(peer.id, why);
  effects_.closes.push_back(peer.id);
}

void Peers::limit_silence(Peer& peer, std::chrono::seconds limit) {
  peer.max_silence = limit;
  deadlines_.set(peer.id, effects_.now + limit);
}

bool Peers::is_silent(ConnectionId id) const {
  const Peer& peer = at(id);
  const auto period = peer.max_silence / protocol::missed_heartbeats;
  return peer.max_silence.count() > 0 &&
         effects_.now > peer.last_heard + period + protocol::time_for_late_heartbeat;
}

Peer* Peers::take_due() {
  const std::optional<ConnectionId> id = deadlines_.take_due(effects_.now);
  return id ? &at(*id) : nullptr;
}

/// Moving a peer's deadline at each message would cost more than checking when it comes.
void Peers::check_silence(const Peer& peer) {
  if (peer.name.empty()) {
    expel(peer, {code::hello_required, fmt::format("No hello came within {} seconds.",
                                                   protocol::time_to_say_hello.count())});
  } else if (const Time deadline = peer.last_heard + peer.max_silence; deadline > effects_.now) {
    deadlines_.set(peer.id, deadline);
  } else {
    effects_.closes.push_back(peer.id);
  }
}

}  // namespace ttt::server
