#include "server/core/hub.hpp"

#include "common/text/unicode.hpp"

namespace ttt::server {
namespace {

constexpr std::chrono::seconds time_to_linger_for_review{1};

}  // namespace

Hub::Hub(const Policy& policy, std::string server_id, const TokenSource& new_token)
    : peers_(effects_, policy, std::move(server_id)),
      computer_(policy.computer),
      rooms_(effects_, policy, new_token, peers_, computer_),
      parties_(effects_, new_token, peers_, rooms_) {}

Effects& Hub::restore(const std::vector<SavedMatch>& matches,
                      const std::vector<SavedParty>& parties, Time now) {
  effects_.begin(now);
  rooms_.restore(matches);
  parties_.restore(parties);
  return effects_;
}

// Routing. A request goes to the part that has a `handle` for it, and a stored query to the store.

template <typename Request>
Refused Hub::route(Peer& peer, const Request& request) {
  if constexpr (protocol::StoredQuery<Request>) {
    effects_.asks_store = true;
    return std::nullopt;
  } else if constexpr (requires { peers_.handle(peer, request); }) {
    return peers_.handle(peer, request);
  } else if constexpr (requires { parties_.handle(peer, request); }) {
    return parties_.handle(peer, request);
  } else {
    static_assert(
        requires { rooms_.handle(peer, request); },
        "A request needs a `handle` in Peers, Rooms or Parties, unless it is a stored query.");
    return rooms_.handle(peer, request);
  }
}

// These concern more than one part.

Refused Hub::route(Peer& peer, const protocol::Leave& leave) {
  if (peer.room || !parties_.has(peer.id)) return rooms_.handle(peer, leave);
  parties_.step_out(peer.id);
  return std::nullopt;
}

Refused Hub::route(Peer& peer, const protocol::Presence& presence) {
  if (peer.room || !parties_.has(peer.id) || presence.here) return rooms_.handle(peer, presence);
  parties_.step_out(peer.id);
  return std::nullopt;
}

Refused Hub::route(Peer& peer, const protocol::ListRooms& query) {
  protocol::RoomList list = rooms_.index().list(query.after);
  list.parties = parties_.summaries();
  effects_.send(peer.id, std::move(list));
  return std::nullopt;
}

Refused Hub::route(Peer& peer, const protocol::AskReview& game) {
  return computer_.ask_review(peer.id, game, effects_.now);
}

// Connections.

void Hub::connect(ConnectionId id, std::string address, Time now) {
  effects_.begin(now);
  peers_.add(id, std::move(address));
}

Effects& Hub::receive(ConnectionId id, const protocol::Request& request, Time now) {
  Peer& peer = hear(id, now);
  const bool was_outside = !peer.room;
  const auto route_it = [&](const auto& message) { return this->route(peer, message); };
  if (peer.name.empty() && !std::holds_alternative<protocol::Hello>(request)) {
    peers_.refuse(peer,
                  {code::hello_required, R"(Say hello first: {"type":"hello","name":"Ada"})"});
  } else if (const Refused refused = std::visit(route_it, request)) {
    peers_.refuse(peer, *refused);
  } else {
    peer.refusals_in_a_row = 0;
  }
  if (was_outside && peer.room) parties_.rest(id);  // Nobody is paired while in a room.
  return drop_closed();
}

Effects& Hub::reject(ConnectionId id, const Refusal& why, Time now) {
  peers_.refuse(hear(id, now), why);
  return drop_closed();
}

/// The client may still be reading, so it stays for its review. It may just as well have gone, and
/// in a room or at a party others must soon learn that.
Effects& Hub::end_input(ConnectionId id, Time now) {
  if (!computer_.owes_review(id)) return disconnect(id, now);
  Peer& peer = hear(id, now);
  if (peer.room || parties_.has(id)) peers_.limit_silence(peer, time_to_linger_for_review);
  return effects_;
}

Effects& Hub::disconnect(ConnectionId id, Time now) {
  effects_.begin(now);
  effects_.closes.push_back(id);
  return drop_closed();
}

Peer& Hub::hear(ConnectionId id, Time now) {
  effects_.begin(now);
  Peer& peer = peers_.at(id);
  peer.last_heard = now;
  return peer;
}

/// Takes each connection that is being hung up on out of every part.
Effects& Hub::drop_closed() {
  for (const ConnectionId id : effects_.closes) {
    parties_.disconnect(id);
    computer_.cancel(id);
    rooms_.disconnect(peers_.at(id));
    peers_.erase(id);
  }
  return effects_;
}

// The computer, time, and the operator.

Effects& Hub::finish_job(const JobResult& result, Time now) {
  effects_.begin(now);
  if (const auto* move = std::get_if<ComputerMove>(&result)) {
    rooms_.play_for_computer(*move);
    return effects_;
  }
  const auto& advice = std::get<Advice>(result);
  if (is_answering(advice.asker)) extend_heartbeat(advice.asker, now);
  computer_.finish(advice, now);
  if (peers_.contains(advice.asker)) effects_.send(advice.asker, advice.response);
  return effects_;
}

void Hub::start_clocks(Time now) {
  effects_.begin(now);
  rooms_.restart_new_clocks();
}

Effects& Hub::tick(Time now) {
  effects_.begin(now);
  while (const Peer* peer = peers_.take_due()) {
    if (is_answering(peer->id)) extend_heartbeat(peer->id, now);
    peers_.check_silence(*peer);
  }
  drop_closed();
  rooms_.tick();
  parties_.tick();
  return effects_;
}

std::optional<Time> Hub::next_deadline() const {
  return earliest({peers_.next_deadline(), rooms_.next_deadline(), parties_.next_deadline()});
}

/// The rooms go first, so that a party's game that this ends is recorded as Guest's.
Effects& Hub::forget(std::string_view name, Forgotten& found, Time now) {
  effects_.begin(now);
  const std::string key = name_key(name);
  found.connections = peers_.forget(key);
  found.seats = rooms_.forget(key);
  found.parties = parties_.forget(key);
  return effects_;
}

Census Hub::census(std::string_view except_token) const {
  Census census = rooms_.index().census(except_token);
  census.waiting += parties_.count_players_between_games();
  return census;
}

}  // namespace ttt::server
