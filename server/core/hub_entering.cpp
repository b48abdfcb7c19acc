#include <spdlog/spdlog.h>

#include "server/core/hub.hpp"

namespace ttt::server {
namespace {

Refusal room_is_full(const Room& room) {
  return {code::room_full,
          fmt::format("Room \"{}\" has two players already; choose another room, or watch.",
                      room.name())};
}

}  // namespace

Refused Hub::handle(Peer& peer, const protocol::Join& join) {
  if (Refused refused = check_outside(peer)) return refused;
  if (join.token && lobby_.find_by_token(*join.token)) {
    return Refusal(code::bad_token, "That token is in use; resume with it, or choose another.");
  }
  std::string token = join.token ? *join.token : new_token_();
  if (join.computer) return seat_against_computer(peer, join, std::move(token));
  Room* room = join.room ? lobby_.find_by_name(*join.room) : lobby_.find_quick_match(join);
  if (room && !room->has_begun()) return take_second_seat(peer, *room, join, std::move(token));

  // A new room may take the name of a match that both players are away from.
  const bool is_invited =
      join.room && is_invitation_name(*join.room) && !join.is_private.value_or(false);
  if (room && (is_invited || !room->is_empty())) return room_is_full(*room);
  if (is_invited) {
    return Refusal(code::no_such_room, "That invitation's room has closed; ask for a new one.");
  }
  make_room(peer, join, std::move(token));
  return std::nullopt;
}

void Hub::make_room(Peer& peer, const protocol::Join& join, std::string token) {
  const auto settings = protocol::Settings::from(join);
  Room& room = lobby_.add(
      Room(MatchSetup{.id = lobby_.next_id(),
                      .room = join.room ? *join.room : unused_room_name(settings.is_private),
                      .settings = settings,
                      .quick = !join.room && !settings.is_private,
                      .names = {.x = peer.name},
                      .tokens = {.x = std::move(token)},
                      .address = peer.address}));
  room.set_connection(Mark::X, peer.id);
  if (join.token && !room.is_quick()) {
    room.hold();
    effects_.charges.push_back(peer.id);
  }
  announce_seat(peer, room, Mark::X);
}

Refused Hub::take_second_seat(Peer& peer, Room& room, const protocol::Join& join,
                              std::string token) {
  if (const auto conflict = room.settings().conflict_with(join)) {
    return Refusal(code::room_mismatch,
                   fmt::format("Room \"{}\" {}; leave that setting out, or choose another room.",
                               room.name(), *conflict));
  }
  if (!room.is_stored()) effects_.charges.push_back(peer.id);
  lobby_.begin(room, {.name = peer.name, .token = std::move(token), .connection = peer.id});
  spdlog::info("{} began: {:?} from {} against {:?} from {}", log_name(room),
               room.seat(Mark::X)->name, room.address(), peer.name, peer.address);
  announce_seat(peer, room, Mark::O);
  return std::nullopt;
}

Refused Hub::seat_against_computer(Peer& peer, const protocol::Join& join, std::string token) {
  if (Refused refused = computer_matches_.check_room_for(peer.address)) return refused;
  const Mark mark = join.mark.value_or(Mark::X);
  const std::string level(name_of(*join.computer));
  MatchSetup setup{.id = lobby_.next_id(),
                   .room = unused_room_name(true),
                   .settings = protocol::Settings::from(join),
                   .address = peer.address,
                   .computer = ComputerSeat{.mark = opponent(mark), .level = level}};
  setup.settings.is_private = true;
  setup.names[mark] = peer.name;
  setup.tokens[mark] = std::move(token);
  setup.names[opponent(mark)] = "Computer/" + level;
  setup.tokens[opponent(mark)] = new_token_();  // Nobody is ever told it.

  Room& room = lobby_.add(Room(std::move(setup)));
  room.set_connection(mark, peer.id);
  effects_.charges.push_back(peer.id);
  spdlog::info("{} began: {:?} from {} against the computer", log_name(room), peer.name,
               peer.address);
  announce_seat(peer, room, mark);
  return std::nullopt;
}

/// Stores and tells of a seat that has just been taken.
void Hub::announce_seat(Peer& peer, Room& room, Mark mark) {
  if (room.is_stored()) {
    effects_.changes.emplace_back(room.setup());
    effects_.changes.emplace_back(room.progress());
  }
  admit(peer, room, mark);
  publish(room);
}

Refused Hub::handle(Peer& peer, const protocol::Resume& resume) {
  if (Refused refused = check_outside(peer)) return refused;
  Room* room = lobby_.find_by_token(resume.token);
  const auto mark = room ? room->mark_of(resume.token) : std::nullopt;
  if (!mark) return Refusal(code::bad_token, "No seat is held for that token; join anew.");
  if (room->computer() && room->is_empty() && room->status() != Status::closed) {
    if (Refused refused = computer_matches_.check_room_for(peer.address)) return refused;
  }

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
  room->add_spectator(peer.id, peer.address, peer.chat, now_);
  admit(peer, *room, std::nullopt);
  send(peer, room->state(now_));
  return std::nullopt;
}

Refused Hub::check_outside(const Peer& peer) {
  if (!peer.room) return std::nullopt;
  return Refusal(code::already_in_room, "You are in a room already; leave it first.");
}

std::string Hub::unused_room_name(bool is_private) {
  std::string name;
  do {
    const std::string digits = new_token_();
    name = is_private ? invitation_name(digits) : "quick-" + digits.substr(0, 6);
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
