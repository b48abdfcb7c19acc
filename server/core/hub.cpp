#include "server/core/hub.hpp"

#include <spdlog/spdlog.h>

#include "common/game/typing.hpp"
#include "common/protocol/codec.hpp"

namespace ttt::server {
namespace {

/// A web page can make a browser send lines of its choosing to any port, after a line like this.
bool is_http_request(std::string_view line) {
  line = trim(line);
  const auto last_word = line.substr(line.find_last_of(' ') + 1);
  return !line.starts_with('{') && last_word.starts_with("HTTP/");
}

}  // namespace

std::string log_name(const Room& room) {
  if (room.settings().is_private) return fmt::format("match {} (private)", room.id());
  return fmt::format("match {} in {:?}", room.id(), room.name());
}

Hub::Hub(Policy policy, std::string server_id, TokenSource new_token)
    : policy_(policy),
      server_id_(std::move(server_id)),
      new_token_(std::move(new_token)),
      lobby_(policy.max_empty_rooms) {}

void Hub::restore(const std::vector<SavedMatch>& matches, Time now) {
  for (const SavedMatch& saved : matches) lobby_.refile(lobby_.add(Room(saved)), now);
}

Effects Hub::connect(ConnectionId id, std::optional<std::string> address, Time now) {
  now_ = now;
  if (const Refused full = check_capacity(address)) {
    send(id, *full);
    effects_.emplace_back(Close{id});
    return take_effects();
  }
  spdlog::debug("connection {} opened from {}", id, address.value_or("this machine"));
  if (address) ++connections_by_address_[*address];
  peers_.emplace(id, Peer{.id = id, .address = std::move(address)});
  peer_deadlines_.set(id, now + protocol::time_to_say_hello);
  return take_effects();
}

Effects Hub::receive(ConnectionId id, const protocol::LineFramer::Line& line, Time now) {
  now_ = now;
  effects_.reserve(4);  // Enough for a move.
  Peer& peer = peers_.at(id);
  peer.last_heard = now;
  if (line.too_long) {
    expel(peer, {code::too_long,
                 fmt::format("A line may be {} bytes long at most.", protocol::max_request_bytes)});
  } else if (peer.name.empty() && is_http_request(line.text)) {
    expel(peer, {code::bad_json, "This is a ttt game server, not a web server. Use \"ttt join\"."});
  } else if (const Refused refused = answer(peer, line.text); !refused) {
    peer.refusals_in_a_row = 0;
  } else if (++peer.refusals_in_a_row <= protocol::max_refusals_in_a_row) {
    send(id, *refused);
  } else {
    expel(peer, {code::too_many_errors, fmt::format("More than {} requests in a row were refused.",
                                                    protocol::max_refusals_in_a_row)});
  }
  return take_effects();
}

Effects Hub::disconnect(ConnectionId id, Time now) {
  now_ = now;
  drop(peers_.at(id));
  return take_effects();
}

Effects Hub::tick(Time now) {
  now_ = now;
  while (const auto id = peer_deadlines_.take_due(now)) check_silence(peers_.at(*id));
  while (const auto id = room_deadlines_.take_due(now)) {
    Room& room = lobby_.at(*id);
    change_match(room, [&] {
      room.pass_deadline();
      return Refused();
    });
  }
  while (Room* room = lobby_.take_expired(now)) discard(*room);
  return take_effects();
}

std::optional<Time> Hub::next_deadline() const {
  return earliest({peer_deadlines_.next(), room_deadlines_.next(), lobby_.next_expiry()});
}

Refused Hub::change_match(Room& room, const std::function<Refused()>& action) {
  const bool was_playing = room.status() == Status::playing;
  if (Refused refused = action()) return refused;
  if (room.has_begun()) effects_.emplace_back(room.progress());
  if (was_playing && room.match().result() && !room.settings().is_private) {
    effects_.emplace_back(protocol::record_of(room.match(), room.names()));
  }
  if (room.has_begun() && room.status() == Status::closed) {
    const Score score = room.match().score();
    spdlog::info("{} closed: X {}, O {}, drawn {}", log_name(room), score.wins.x, score.wins.o,
                 score.draws);
  }
  publish(room);
  return std::nullopt;
}

/// Every change to a room ends here. The room may be gone afterwards.
void Hub::publish(Room& room) {
  room.run_countdowns(now_, policy_.grace);
  room_deadlines_.set(room.id(), room.deadline());
  broadcast_state(room);
  if (room.status() == Status::closed && !room.has_begun()) {
    lobby_.erase(room);
    return;
  }
  lobby_.refile(room, now_);
  if (!room.is_empty()) return;
  if (Room* surplus = lobby_.take_surplus(room)) discard(*surplus);
}

/// A `closed` state is the last: it puts everyone out of the room.
void Hub::broadcast_state(const Room& room) {
  const std::vector<ConnectionId> audience = room.audience();
  send(audience, protocol::encode_state(room.state(now_)));
  if (room.status() != Status::closed) return;
  for (const ConnectionId id : audience) peers_.at(id).room = nullptr;
}

void Hub::discard(Room& room) {
  if (room.status() != Status::closed) {
    spdlog::info("{} dropped: nobody came back", log_name(room));
    room.close();
    broadcast_state(room);
  }
  effects_.emplace_back(ForgetMatch{room.id()});
  lobby_.erase(room);
}

Refused Hub::check_capacity(const std::optional<std::string>& address) const {
  if (peers_.size() >= policy_.max_connections) {
    return Refusal(code::server_full, "The server is full; try again later.");
  }
  const auto found =
      address ? connections_by_address_.find(*address) : connections_by_address_.end();
  if (found != connections_by_address_.end() &&
      found->second >= protocol::max_connections_per_address) {
    return Refusal(
        code::server_full,
        fmt::format("Your address has {} connections already; close one first.", found->second));
  }
  return std::nullopt;
}

/// A deadline is not moved for each message; it is looked at again when it comes.
void Hub::check_silence(Peer& peer) {
  if (peer.name.empty()) {
    expel(peer, {code::hello_required, fmt::format("No hello came within {} seconds.",
                                                   protocol::time_to_say_hello.count())});
  } else if (const Time deadline = peer.last_heard + peer.patience; deadline > now_) {
    peer_deadlines_.set(peer.id, deadline);
  } else {
    drop(peer);
  }
}

void Hub::expel(Peer& peer, const Refusal& why) {
  spdlog::debug("connection {} expelled: {}", peer.id, why.code);
  send(peer.id, why);
  drop(peer);
}

/// Forgets a connection. Its seat is held for it, unless the room is still waiting.
void Hub::drop(Peer& peer) {
  const Peer gone = std::move(peer);
  spdlog::debug("connection {} closed", gone.id);
  peers_.erase(gone.id);
  peer_deadlines_.set(gone.id, std::nullopt);
  if (gone.address && --connections_by_address_[*gone.address] == 0) {
    connections_by_address_.erase(*gone.address);
  }
  effects_.emplace_back(Close{gone.id});

  if (!gone.room) return;
  if (!gone.mark) {
    gone.room->remove_spectator(gone.id);
    return;
  }
  gone.room->set_connection(*gone.mark, std::nullopt);
  if (!gone.room->has_begun()) gone.room->close();
  publish(*gone.room);
}

void Hub::send(ConnectionId to, const protocol::Response& response) {
  send(std::vector{to}, protocol::encode_response(response));
}

void Hub::send(const std::vector<ConnectionId>& audience, std::string line) {
  const auto shared = std::make_shared<const std::string>(std::move(line));
  for (const ConnectionId to : audience) effects_.emplace_back(Send{.to = to, .line = shared});
}

}  // namespace ttt::server
