#include "server/core/hub.hpp"

#include "common/text/unicode.hpp"
#include "server/log.hpp"

namespace ttt::server {

Hub::Hub(Policy policy, std::string server_id, TokenSource new_token)
    : policy_(policy),
      server_id_(std::move(server_id)),
      new_token_(std::move(new_token)),
      rooms_(policy.max_empty_rooms, policy.grace) {}

void Hub::restore(const std::vector<SavedMatch>& matches, Time now) {
  for (const SavedMatch& saved : matches) {
    Room& room = rooms_.add(Room(saved));
    room.run_countdowns(now, policy_.grace);  // A party's clock waits for nobody.
    room_deadlines_.set(room.id(), room.deadline());
    rooms_.refile(room, now);
  }
}

void Hub::restore_parties(const std::vector<SavedParty>& parties, Time now) {
  for (const SavedParty& saved : parties) {
    parties_.try_emplace(saved.setup.name, saved, now);
    party_deadlines_.set(saved.setup.name, now);
  }
}

// Events.

void Hub::connect(ConnectionId id, std::string address, Time now) {
  log_debug("connection {} opened from {}", id, address);
  peers_.emplace(id, Peer{.id = id, .address = std::move(address)});
  peer_deadlines_.set(id, now + protocol::time_to_say_hello);
}

Effects& Hub::receive(ConnectionId id, const protocol::Request& request, Time now) {
  Peer& peer = hear(id, now);
  const auto handle_it = [&](const auto& message) { return this->handle(peer, message); };
  if (peer.name.empty() && !std::holds_alternative<protocol::Hello>(request)) {
    refuse(peer, {code::hello_required, R"(Say hello first: {"type":"hello","name":"Ada"})"});
  } else if (const Refused refused = std::visit(handle_it, request)) {
    refuse(peer, *refused);
  } else {
    peer.refusals_in_a_row = 0;
  }
  return effects_;
}

Effects& Hub::reject(ConnectionId id, const Refusal& why, Time now) {
  refuse(hear(id, now), why);
  return effects_;
}

Effects& Hub::disconnect(ConnectionId id, Time now) {
  drop(hear(id, now));
  return effects_;
}

Effects& Hub::tick(Time now) {
  begin_event(now);
  while (const auto id = peer_deadlines_.take_due(now)) check_silence(peers_.at(*id));
  while (const auto id = room_deadlines_.take_due(now)) {
    Room& room = rooms_.at(*id);
    room.pass_deadline();
    save_and_publish(room);
  }
  while (Room* room = rooms_.take_expired(now)) discard(*room);
  while (const auto name = party_deadlines_.take_due(now)) advance(parties_.at(*name));
  return effects_;
}

std::optional<Time> Hub::next_deadline() const {
  return earliest({peer_deadlines_.next(), room_deadlines_.next(), rooms_.next_expiry(),
                   party_deadlines_.next()});
}

Rooms::Census Hub::census(std::string_view except_token) const {
  Rooms::Census census = rooms_.census(except_token);
  for (const auto& [id, peer] : peers_) {
    const bool is_seated = peer.room && peer.mark;
    if (is_seated || !peer.party || peer.party->is(protocol::PartyStatus::over)) continue;
    if (peer.party->listeners().at(id).player) ++census.waiting;
  }
  return census;
}

// Requests inside a room.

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

Refused Hub::handle(Peer& peer, const protocol::Withdraw& /*withdraw*/) {
  if (Refused refused = check_seated(peer)) return refused;
  const bool had_offered = peer.room->match().again()[*peer.mark];
  if (Refused refused = peer.room->withdraw(*peer.mark)) return refused;
  if (had_offered) {
    save_and_publish(*peer.room, peer.id);
  } else {
    send(peer, peer.room->state(now_));
  }
  return std::nullopt;
}

Refused Hub::handle(Peer& peer, const protocol::Resign& /*resign*/) {
  if (Refused refused = check_seated(peer)) return refused;
  if (Refused refused = peer.room->resign(*peer.mark)) return refused;
  save_and_publish(*peer.room, peer.id);
  return std::nullopt;
}

Refused Hub::handle(Peer& peer, const protocol::Leave& /*leave*/) {
  if (peer.party && !peer.room) {
    step_out_of_party(peer);
    return std::nullopt;
  }
  if (Refused refused = check_inside(peer)) return refused;
  Room& room = *peer.room;
  if (!peer.mark) {
    room.remove_spectator(peer.id, peer.address, peer.chat, now_);
    peer.room = nullptr;
    send(peer, room.state(now_));
  } else if (room.is_held() && peer.mark == Mark::O) {
    give_up_second_seat(peer, room);
  } else {
    room.leave(*peer.mark);
    save_and_publish(room, peer.id);
  }
  return std::nullopt;
}

Refused Hub::handle(Peer& peer, const protocol::Say& say) {
  if (!policy_.chat) return Refusal(code::chat_off, "Chat is turned off on this server.");
  if (Refused refused = check_inside(peer)) return refused;
  if (peer.room->setup().party) return Refusal(code::chat_off, "A party's games have no chat.");
  // A new connection does not renew a seat's limit, nor a new seat a connection's.
  ChatLimit* const of_seat = peer.mark ? &peer.room->chat_limit(*peer.mark) : nullptr;
  if (peer.chat.is_reached(now_) || (of_seat && of_seat->is_reached(now_))) {
    return Refusal(code::rate_limited,
                   fmt::format("You may say {} lines in {} seconds; wait a moment.",
                               protocol::chat_lines_per_window, protocol::chat_window.count()));
  }
  peer.chat.count_line(now_);
  if (of_seat) of_seat->count_line(now_);
  const protocol::Chat line{.name = peer.name, .mark = peer.mark, .text = say.text};
  if (peer.mark) peer.room->add_to_recap(line);
  // Spectators talk among themselves, so that they cannot coach or heckle.
  effects_.sends.push_back(
      {.to = peer.mark ? peer.room->audience() : peer.room->spectators(), .response = line});
  return std::nullopt;
}

Refused Hub::handle(Peer& peer, const protocol::AskRecap& /*recap*/) {
  if (Refused refused = check_inside(peer)) return refused;
  send(peer, peer.room->recap());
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

// Storing and telling what has changed.

/// Follows every change to a match. The switchboard commits the changes before it sends the state.
void Hub::save_and_publish(Room& room, std::optional<ConnectionId> cause) {
  room.settle_rematch();
  if (room.has_begun()) effects_.changes.emplace_back(room.progress());
  if (auto game = room.take_finished_game()) {
    effects_.changes.emplace_back(std::move(*game));
    const std::vector<ConnectionId> present = room.audience();
    if (cause || !present.empty()) effects_.charges.push_back(cause ? *cause : present.front());
  }
  if (room.has_begun() && room.status() == Status::closed) {
    const Score score = room.match().score();
    log_info("{} closed: X {}, O {}, drawn {}", room.log_name(), score.wins.x, score.wins.o,
             score.draws);
  }
  publish(room);
}

/// Tells everyone in the room how it now stands. The room may be gone afterwards.
void Hub::publish(Room& room) {
  room.run_countdowns(now_, policy_.grace);
  room_deadlines_.set(room.id(), room.deadline());
  if (room.setup().computer) {
    computer_matches_.erase(room.id());
    if (!room.is_empty()) computer_matches_[room.id()] = peers_.at(room.audience().front()).address;
    const bool is_its_turn = !room.is_empty() && room.status() == Status::playing &&
                             room.is_computer(room.match().turn());
    computer_turns_.set(room.id(), is_its_turn ? std::optional(now_) : std::nullopt);
  }
  if (room.setup().party) report_to_party(room);
  broadcast_state(room);
  if (room.status() == Status::closed && !room.has_begun()) {
    discard(room);
    return;
  }
  rooms_.refile(room, now_);
  if (Room* surplus = rooms_.find_surplus()) discard(*surplus);
}

/// A `closed` state is the last: it puts everyone out of the room.
void Hub::broadcast_state(const Room& room) {
  effects_.sends.emplace_back(room.audience(), room.state(now_));
  if (room.status() != Status::closed) return;
  for (const ConnectionId id : room.audience()) peers_.at(id).room = nullptr;
}

void Hub::discard(Room& room) {
  if (room.status() != Status::closed) {
    if (room.has_begun()) log_info("{} dropped: nobody came back", room.log_name());
    room.close();
    broadcast_state(room);
  }
  if (room.is_stored()) effects_.changes.emplace_back(ForgetMatch{room.id()});
  rooms_.erase(room);
}

// Connections, and the requests that need no room.

Refused Hub::handle(Peer& peer, const protocol::Hello& hello) {
  if (!peer.name.empty()) return Refusal(code::bad_message, "You have said hello already.");
  if (hello.protocol.value_or(protocol::version) != protocol::version) {
    return Refusal(
        code::unsupported_protocol,
        fmt::format("This server speaks protocol {}, not {}.", protocol::version, *hello.protocol));
  }
  peer.patience = std::chrono::seconds(protocol::missed_heartbeats * hello.heartbeat.value_or(0));
  peer_deadlines_.set(peer.id,
                      hello.heartbeat ? std::optional(now_ + peer.patience) : std::nullopt);
  welcome(peer, hello.name.value_or(""));
  return std::nullopt;
}

Refused Hub::handle(Peer& peer, const protocol::Rename& rename) {
  Room* const room = peer.mark ? peer.room : nullptr;
  if (room && room->is_full()) {
    return Refusal(code::in_match,
                   "A match's games and score are kept under the name that it began with. Change "
                   "your name when the match is over.");
  }
  welcome(peer, rename.name);
  if (!room) return std::nullopt;
  room->rename_maker(peer.name);
  if (room->is_stored()) effects_.changes.emplace_back(room->setup());
  publish(*room);
  return std::nullopt;
}

Refused Hub::handle(Peer& peer, const protocol::Ping& /*ping*/) {
  send(peer, protocol::Pong{});
  return std::nullopt;
}

Refused Hub::handle(Peer& peer, const protocol::ListRooms& query) {
  protocol::RoomList list = rooms_.list(query.after);
  for (const auto& [name, party] : parties_) {
    if (!party.is(protocol::PartyStatus::over)) list.parties.push_back(party.summary());
  }
  send(peer, std::move(list));
  return std::nullopt;
}

Refused Hub::handle(Peer& /*peer*/, const Query& query) {
  effects_.query = query;
  return std::nullopt;
}

void Hub::welcome(Peer& peer, std::string_view name) {
  peer.name = name_or_guest(name);
  send(peer, protocol::Welcome{.name = peer.name,
                               .server_id = server_id_,
                               .grace = static_cast<int>(policy_.grace.count())});
}

void Hub::begin_event(Time now) {
  now_ = now;
  effects_.clear();
}

Hub::Peer& Hub::hear(ConnectionId id, Time now) {
  begin_event(now);
  Peer& peer = peers_.at(id);
  peer.last_heard = now;
  return peer;
}

void Hub::refuse(Peer& peer, const Refusal& why) {
  if (++peer.refusals_in_a_row <= protocol::max_refusals_in_a_row) {
    send(peer, why);
    return;
  }
  expel(peer, {code::too_many_errors, fmt::format("More than {} requests in a row were refused.",
                                                  protocol::max_refusals_in_a_row)});
}

/// Drops a peer that has been silent for too long. Moving its deadline at each message would cost
/// more than checking here, when the deadline comes.
void Hub::check_silence(Peer& peer) {
  if (peer.awaits_hint) peer.last_heard = now_;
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
  log_debug("connection {} expelled: {}", peer.id, why.code);
  Refusal news = why;
  news.unasked = why.code != code::too_many_errors;
  send(peer, news);
  drop(peer);
}

/// Forgets a connection. Its seat is kept for it, unless it only waited in a room that keeps none.
void Hub::drop(Peer& peer) {
  attend(peer, nullptr);
  const auto is_its_own = [&peer](const Study& study) { return study.asker == peer.id; };
  std::erase_if(hints_, is_its_own);
  std::erase_if(reviews_, is_its_own);
  reviewers_.erase(peer.id);
  const Peer gone = std::move(peer);
  log_debug("connection {} closed", gone.id);
  peers_.erase(gone.id);
  peer_deadlines_.set(gone.id, std::nullopt);
  effects_.closes.push_back(gone.id);

  if (!gone.room) return;
  if (!gone.mark) {
    gone.room->remove_spectator(gone.id, gone.address, gone.chat, now_);
    return;
  }
  gone.room->connection(*gone.mark).reset();
  if (!gone.room->is_stored()) gone.room->close();
  publish(*gone.room);
}

void Hub::send(const Peer& peer, protocol::Response response) {
  effects_.sends.push_back({.to = {peer.id}, .response = std::move(response)});
}

}  // namespace ttt::server
