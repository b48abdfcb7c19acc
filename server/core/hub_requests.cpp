#include <spdlog/spdlog.h>

#include "server/core/hub.hpp"

namespace ttt::server {

Refused Hub::answer(Peer& peer, const protocol::Request& request) {
  if (peer.name.empty() && !std::holds_alternative<protocol::Hello>(request)) {
    return Refusal(code::hello_required, R"(Say hello first: {"type":"hello","name":"Ada"})");
  }
  return std::visit(
      [this, &peer]<typename Message>(const Message& message) -> Refused {
        if constexpr (std::is_same_v<Message, protocol::ListStandings> ||
                      std::is_same_v<Message, protocol::AskRivalry>) {
          return Refusal(code::unknown_type, "This server keeps no standings.");
        } else {
          return this->handle(peer, message);
        }
      },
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

Refused Hub::handle(Peer& peer, const protocol::Join& join) {
  if (Refused refused = check_outside(peer)) return refused;
  Room* room = join.room ? lobby_.find_by_name(*join.room) : lobby_.find_quick_match(join);
  Room::Seat seat{.name = peer.name, .token = new_token_(), .connection = peer.id};

  if (!room || room->is_empty()) {
    const auto settings = protocol::Settings::from(join);
    std::string name = join.room ? *join.room : unused_room_name(settings.is_private);
    const bool quick = !join.room && !settings.is_private;
    Room& made =
        lobby_.add(Room(lobby_.next_id(), std::move(name), settings, quick, std::move(seat)));
    admit(peer, made, Mark::X);
    publish(made);
    return std::nullopt;
  }

  if (room->has_begun()) {
    return Refusal(
        code::room_full,
        fmt::format("Room \"{}\" has two players already; choose another room, or watch.",
                    room->name()));
  }
  if (const auto conflict = room->settings().conflict_with(join)) {
    return Refusal(code::room_mismatch,
                   fmt::format("Room \"{}\" {}; leave that setting out, or choose another room.",
                               room->name(), *conflict));
  }
  admit_second(peer, *room, std::move(seat));
  return std::nullopt;
}

void Hub::admit_second(Peer& peer, Room& room, Room::Seat seat) {
  lobby_.begin(room, std::move(seat));
  spdlog::info("{} began: {:?} against {:?}", log_name(room), room.seat(Mark::X)->name, peer.name);
  effects_.changes.emplace_back(room.setup());
  effects_.changes.emplace_back(room.progress());
  admit(peer, room, Mark::O);
  publish(room);
}

Refused Hub::handle(Peer& peer, const protocol::Resume& resume) {
  if (Refused refused = check_outside(peer)) return refused;
  Room* room = lobby_.find_by_token(resume.token);
  const auto mark = room ? room->mark_of(resume.token) : std::nullopt;
  if (!mark) return Refusal(code::bad_token, "No seat is held for that token; join anew.");

  admit(peer, *room, mark);
  if (room->status() == Status::closed) {
    send(peer, room->state(now_));
    peer.room = nullptr;
    return std::nullopt;
  }
  const std::optional<ConnectionId> older = room->seat(*mark)->connection;
  room->set_connection(*mark, peer.id);
  if (!older) {
    publish(*room);
    return std::nullopt;
  }
  send(peer, room->state(now_));  // To everyone else, nothing has changed.
  Peer& replaced = peers_.at(*older);
  replaced.room = nullptr;
  expel(replaced, {code::replaced, "Your seat was resumed from another connection."});
  return std::nullopt;
}

Refused Hub::handle(Peer& peer, const protocol::Watch& watch) {
  if (Refused refused = check_outside(peer)) return refused;
  Room* room = lobby_.find_by_name(watch.room);
  if (!room) {
    return Refusal(code::no_such_room,
                   fmt::format("There is no room \"{}\"; see the list of rooms.", watch.room));
  }
  room->add_spectator(peer.id);
  admit(peer, *room, std::nullopt);
  send(peer, room->state(now_));
  return std::nullopt;
}

Refused Hub::handle(Peer& peer, const protocol::Play& play) {
  if (Refused refused = check_seated(peer)) return refused;
  if (Refused refused = peer.room->play(*peer.mark, play)) return refused;
  save_and_publish(*peer.room);
  return std::nullopt;
}

Refused Hub::handle(Peer& peer, const protocol::Again& again) {
  if (Refused refused = check_seated(peer)) return refused;
  if (again.answer && peer.room->match().again()[*peer.mark]) {
    send(peer, peer.room->state(now_));
    return std::nullopt;
  }
  if (Refused refused = peer.room->answer(*peer.mark, again.answer)) return refused;
  save_and_publish(*peer.room);
  return std::nullopt;
}

Refused Hub::handle(Peer& peer, const protocol::Resign& /*resign*/) {
  if (Refused refused = check_seated(peer)) return refused;
  if (Refused refused = peer.room->resign(*peer.mark)) return refused;
  save_and_publish(*peer.room);
  return std::nullopt;
}

Refused Hub::handle(Peer& peer, const protocol::Leave& /*leave*/) {
  if (Refused refused = check_inside(peer)) return refused;
  Room& room = *peer.room;
  if (!peer.mark) {
    room.remove_spectator(peer.id);
    peer.room = nullptr;
    send(peer, room.state(now_));
    return std::nullopt;
  }
  room.leave(*peer.mark);
  save_and_publish(room);
  return std::nullopt;
}

Refused Hub::handle(Peer& peer, const protocol::Say& say) {
  if (!policy_.chat) return Refusal(code::chat_off, "Chat is turned off on this server.");
  if (Refused refused = check_inside(peer)) return refused;
  std::erase_if(peer.recent_chat, [&](Time sent) { return sent + protocol::chat_window <= now_; });
  if (peer.recent_chat.size() >= protocol::chat_lines_per_window) {
    return Refusal(code::rate_limited,
                   fmt::format("You may say {} lines in {} seconds; wait a moment.",
                               protocol::chat_lines_per_window, protocol::chat_window.count()));
  }
  peer.recent_chat.push_back(now_);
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

Refused Hub::check_outside(const Peer& peer) {
  if (!peer.room) return std::nullopt;
  return Refusal(code::already_in_room, "You are in a room already; leave it first.");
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

std::string Hub::unused_room_name(bool is_private) {
  std::string name;
  do {
    const std::string digits = new_token_();
    name = is_private ? "private-" + digits.substr(0, 16) : "quick-" + digits.substr(0, 6);
  } while (lobby_.find_by_name(name));
  return name;
}

void Hub::admit(Peer& peer, Room& room, std::optional<Mark> mark) {
  peer.room = &room;
  peer.mark = mark;
  send(peer,
       protocol::Joined{.room = room.name(),
                        .mark = mark,
                        .token = mark ? std::optional(room.seat(*mark)->token) : std::nullopt});
}

}  // namespace ttt::server
