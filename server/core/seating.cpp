// The hub's way into a room: taking a seat, coming back to one, and watching.

#include "server/core/hub.hpp"
#include "server/log.hpp"

namespace ttt::server {
namespace {

Refusal no_room_called(std::string_view name) {
  return {code::no_such_room, fmt::format("There is no room \"{}\"; see the list of rooms.", name)};
}

}  // namespace

Refused Hub::handle(Peer& peer, const protocol::Join& join) {
  if (Refused refused = check_outside(peer)) return refused;
  if (join.token && rooms_.find_by_token(*join.token)) {
    return Refusal(code::bad_token, "That token is in use; resume with it, or choose another.");
  }
  std::string token = join.token ? *join.token : new_token_();
  if (Refused refused = join.computer ? check_computer_is_free(peer) : std::nullopt) return refused;
  Room* room = join.room ? rooms_.find_by_name(*join.room) : rooms_.find_quick_match(join);
  if (room && !room->is_full()) return take_second_seat(peer, *room, join, std::move(token));

  // A new room may take the name of a match that both players are away from.
  const bool is_invited =
      join.room && is_invitation_name(*join.room) && !join.is_private.value_or(false);
  if (room && (is_invited || join.existing || room->is_held() || !room->is_abandoned())) {
    return Refusal(
        code::room_full,
        fmt::format("Room \"{}\" has two players already; choose another room, or watch.",
                    room->name()));
  }
  if (is_invited) {
    return Refusal(code::no_such_room, "That invitation's room has closed; ask for a new one.");
  }
  if (join.existing) return no_room_called(*join.room);
  make_room(peer, join, std::move(token));
  return std::nullopt;
}

Refused Hub::handle(Peer& peer, const protocol::Resume& resume) {
  if (Refused refused = check_outside(peer)) return refused;
  Room* room = rooms_.find_by_token(resume.token);
  const auto mark = room ? room->mark_of(resume.token) : std::nullopt;
  if (!mark) return Refusal(code::bad_token, "No seat is held for that token; join anew.");
  if (room->setup().computer && room->is_empty() && room->status() != Status::closed) {
    if (Refused refused = check_computer_is_free(peer)) return refused;
  }
  return_to_seat(peer, *room, *mark);
  return std::nullopt;
}

Refused Hub::handle(Peer& peer, const protocol::Watch& watch) {
  if (Refused refused = check_outside(peer)) return refused;
  Room* room = rooms_.find_by_name(watch.room);
  if (!room) return no_room_called(watch.room);
  room->add_spectator(peer.id, peer.address, peer.chat, now_);
  admit(peer, *room, std::nullopt);
  send(peer, room->state(now_));
  return std::nullopt;
}

Refused Hub::handle(Peer& peer, const protocol::Presence& presence) {
  if (!peer.room && peer.party && !presence.here) {
    step_out_of_party(peer);
  } else if (!peer.room) {
    send(peer, protocol::Pong{});  // Every request is answered.
  } else if (peer.mark && set_presence(*peer.room, *peer.mark, presence.here)) {
    publish(*peer.room);
  } else {
    send(peer, peer.room->state(now_));
  }
  return std::nullopt;
}

Refused Hub::check_outside(const Peer& peer) {
  if (!peer.room) return std::nullopt;
  return Refusal(code::already_in_room, "You are in a room already; leave it first.");
}

void Hub::make_room(Peer& peer, const protocol::Join& join, std::string token) {
  MatchSetup setup{.id = rooms_.next_id(),
                   .settings = protocol::Settings::from(join),
                   .quick = join.is_quick(),
                   .address = peer.address};
  if (join.computer) setup.settings.is_private = true;
  setup.room = join.room
                   ? *join.room
                   : unused_room_name(setup.settings.is_private ? protocol::private_room_prefix
                                                                : protocol::quick_room_prefix);
  const Mark mark = join.computer ? join.mark.value_or(Mark::X) : Mark::X;
  setup.names[mark] = peer.name;
  setup.tokens[mark] = std::move(token);
  if (join.computer) {
    setup.computer = {.mark = opponent(mark), .level = *join.computer};
    setup.names[opponent(mark)] = engine::player_name_of(*join.computer);
    setup.tokens[opponent(mark)] = new_token_();  // Nobody is ever told it.
  }

  Room& room = rooms_.add(Room(std::move(setup)));
  if (join.token && !join.is_quick()) room.keep_seat();
  if (room.is_stored()) effects_.charges.push_back(peer.id);
  if (join.computer) {
    log_info("{} began: {:?} from {} against the computer", room.log_name(), peer.name,
             peer.address);
  }
  seat(peer, room, mark);
}

Refused Hub::take_second_seat(Peer& peer, Room& room, const protocol::Join& join,
                              std::string token) {
  if (const auto conflict = room.setup().settings.conflict_with(join)) {
    return Refusal(code::room_mismatch,
                   fmt::format("Room \"{}\" {}; leave that setting out, or choose another room.",
                               room.name(), *conflict));
  }
  if (!room.is_stored()) effects_.charges.push_back(peer.id);
  rooms_.seat_second(room, peer.name, std::move(token));
  log_info("{} {}: {:?} from {} against {:?} from {}", room.log_name(),
           room.is_held() ? "is held" : "began", room.setup().names.x, room.setup().address,
           peer.name, peer.address);
  seat(peer, room, Mark::O);
  return std::nullopt;
}

void Hub::return_to_seat(Peer& peer, Room& room, Mark mark) {
  admit(peer, room, mark);
  if (room.status() == Status::closed) {
    send(peer, room.state(now_));
    peer.room = nullptr;
    return;
  }
  const std::optional<ConnectionId> older = std::exchange(room.connection(mark), peer.id);
  if (set_presence(room, mark, true) || !older) {
    publish(room);
  } else {
    send(peer, room.state(now_));  // To everyone else, nothing has changed.
  }
  if (!older) return;
  Peer& replaced = peers_.at(*older);
  replaced.room = nullptr;
  expel(replaced, {code::replaced, "Your seat was resumed from another connection."});
}

/// A held room closes only for the player who leaves it. For the others it waits again.
void Hub::give_up_second_seat(Peer& peer, Room& room) {
  protocol::State last = room.state(now_);
  last.status = Status::closed;
  last.players.o->online = false;
  last.halt();
  send(peer, std::move(last));
  peer.room = nullptr;
  rooms_.unseat_second(room);
  effects_.changes.emplace_back(room.setup());
  publish(room);
}

/// As Room's, and it stores that a held match has begun.
bool Hub::set_presence(Room& room, Mark mark, bool is_here) {
  const bool was_held = room.is_held();
  const bool has_changed = room.set_presence(mark, is_here);
  if (was_held && room.has_begun()) {
    log_info("{} began: {:?} is back", room.log_name(), room.setup().names.x);
    effects_.changes.emplace_back(room.setup());
  }
  return has_changed;
}

std::string Hub::unused_room_name(std::string_view prefix) {
  std::string name;
  do {
    const std::string digits = new_token_();
    name = prefix == protocol::private_room_prefix ? invitation_name(digits)
                                                   : std::string(prefix) + digits.substr(0, 6);
  } while (rooms_.find_by_name(name));
  return name;
}

/// Gives the peer a seat that has just been taken, and stores that and tells of it.
void Hub::seat(Peer& peer, Room& room, Mark mark) {
  room.connection(mark) = peer.id;
  if (room.is_stored()) {
    effects_.changes.emplace_back(room.setup());
    effects_.changes.emplace_back(room.progress());
  }
  admit(peer, room, mark);
  publish(room);
}

void Hub::admit(Peer& peer, Room& room, std::optional<Mark> mark) {
  if (peer.party) peer.party->rest(peer.id);
  peer.room = &room;
  peer.mark = mark;
  send(peer,
       protocol::Joined{.room = room.name(),
                        .mark = mark,
                        .token = mark ? std::optional(room.setup().tokens[*mark]) : std::nullopt,
                        .party = room.setup().party});
}

}  // namespace ttt::server
