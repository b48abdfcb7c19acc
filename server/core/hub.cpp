#include "server/core/hub.hpp"

#include <ranges>
#include <set>

#include "common/text/unicode.hpp"

namespace ttt::server {
namespace {

constexpr std::chrono::seconds time_to_linger_for_review{1};
constexpr std::size_t claims_for_the_host = 16;

Refusal name_is_in_a_match() {
  return {code::in_match,
          "A match's games and score are kept under the name that it began with. Change your name "
          "when the match is over."};
}

/// A seat outside a party, which takes its player's name.
const Room* own_table(const Peer& peer) {
  return peer.room && peer.mark && !peer.room->setup().party ? peer.room : nullptr;
}

/// In a match, only a seat under the numbered form of a name may take it. Or a player who is about
/// to lose could give the loss to another name.
bool may_take_to_seat(const Peer& peer, const std::string& name) {
  const std::string seated = key_of(peer.room->setup().names[*peer.mark]);
  return !peer.room->is_full() || seated == key_of(name) ||
         (seated == key_of(peer.name) && key_of(peer.wanted) == key_of(name));
}

Refusal no_key_given() {
  return {code::bad_token, R"(A name is handed from key to key; send a "key" with "rename".)"};
}

}  // namespace

Hub::Hub(const Policy& policy, std::string server_id, const TokenSource& new_token,
         StoredNames stored_names)
    : names_(effects_, std::move(stored_names)),
      codes_(effects_, new_token),
      peers_(effects_, policy, std::move(server_id), names_),
      computer_(policy.computer),
      rooms_(effects_, policy, new_token, names_, peers_, computer_),
      parties_(effects_, new_token, codes_, peers_, rooms_) {}

Effects& Hub::restore(const Saved& saved, Time now) {
  effects_.begin(now);
  codes_.restore(saved.grants);
  rooms_.restore(saved.matches);
  parties_.restore(saved.parties);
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

// Names. One is a connection's, its seat's and its party's all at once.

Refused Hub::route(Peer& peer, const protocol::Rename& rename) {
  const Room* const room = peer.mark ? peer.room : nullptr;
  if (room && room->is_full()) {
    return name_is_in_a_match();
  }
  Naming naming = peers_.name_for(peer, rename.name, rename.key);
  if (Refused refused = parties_.rename(peer.id, naming.name)) return refused;
  peers_.welcome(peer, std::move(naming));
  if (room) rooms_.rename_seat(room->id(), *peer.mark, peer.name, peer.key);
  return std::nullopt;
}

Refused Hub::route(Peer& peer, const protocol::HandOver& /*hand_over*/) {
  if (is_guest(peer.name)) return Refusal(code::bad_token, "Guest is nobody's; choose a name.");
  if (peer.key.empty()) return no_key_given();
  return codes_.issue_to(peer.id,
                         {.subject = peer.name, .giver = peer.key, .address = peer.address});
}

Refused Hub::route(Peer& peer, const protocol::Redeem& redeem) {
  if (peer.key.empty()) return no_key_given();
  const std::optional<Grant> grant = codes_.find(redeem.code, "");
  if (!grant) return codes_.refuse_guess(peer.id);
  // Its giver may have left without a game, and so have lost the name.
  if (!grant->giver.empty() && !names_.is_free_for(grant->subject, grant->giver)) {
    return Refusal(code::bad_token, "Somebody else has taken that name since the code was made.");
  }
  if (own_table(peer) && !may_take_to_seat(peer, grant->subject)) return name_is_in_a_match();
  codes_.use_up(grant->code);
  if (grant->giver != peer.key) {
    for (const KeyHash& key : {grant->giver, peer.key}) names_.keep(grant->subject, key);
  }
  give_name(peer, grant->subject);
  return std::nullopt;
}

/// Also to the device's other connections that asked for it.
void Hub::give_name(Peer& peer, const std::string& name) {
  std::set<ConnectionId> connections{peer.id};
  for (const ConnectionId id : peers_.claimants()) {
    const Peer& other = peers_.at(id);
    if (other.key == peer.key && key_of(other.wanted) == key_of(name)) connections.insert(id);
  }
  for (const ConnectionId id : connections) {
    Peer& named = peers_.at(id);
    const bool renames_seat = own_table(named) && may_take_to_seat(named, name);
    parties_.give_name(named, name);
    peers_.welcome(named, {.name = name, .key = named.key});
    if (renames_seat) {
      rooms_.rename_seat(named.room->id(), *named.mark, name, named.key);
    }
  }
}

Effects& Hub::take_name(std::string_view name, const KeyHash& key, Time now) {
  effects_.begin(now);
  names_.keep(name, key);
  return effects_;
}

Effects& Hub::hand_over(const std::string& name, std::string& code, Time now) {
  effects_.begin(now);
  code = codes_.issue({.subject = name});
  return effects_;
}

Effects& Hub::revoke(std::string_view name, Time now) {
  effects_.begin(now);
  codes_.forget(key_of(name));
  peers_.forget(key_of(name));
  names_.revoke(name);
  return effects_;
}

std::vector<protocol::hosted::Claim> Hub::claims() const {
  std::vector<protocol::hosted::Claim> claims;
  std::set<std::string> listed;
  for (const ConnectionId id : peers_.claimants() | std::views::reverse) {
    const Peer& peer = peers_.at(id);
    if (!listed.insert(peer.name).second) continue;
    claims.push_back({static_cast<std::int64_t>(peer.id), peer.name, peer.wanted});
    if (claims.size() == claims_for_the_host) break;
  }
  return claims;
}

Effects& Hub::grant_claim(ConnectionId id, Time now) {
  effects_.begin(now);
  if (!peers_.claimants().contains(id)) return effects_;
  Peer& claimant = peers_.at(id);
  const std::string name = claimant.wanted;
  names_.keep(name, claimant.key);
  give_name(claimant, name);
  return effects_;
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
  codes_.tick();
  rooms_.tick();
  parties_.tick();
  return effects_;
}

std::optional<Time> Hub::next_deadline() const {
  return earliest({codes_.next_deadline(), peers_.next_deadline(), rooms_.next_deadline(),
                   parties_.next_deadline()});
}

/// The rooms go first, so that a party's game that this ends is recorded as Guest's.
Effects& Hub::forget(std::string_view name, Forgotten& found, Time now) {
  effects_.begin(now);
  const std::string key = name_key(name);
  codes_.forget(key);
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
