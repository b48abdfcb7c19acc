#include "server/core/hub.hpp"

#include <spdlog/spdlog.h>

namespace ttt::server {

std::string log_name(const Room& room) {
  if (room.settings().is_private) return fmt::format("match {} (private)", room.id());
  return fmt::format("match {} in {:?}", room.id(), room.name());
}

Hub::Hub(Policy policy, std::string server_id, TokenSource new_token)
    : policy_(policy),
      server_id_(std::move(server_id)),
      new_token_(std::move(new_token)),
      lobby_(policy.max_empty_rooms, policy.grace),
      computer_matches_(policy.computer) {}

void Hub::restore(const std::vector<SavedMatch>& matches, Time now) {
  for (const SavedMatch& saved : matches) lobby_.refile(lobby_.add(Room(saved)), now);
}

void Hub::connect(ConnectionId id, std::string address, Time now) {
  spdlog::debug("connection {} opened from {}", id, address);
  peers_.emplace(id, Peer{.id = id, .address = std::move(address)});
  peer_deadlines_.set(id, now + protocol::time_to_say_hello);
}

Effects Hub::receive(ConnectionId id, const protocol::Request& request, Time now) {
  now_ = now;
  Peer& peer = peers_.at(id);
  peer.last_heard = now;
  if (const Refused refused = answer(peer, request)) {
    refuse(peer, *refused);
  } else {
    peer.refusals_in_a_row = 0;
  }
  return take_effects();
}

Effects Hub::reject(ConnectionId id, const Refusal& why, Time now) {
  now_ = now;
  Peer& peer = peers_.at(id);
  peer.last_heard = now;
  refuse(peer, why);
  return take_effects();
}

Effects Hub::disconnect(ConnectionId id, Time now) {
  now_ = now;
  drop(peers_.at(id));
  return take_effects();
}

std::optional<ComputerTurn> Hub::take_computer_turn() {
  const std::optional<RoomId> id = computer_matches_.take_waiting();
  if (!id) return std::nullopt;
  const Room& room = lobby_.at(*id);
  return ComputerTurn{.room = *id,
                      .game = room.match().game_number(),
                      .ply = std::ssize(room.match().moves()),
                      .position = Position(room.match()),
                      .level = room.computer()->level,
                      .others_waiting = computer_matches_.count_waiting()};
}

Effects Hub::play_for_computer(const ComputerMove& move, Time now) {
  now_ = now;
  Room* room = lobby_.find(move.room);
  if (!room || room->is_empty()) return {};
  if (const Refused too_late = room->play(room->computer()->mark, move.play)) return {};
  save_and_publish(*room, room->audience().front());
  return take_effects();
}

Effects Hub::tick(Time now) {
  now_ = now;
  while (const auto id = peer_deadlines_.take_due(now)) check_silence(peers_.at(*id));
  while (const auto id = room_deadlines_.take_due(now)) {
    Room& room = lobby_.at(*id);
    room.pass_deadline();
    save_and_publish(room, room.audience().front());
  }
  while (Room* room = lobby_.take_expired(now)) discard(*room);
  return take_effects();
}

std::optional<Time> Hub::next_deadline() const {
  return earliest({peer_deadlines_.next(), room_deadlines_.next(), lobby_.next_expiry()});
}

/// Follows every change to a match. The switchboard commits the changes before it sends the state.
void Hub::save_and_publish(Room& room, ConnectionId cause) {
  room.let_computer_answer();
  if (room.has_begun()) effects_.changes.emplace_back(room.progress());
  if (auto game = room.take_finished_game()) {
    effects_.changes.emplace_back(std::move(*game));
    effects_.charges.push_back(cause);
  }
  if (room.has_begun() && room.status() == Status::closed) {
    const Score score = room.match().score();
    spdlog::info("{} closed: X {}, O {}, drawn {}", log_name(room), score.wins.x, score.wins.o,
                 score.draws);
  }
  publish(room);
}

/// Tells everyone in the room how it now stands. The room may be gone afterwards.
void Hub::publish(Room& room) {
  room.run_countdowns(now_, policy_.grace);
  room_deadlines_.set(room.id(), room.deadline());
  if (room.computer() && room.is_empty()) {
    computer_matches_.remove(room.id());
  } else if (room.computer()) {
    computer_matches_.update(room, peers_.at(room.audience().front()).address, now_);
  }
  broadcast_state(room);
  if (room.status() == Status::closed && !room.has_begun()) {
    erase(room);
    return;
  }
  lobby_.refile(room, now_);
  if (Room* surplus = lobby_.find_surplus()) discard(*surplus);
}

/// A `closed` state is the last: it puts everyone out of the room.
void Hub::broadcast_state(const Room& room) {
  effects_.sends.push_back({.to = room.audience(), .response = room.state(now_)});
  if (room.status() != Status::closed) return;
  for (const ConnectionId id : room.audience()) peers_.at(id).room = nullptr;
}

void Hub::discard(Room& room) {
  if (room.status() != Status::closed) {
    if (room.has_begun()) spdlog::info("{} dropped: nobody came back", log_name(room));
    room.close();
    broadcast_state(room);
  }
  erase(room);
}

void Hub::erase(const Room& room) {
  if (room.is_stored()) effects_.changes.emplace_back(ForgetMatch{room.id()});
  lobby_.erase(room);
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
  send(peer, why);
  drop(peer);
}

/// Forgets a connection. Its seat is held for it, unless it only waited in a room that is not held.
void Hub::drop(Peer& peer) {
  const Peer gone = std::move(peer);
  spdlog::debug("connection {} closed", gone.id);
  peers_.erase(gone.id);
  peer_deadlines_.set(gone.id, std::nullopt);
  effects_.closes.push_back(gone.id);

  if (!gone.room) return;
  if (!gone.mark) {
    gone.room->remove_spectator(gone.id, gone.address, gone.chat, now_);
    return;
  }
  gone.room->set_connection(*gone.mark, std::nullopt);
  if (!gone.room->is_stored()) gone.room->close();
  publish(*gone.room);
}

void Hub::send(const Peer& peer, protocol::Response response) {
  effects_.sends.push_back({.to = {peer.id}, .response = std::move(response)});
}

}  // namespace ttt::server
