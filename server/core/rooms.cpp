#include "server/core/rooms.hpp"

#include "server/log.hpp"

namespace ttt::server {
namespace {

Refusal no_room_called(std::string_view name) {
  return {code::no_such_room, fmt::format("There is no room \"{}\"; see the list of rooms.", name)};
}

Refused check_inside(const Peer& peer) {
  if (peer.room) return std::nullopt;
  return Refusal(code::not_in_room, "You are not in a room; join one first.");
}

Refused check_seated(const Peer& peer) {
  if (Refused refused = check_inside(peer)) return refused;
  if (peer.mark) return std::nullopt;
  return Refusal(code::not_a_player, "You are watching; only the two players can do that.");
}

Refused check_practice(const Peer& peer) {
  if (Refused refused = check_inside(peer)) return refused;
  if (peer.mark && peer.room->setup().computer) return std::nullopt;
  return Refusal(code::not_practice, "Hints and undo are only for a game against the computer.");
}

/// Nothing, unless the peer is a player whose game is over.
std::optional<bool> has_offered_rematch(const Peer& peer) {
  if (!peer.room || !peer.mark || peer.room->status() != Status::over) return std::nullopt;
  return peer.room->match().again()[*peer.mark];
}

}  // namespace

Refused check_outside(const Peer& peer) {
  if (!peer.room) return std::nullopt;
  return Refusal(code::already_in_room, "You are in a room already; leave it first.");
}

Rooms::Rooms(Effects& effects, const Policy& policy, TokenSource new_token, Names& names,
             Peers& peers, ComputerQueue& computer)
    : effects_(effects),
      policy_(policy),
      new_token_(std::move(new_token)),
      names_(names),
      peers_(peers),
      computer_(computer),
      index_(policy) {}

void Rooms::restore(const std::vector<SavedMatch>& matches) {
  for (const SavedMatch& saved : matches) {
    Room& room = index_.add(Room(saved));
    room.run_countdowns(effects_.now, policy_.grace);  // A party's clock waits for nobody.
    room.set_unrated(names_.why_unrated(room.setup()));
    deadlines_.set(room.id(), room.deadline());
    index_.update(room, effects_.now);
  }
}

// Coming and going.

Refused Rooms::handle(Peer& peer, const protocol::Join& join) {
  if (Refused refused = check_outside(peer)) return refused;
  if (join.token && index_.find_by_token(*join.token)) {
    return Refusal(code::bad_token, "That token is in use; resume with it, or choose another.");
  }
  std::string token = join.token ? *join.token : new_token_();
  if (Refused refused = join.computer ? computer_.check_free(peer.address) : std::nullopt) {
    return refused;
  }
  Room* room = join.room ? index_.find_by_name(*join.room) : index_.find_quick_match(join);
  if (room && !room->is_full()) return take_second_seat(peer, *room, join, std::move(token));

  // A new room may take the name of a match that both players are away from.
  const bool is_invited =
      join.room && is_invitation_name(*join.room) && !join.is_private.value_or(false);
  if (room && (is_invited || join.existing || !room->is_underway() || !room->is_abandoned())) {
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

Refused Rooms::handle(Peer& peer, const protocol::Resume& resume) {
  if (Refused refused = check_outside(peer)) return refused;
  const Room* room = index_.find_by_token(resume.token);
  const auto mark = room ? room->mark_of(resume.token) : std::nullopt;
  if (!mark) return Refusal(code::bad_token, "No seat is kept for that token; join anew.");
  if (room->setup().computer && room->is_empty() && room->status() != Status::closed) {
    if (Refused refused = computer_.check_free(peer.address)) return refused;
  }
  return_to_seat(peer, room->id(), *mark);
  return std::nullopt;
}

Refused Rooms::handle(Peer& peer, const protocol::Watch& watch) {
  if (Refused refused = check_outside(peer)) return refused;
  Room* room = index_.find_by_name(watch.room);
  if (!room) return no_room_called(watch.room);
  room->add_spectator(peer.id, peer.address, peer.chat, effects_.now);
  admit(peer, *room, std::nullopt);
  return answer_with_state(peer);
}

Refused Rooms::handle(Peer& peer, const protocol::Presence& presence) {
  if (!peer.room) {
    effects_.send(peer.id, protocol::Pong{});  // Every request is answered.
    return std::nullopt;
  }
  const Phase before = peer.room->phase();
  if (peer.mark) peer.room->set_presence(*peer.mark, presence.here);
  follow_phase(peer, *peer.room, before, false);
  return std::nullopt;
}

Refused Rooms::handle(Peer& peer, const protocol::Leave& /*leave*/) {
  if (Refused refused = check_inside(peer)) return refused;
  Room& room = *peer.room;
  if (!peer.mark) {
    disconnect(peer);
    effects_.send(peer.id, room.state(effects_.now));
  } else if (room.phase() == Phase::held && peer.mark == Mark::O) {
    give_up_second_seat(peer, room);
  } else {
    room.leave(*peer.mark);
    save_and_publish(room, peer.id);
  }
  return std::nullopt;
}

void Rooms::disconnect(Peer& peer) {
  Room* const room = std::exchange(peer.room, nullptr);
  if (!room) return;
  if (peer.mark) {
    room->disconnect(*peer.mark);
    publish(*room);
  } else {
    room->remove_spectator(peer.id, peer.address, peer.chat, effects_.now);
  }
}

void Rooms::make_room(Peer& peer, const protocol::Join& join, std::string token) {
  MatchSetup setup{.id = index_.next_id(),
                   .settings = protocol::Settings::from(join),
                   .quick = join.is_quick(),
                   .address = peer.address,
                   .phase = join.token && !join.is_quick() ? Phase::reserved : Phase::waiting};
  if (join.computer) setup.settings.is_private = true;
  setup.room = join.room ? *join.room
                         : unused_name(setup.settings.is_private ? protocol::private_room_prefix
                                                                 : protocol::quick_room_prefix);
  const Mark mark = join.computer ? join.mark.value_or(Mark::X) : Mark::X;
  setup.names[mark] = peer.name;
  setup.keys[mark] = peer.key;
  setup.tokens[mark] = std::move(token);
  if (join.computer) {
    setup.phase = Phase::underway;
    setup.computer = {.mark = opponent(mark), .level = *join.computer};
    setup.names[opponent(mark)] = engine::player_name_of(*join.computer);
    setup.tokens[opponent(mark)] = new_token_();  // Nobody is ever told it.
  }

  Room& room = index_.add(Room(std::move(setup)));
  if (room.is_stored()) effects_.charges.push_back(peer.id);
  if (join.computer) {
    log_info("{} began: {:?} from {} against the computer", room.log_name(), peer.name,
             peer.address);
  }
  seat(peer, room, mark);
}

Refused Rooms::take_second_seat(Peer& peer, Room& room, const protocol::Join& join,
                                std::string token) {
  if (const auto conflict = room.setup().settings.conflict_with(join)) {
    return Refusal(code::room_mismatch,
                   fmt::format("Room \"{}\" {}; leave that setting out, or choose another room.",
                               room.name(), *conflict));
  }
  if (!room.is_stored()) effects_.charges.push_back(peer.id);
  index_.seat_second(room, peer.name, peer.key, std::move(token));
  log_info("{} {}: {:?} from {} against {:?} from {}", room.log_name(),
           room.is_underway() ? "began" : "is held", room.setup().names.x, room.setup().address,
           peer.name, peer.address);
  seat(peer, room, Mark::O);
  return std::nullopt;
}

/// O leaves a copy of the room, which closes as any other does. The room itself waits again.
void Rooms::give_up_second_seat(Peer& peer, Room& room) {
  Room copy(room.setup());
  copy.leave(Mark::O);
  effects_.send(peer.id, copy.state(effects_.now));
  peer.room = nullptr;
  index_.unseat_second(room);
  save_setup(room);
  publish(room);
}

void Rooms::return_to_seat(Peer& peer, RoomId id, Mark mark) {
  Room& room = index_.at(id);
  admit(peer, room, mark);
  if (room.status() == Status::closed) {
    effects_.send(peer.id, room.state(effects_.now));
    peer.room = nullptr;
    return;
  }
  // A seat keeps its key, unless the player has come by the name's own since they sat down.
  const std::string name = room.setup().names[mark];
  const bool gains_key =
      names_.belongs_to(name, peer.key) && !names_.belongs_to(name, room.setup().keys[mark]);
  if (gains_key) {
    room.rename(mark, name, peer.key);
    save_setup(room);
  }
  const Phase before = room.phase();
  const std::optional<ConnectionId> older = room.connect(mark, peer.id);
  follow_phase(peer, room, before, !older || gains_key);
  if (!older) return;
  Peer& replaced = peers_.at(*older);
  replaced.room = nullptr;
  peers_.expel(replaced, {code::replaced, "Your seat was resumed from another connection."});
}

void Rooms::rename_seat(RoomId id, Mark mark, std::string name, KeyHash key) {
  Room& room = index_.at(id);
  room.rename(mark, std::move(name), std::move(key));
  save_setup(room);
  publish(room);
}

/// Gives the peer a seat that has just been taken, and stores that and tells of it.
void Rooms::seat(Peer& peer, Room& room, Mark mark) {
  room.connect(mark, peer.id);
  save_setup(room);
  if (room.is_stored()) effects_.changes.emplace_back(room.progress());
  admit(peer, room, mark);
  publish(room);
}

void Rooms::admit(Peer& peer, Room& room, std::optional<Mark> mark) {
  peer.room = &room;
  peer.mark = mark;
  const auto token = mark ? std::optional(room.setup().tokens[*mark]) : std::nullopt;
  effects_.send(peer.id, protocol::Joined{room.name(), mark, token, room.setup().party});
}

/// After a peer has come or looked away: everyone gets the state if it has changed, and otherwise
/// the peer alone.
void Rooms::follow_phase(Peer& peer, Room& room, Phase before, bool has_news) {
  if (before == Phase::held && room.is_underway()) {
    log_info("{} began: {:?} is back", room.log_name(), room.setup().names.x);
    save_setup(room);
  }
  if (has_news || room.phase() != before) {
    publish(room);
  } else {
    effects_.send(peer.id, room.state(effects_.now));
  }
}

std::string Rooms::unused_name(std::string_view prefix) {
  std::string name;
  do {
    const std::string digits = new_token_();
    name = prefix == protocol::private_room_prefix ? invitation_name(digits)
                                                   : std::string(prefix) + digits.substr(0, 6);
  } while (index_.find_by_name(name));
  return name;
}

// Playing and talking.

/// Has a player do something in their room. Unless it is refused, it is stored and told.
Refused Rooms::act(Peer& peer, const auto& action) {
  if (Refused refused = check_seated(peer)) return refused;
  if (Refused refused = action(*peer.room, *peer.mark)) return refused;
  save_and_publish(*peer.room, peer.id);
  return std::nullopt;
}

Refused Rooms::handle(Peer& peer, const protocol::Play& play) {
  return act(peer, [&](Room& room, Mark mark) { return room.play(mark, play); });
}

Refused Rooms::handle(Peer& peer, const protocol::Resign& /*resign*/) {
  return act(peer, [](Room& room, Mark mark) { return room.resign(mark); });
}

// Saying either of the next two again changes nothing, so it costs no write and bothers nobody.

Refused Rooms::handle(Peer& peer, const protocol::Again& again) {
  if (again.answer && has_offered_rematch(peer) == true) return answer_with_state(peer);
  return act(peer, [&](Room& room, Mark mark) { return room.answer(mark, again.answer); });
}

Refused Rooms::handle(Peer& peer, const protocol::Withdraw& /*withdraw*/) {
  if (has_offered_rematch(peer) == false) return answer_with_state(peer);
  return act(peer, [](Room& room, Mark mark) { return room.withdraw(mark); });
}

Refused Rooms::answer_with_state(const Peer& peer) {
  effects_.send(peer.id, peer.room->state(effects_.now));
  return std::nullopt;
}

Refused Rooms::handle(Peer& peer, const protocol::Undo& /*undo*/) {
  if (Refused refused = check_practice(peer)) return refused;
  return act(peer, [](Room& room, Mark mark) { return room.undo(mark); });
}

Refused Rooms::handle(Peer& peer, const protocol::AskHint& /*hint*/) {
  if (Refused refused = check_practice(peer)) return refused;
  const Position position(peer.room->match());
  if (position.turn() != peer.mark) {
    return Refusal(code::not_your_turn, "It is not your turn, so there is no move to suggest.");
  }
  computer_.ask_hint({.asker = peer.id, .position = position});
  return std::nullopt;
}

Refused Rooms::handle(Peer& peer, const protocol::Say& say) {
  if (!policy_.chat) return Refusal(code::chat_off, "Chat is turned off on this server.");
  if (Refused refused = check_inside(peer)) return refused;
  Room& room = *peer.room;
  if (room.setup().party) return Refusal(code::chat_off, "A party's games have no chat.");
  // A new connection does not renew a seat's limit, nor a new seat a connection's.
  ChatLimit* const of_seat = peer.mark ? &room.chat_limit(*peer.mark) : nullptr;
  if (peer.chat.is_reached(effects_.now) || (of_seat && of_seat->is_reached(effects_.now))) {
    return Refusal(code::rate_limited,
                   fmt::format("You may say {} lines in {} seconds; wait a moment.",
                               protocol::chat_lines_per_window, protocol::chat_window.count()));
  }
  peer.chat.count_line(effects_.now);
  if (of_seat) of_seat->count_line(effects_.now);
  // A player speaks under the seat's name, whatever name they came back with.
  const protocol::Chat line{.name = peer.mark ? room.setup().names[*peer.mark] : peer.name,
                            .mark = peer.mark,
                            .text = say.text};
  if (peer.mark) room.add_to_recap(line);
  // Spectators talk among themselves, so that they cannot coach or heckle.
  effects_.sends.emplace_back(peer.mark ? room.audience() : room.spectators(), line);
  return std::nullopt;
}

Refused Rooms::handle(Peer& peer, const protocol::AskRecap& /*recap*/) {
  if (Refused refused = check_inside(peer)) return refused;
  // Anyone who guesses a private room's name can watch it, but only from then on.
  const bool may_read = peer.mark || !peer.room->setup().settings.is_private;
  effects_.send(peer.id, may_read ? peer.room->recap() : protocol::Recap());
  return std::nullopt;
}

void Rooms::play_for_computer(const ComputerMove& move) {
  Room* room = index_.find(move.room);
  if (!room || room->is_empty() || !room->setup().computer) return;
  if (Position(room->match()) != move.position) return;
  if (!room->play(room->setup().computer->mark, {.move = move.cell})) save_and_publish(*room);
}

// A party's games.

RoomId Rooms::open_game(MatchSetup setup, const ByMark<ConnectionId>& players) {
  setup.id = index_.next_id();
  setup.room = unused_name(*setup.party + '-');
  setup.tokens = {.x = new_token_(), .o = new_token_()};
  setup.keys = {.x = peers_.at(players.x).key, .o = peers_.at(players.o).key};
  Room& room = index_.add(Room(std::move(setup)));
  log_info("{} began: {:?} against {:?}", room.log_name(), room.setup().names.x,
           room.setup().names.o);
  room.connect(Mark::O, players.o);
  admit(peers_.at(players.o), room, Mark::O);
  seat(peers_.at(players.x), room, Mark::X);
  return room.id();
}

void Rooms::hand_over_seat(RoomId id, Mark mark, KeyHash key) {
  Room& room = index_.at(id);
  index_.set_token(room, mark, new_token_());
  room.rename(mark, room.setup().names[mark], std::move(key));
  room.set_unrated(names_.why_unrated(room.setup()));
  save_setup(room);
}

void Rooms::stop_game(RoomId id, std::optional<Mark> loser) {
  Room& room = index_.at(id);
  loser ? room.leave(*loser) : room.close();
  save_and_publish(room);
}

// The operator, and time.

int Rooms::forget(const std::string& key) {
  int count = 0;
  for (const RoomId id : index_.ids()) {
    Room& room = index_.at(id);
    const int seats = room.forget(key);
    if (seats == 0) continue;
    count += seats;
    room.set_unrated(names_.why_unrated(room.setup()));
    save_setup(room);
    if (room.status() != Status::closed) broadcast_state(room);
  }
  return count;
}

void Rooms::restart_new_clocks() {
  for (const RoomId id : std::exchange(new_clocks_, {})) {
    Room* room = index_.find(id);
    if (!room) continue;
    room->restart_clock(effects_.now);
    deadlines_.set(id, room->deadline());
  }
}

void Rooms::tick() {
  while (const auto id = deadlines_.take_due(effects_.now)) {
    Room& room = index_.at(*id);
    room.pass_deadline();
    save_and_publish(room);
  }
  while (Room* room = index_.take_expired(effects_.now)) discard(*room);
}

std::optional<Time> Rooms::next_deadline() const {
  return new_clocks_.empty() ? earliest({deadlines_.next(), index_.next_expiry()}) : effects_.now;
}

// Storing and telling what has changed.

void Rooms::save_setup(const Room& room) {
  if (room.is_stored()) effects_.changes.emplace_back(room.setup());
}

/// Follows every change to a match. The switchboard commits the changes before it sends the state.
void Rooms::save_and_publish(Room& room, std::optional<ConnectionId> cause) {
  room.settle_rematch();
  if (room.is_underway()) effects_.changes.emplace_back(room.progress());
  if (auto game = room.take_finished_game()) {
    names_.credit(*game, room.setup().keys);
    effects_.changes.emplace_back(std::move(*game));
    const std::vector<ConnectionId> present = room.audience();
    if (cause || !present.empty()) effects_.charges.push_back(cause ? *cause : present.front());
  }
  if (room.is_underway() && room.status() == Status::closed) {
    const Score score = room.match().score();
    log_info("{} closed: X {}, O {}, drawn {}", room.log_name(), score.wins.x, score.wins.o,
             score.draws);
  }
  publish(room);
}

/// Follows every change to a room: it tells the clocks, the computer, the party and everyone there
/// how the room now stands. The room may be gone afterwards.
void Rooms::publish(Room& room) {
  if (room.run_countdowns(effects_.now, policy_.grace)) new_clocks_.push_back(room.id());
  deadlines_.set(room.id(), room.deadline());
  room.set_unrated(names_.why_unrated(room.setup()));
  if (room.setup().computer) queue_computer_move(room);
  if (room.setup().party) on_party_game(room);
  broadcast_state(room);
  if (room.status() == Status::closed && !room.is_underway()) {
    discard(room);
    return;
  }
  index_.update(room, effects_.now);
  if (Room* surplus = index_.find_surplus()) discard(*surplus);
}

/// The computer plays only while its person is there.
void Rooms::queue_computer_move(const Room& room) {
  computer_.remove_match(room.id());
  if (room.is_empty()) return;
  computer_.add_match(room.id(), peers_.at(room.audience().front()).address);
  if (room.status() != Status::playing || !room.is_computer(room.match().turn())) return;
  computer_.ask_move({room.id(), Position(room.match()), room.setup().computer->level});
}

/// A `closed` state is the last: it puts everyone out of the room.
void Rooms::broadcast_state(const Room& room) {
  effects_.sends.emplace_back(room.audience(), room.state(effects_.now));
  if (room.status() != Status::closed) return;
  for (const ConnectionId id : room.audience()) peers_.at(id).room = nullptr;
}

void Rooms::discard(Room& room) {
  if (room.status() != Status::closed) {
    if (room.is_underway()) log_info("{} dropped: nobody came back", room.log_name());
    room.close();
    broadcast_state(room);
  }
  if (room.is_stored()) effects_.changes.emplace_back(DeleteMatch{room.id()});
  index_.erase(room);
}

}  // namespace ttt::server
