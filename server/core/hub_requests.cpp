#include <fmt/format.h>

#include "server/core/hub.hpp"

namespace ttt::server {

Refused Hub::answer(Peer& peer, const protocol::Request& request) {
  if (peer.name.empty() && !std::holds_alternative<protocol::Hello>(request)) {
    return Refusal(code::hello_required, R"(Say hello first: {"type":"hello","name":"Ada"})");
  }
  return std::visit([this, &peer](const auto& message) { return this->handle(peer, message); },
                    request);
}

Refused Hub::handle(Peer& peer, const protocol::Hello& hello) {
  if (!peer.name.empty()) return Refusal(code::bad_message, "You have said hello already.");
  if (hello.protocol.value_or(protocol::version) != protocol::version) {
    return Refusal(
        code::unsupported_protocol,
        fmt::format("This server speaks protocol {}, not {}.", protocol::version, *hello.protocol));
  }
  peer.name = hello.name && !hello.name->empty() ? *hello.name : "Guest";
  peer.patience = std::chrono::seconds(protocol::missed_heartbeats * hello.heartbeat.value_or(0));
  peer_deadlines_.set(peer.id,
                      hello.heartbeat ? std::optional(now_ + peer.patience) : std::nullopt);
  send(peer, protocol::Welcome{.name = peer.name,
                               .server_id = server_id_,
                               .grace = static_cast<int>(policy_.grace.count())});
  return std::nullopt;
}

Refused Hub::handle(Peer& peer, const protocol::Play& play) {
  if (Refused refused = check_seated(peer)) return refused;
  if (Refused refused = peer.room->play(*peer.mark, play)) return refused;
  save_and_publish(*peer.room, peer.id);
  return std::nullopt;
}

Refused Hub::handle(Peer& peer, const protocol::Again& again) {
  if (Refused refused = check_seated(peer)) return refused;
  if (again.answer && peer.room->match().again()[*peer.mark]) {
    send(peer, peer.room->state(now_));
    return std::nullopt;
  }
  if (Refused refused = peer.room->answer(*peer.mark, again.answer)) return refused;
  save_and_publish(*peer.room, peer.id);
  return std::nullopt;
}

Refused Hub::handle(Peer& peer, const protocol::Resign& /*resign*/) {
  if (Refused refused = check_seated(peer)) return refused;
  if (Refused refused = peer.room->resign(*peer.mark)) return refused;
  save_and_publish(*peer.room, peer.id);
  return std::nullopt;
}

Refused Hub::handle(Peer& peer, const protocol::Leave& /*leave*/) {
  if (Refused refused = check_inside(peer)) return refused;
  Room& room = *peer.room;
  if (!peer.mark) {
    room.remove_spectator(peer.id, peer.address, peer.chat, now_);
    peer.room = nullptr;
    send(peer, room.state(now_));
    return std::nullopt;
  }
  room.leave(*peer.mark);
  save_and_publish(room, peer.id);
  return std::nullopt;
}

Refused Hub::handle(Peer& peer, const protocol::Say& say) {
  if (!policy_.chat) return Refusal(code::chat_off, "Chat is turned off on this server.");
  if (Refused refused = check_inside(peer)) return refused;
  // A new connection does not renew a seat's limit, nor a new seat a connection's.
  ChatLimit* const of_seat = peer.mark ? &peer.room->chat_limit(*peer.mark) : nullptr;
  if (peer.chat.is_reached(now_) || (of_seat && of_seat->is_reached(now_))) {
    return Refusal(code::rate_limited,
                   fmt::format("You may say {} lines in {} seconds; wait a moment.",
                               protocol::chat_lines_per_window, protocol::chat_window.count()));
  }
  peer.chat.count_line(now_);
  if (of_seat) of_seat->count_line(now_);
  // Spectators talk among themselves, so that they cannot coach or heckle.
  effects_.sends.push_back(
      {.to = peer.mark ? peer.room->audience() : peer.room->spectators(),
       .response = protocol::Chat{.name = peer.name, .mark = peer.mark, .text = say.text}});
  return std::nullopt;
}

Refused Hub::handle(Peer& peer, const protocol::Ping& /*ping*/) {
  send(peer, protocol::Pong{});
  return std::nullopt;
}

Refused Hub::handle(Peer& peer, const protocol::ListRooms& query) {
  send(peer, lobby_.list(query.after));
  return std::nullopt;
}

Refused Hub::handle(Peer& /*peer*/, const Query& query) {
  effects_.query = query;
  return std::nullopt;
}

Refused Hub::check_inside(const Peer& peer) {
  if (peer.room) return std::nullopt;
  return Refusal(code::not_in_room, "You are not in a room; join one first.");
}

Refused Hub::check_seated(const Peer& peer) {
  if (Refused refused = check_inside(peer)) return refused;
  if (peer.mark) return std::nullopt;
  return Refusal(code::not_a_player, "You are watching; only the two players can do that.");
}

}  // namespace ttt::server
