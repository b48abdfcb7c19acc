#include "server/core/parties.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include "common/text/unicode.hpp"
#include "server/log.hpp"

namespace ttt::server {
namespace {

Refusal no_party_called(std::string_view name) {
  return {code::no_such_party,
          fmt::format("There is no party \"{}\"; check the name with its host.", name)};
}

}  // namespace

Parties::Parties(Effects& effects, TokenSource new_token, Peers& peers, Rooms& rooms)
    : effects_(effects), new_token_(std::move(new_token)), peers_(peers), rooms_(rooms) {
  rooms_.on_party_game = [this](const Room& room) { follow_game(room); };
}

void Parties::restore(const std::vector<SavedParty>& parties) {
  for (const SavedParty& saved : parties) {
    const Party& party = parties_.try_emplace(saved.setup.name, saved, effects_.now).first->second;
    deadlines_.set(party.name(), effects_.now);
    // In format 3, a name could be forgotten while its game stayed in play.
    for (const Entrant& entrant : saved.entrants) {
      const Party::Player& player = party.player(*party.find_by_token(entrant.token));
      if (player.removed && player.room) rooms_.stop_game(*player.room, player.mark);
    }
  }
}

// Requests.

Refused Parties::handle(Peer& peer, const protocol::OpenParty& open) {
  if (Refused refused = make_way(peer)) return refused;
  const PartySetup setup{.name = unused_name(),
                         .key = new_token_(),
                         .variant = open.variant,
                         .clock = open.clock,
                         .address = peer.address,
                         .left = std::chrono::seconds(open.seconds)};
  log_info("party {} opened from {}", setup.name, peer.address);
  save(parties_.try_emplace(setup.name, SavedParty{.setup = setup}, effects_.now).first->second);
  effects_.charges.push_back(peer.id);
  effects_.send(peer.id, protocol::PartyOpened{.party = setup.name, .key = setup.key});
  return std::nullopt;
}

Refused Parties::handle(Peer& peer, const protocol::Enter& enter) {
  if (Refused refused = check_outside(peer)) return refused;
  Party* party = find(enter.party);
  if (!party) return no_party_called(enter.party);
  if (Refused refused = party->check_entry(enter.token, peer.name)) return refused;
  if (!party->find_by_token(enter.token)) effects_.charges.push_back(peer.id);

  listen(peer.id, *party);
  const auto older = party->enter(peer.id, enter.token, peer.name, effects_.now);
  if (older && !peers_.at(*older).room) {
    peers_.expel(peers_.at(*older),
                 {code::replaced, "You entered this party from another connection."});
  }
  save(*party);
  tell(*party, {peer.id});
  const Party::Player& player = party->player(*party->find_by_token(enter.token));
  if (player.room) rooms_.return_to_seat(peer, *player.room, player.mark);
  return std::nullopt;
}

Refused Parties::handle(Peer& peer, const protocol::Follow& follow) {
  Party* party = find(follow.party);
  if (!party) return no_party_called(follow.party);
  listen(peer.id, *party);
  party->follow(peer.id);
  deadlines_.set(party->name(), effects_.now);
  tell(*party, {peer.id});
  return std::nullopt;
}

Refused Parties::handle(Peer& peer, const protocol::Steer& steer) {
  Party* party = find(steer.party);
  if (!party) return no_party_called(steer.party);
  if (steer.key != party->setup().key) {
    return Refusal(code::bad_token, "That is not this party's key; only its host can do that.");
  }
  if (steer.action == protocol::Action::start) {
    if (Refused refused = party->start(effects_.now)) return refused;
  } else if (steer.action == protocol::Action::remove) {
    const std::optional<PlayerId> player = party->find_by_name(name_or_guest(steer.name));
    if (!player) {
      return Refusal(code::bad_message,
                     fmt::format("Nobody in this party is called \"{}\".", steer.name));
    }
    remove_player(*party, *player);
  } else if (party->is(protocol::PartyStatus::ending)) {
    for (const RoomId id : party->games()) rooms_.stop_game(id, std::nullopt);
  } else {
    party->end();
  }
  save(*party);
  tell(*party, {peer.id});
  return std::nullopt;
}

Party* Parties::find(std::string_view name) {
  const auto found = parties_.find(name_key(name));
  return found == parties_.end() ? nullptr : &found->second;
}

/// Checks the limits on open parties. If too many finished ones are kept, the oldest goes from the
/// address that has most, so that whoever floods the server pushes out only their own.
Refused Parties::make_way(const Peer& host) {
  std::size_t open = 0;
  std::size_t own = 0;
  std::map<std::string_view, std::vector<Party*>> finished;
  for (auto& [name, party] : parties_) {
    if (party.is(protocol::PartyStatus::over)) {
      finished[party.setup().address].push_back(&party);
    } else {
      ++open;
      if (party.setup().address == host.address) ++own;
    }
  }
  if (open >= protocol::max_open_parties) {
    return Refusal(code::party_full, "This server has all the parties it can hold; try later.");
  }
  if (own >= protocol::max_open_parties_per_address && !is_loopback(host.address)) {
    return Refusal(code::party_full,
                   fmt::format("Your address has {} parties that are not over; end one.", own));
  }
  if (parties_.size() - open >= protocol::max_finished_parties) {
    const auto count = [](const auto& entry) { return entry.second.size(); };
    const auto& most = std::ranges::max_element(finished, {}, count)->second;
    discard(*std::ranges::min(most, {}, &Party::idle_since));
  }
  return std::nullopt;
}

/// Such as "otter42": easy to read from a wall, and to type. A name that is taken gains a digit, so
/// one is found however many parties there are.
std::string Parties::unused_name() {
  constexpr std::array animals{"bat",  "bee",  "cat",  "crab",  "crow",  "deer",  "dove",  "duck",
                               "fox",  "frog", "goat", "hare",  "hawk",  "moth",  "otter", "panda",
                               "swan", "toad", "wasp", "tiger", "whale", "robin", "yak",   "zebra"};
  const auto below = [this](std::size_t limit) {
    return std::hash<std::string>()(new_token_()) % limit;
  };
  std::string name = animals.at(below(animals.size()));
  name += std::to_string(2 + below(8));
  do {
    name += std::to_string(2 + below(6));
  } while (parties_.contains(name));
  return name;
}

// Coming and going.

void Parties::listen(ConnectionId id, Party& party) {
  if (has(id) && party_of_.at(id) != &party) disconnect(id);
  party_of_[id] = &party;
}

void Parties::rest(ConnectionId id) {
  if (has(id)) party_of_.at(id)->rest(id);
}

void Parties::step_out(ConnectionId id) {
  Party& party = *party_of_.at(id);
  party.rest(id);
  tell(party, {id});
  if (!party.listeners().at(id).player) disconnect(id);
}

void Parties::disconnect(ConnectionId id) {
  if (const auto entry = party_of_.extract(id)) entry.mapped()->disconnect(id, effects_.now);
}

void Parties::remove_player(Party& party, PlayerId id) {
  const Party::Player player = party.player(id);
  if (player.room) rooms_.stop_game(*player.room, player.mark);
  party.remove(id);
  if (!player.connection) return;
  effects_.send_unasked(*player.connection, *party.check_entry(player.token, player.name));
  if (!party.listeners().at(*player.connection).follows) disconnect(*player.connection);
}

int Parties::forget(const std::string& key) {
  int count = 0;
  for (auto& [name, party] : parties_) {
    while (const std::optional<PlayerId> player = party.find_by_name(key)) {
      remove_player(party, *player);
      party.erase_name(*player);
      save(party);
      ++count;
    }
  }
  return count;
}

// Games.

/// Follows every change to a party. It is advanced before the switchboard's turn ends.
void Parties::save(Party& party) {
  party.save(effects_.changes, effects_.now);
  deadlines_.set(party.name(), effects_.now);
}

void Parties::tick() {
  while (const auto name = deadlines_.take_due(effects_.now)) advance(parties_.at(*name));
}

void Parties::advance(Party& party) {
  const Time now = effects_.now;
  if (party.has_expired(now)) {
    discard(party);
    return;
  }
  for (const ByMark<PlayerId>& pair : party.advance(now)) begin_game(party, pair);
  party.save(effects_.changes, now);
  std::vector<ConnectionId> behind = party.take_listeners_behind(now);
  std::erase_if(behind, [this](ConnectionId id) { return peers_.at(id).room != nullptr; });
  if (!behind.empty()) tell(party, behind);
  deadlines_.set(party.name(), party.deadline());
}

void Parties::begin_game(Party& party, const ByMark<PlayerId>& pair) {
  const Party::Player& x = party.player(pair.x);
  const Party::Player& o = party.player(pair.o);
  const MatchSetup setup{
      .settings = {.variant = party.setup().variant, .clock = party.setup().clock},
      .names = {.x = x.name, .o = o.name},
      .address = party.setup().address,
      .party = party.name()};
  party.begin_game(rooms_.open_game(setup, {.x = *x.connection, .o = *o.connection}), pair);
}

/// Points go to the store together with the game that earned them.
void Parties::follow_game(const Room& room) {
  Party& party = parties_.at(*room.setup().party);
  party.note_board_change();
  if (room.status() != Status::closed) return;
  party.finish_game(room.id(), room.match().result(), effects_.now);
  save(party);
}

void Parties::discard(Party& party) {
  const std::string& name = party.name();
  for (const auto& [id, listener] : party.listeners()) {
    party_of_.erase(id);
    effects_.send_unasked(id, no_party_called(name));
  }
  effects_.changes.emplace_back(DeleteParty{name});
  deadlines_.set(name, std::nullopt);
  parties_.erase(parties_.find(name));
}

// News.

void Parties::tell(Party& party, const std::vector<ConnectionId>& audience) {
  // Each player's message has their own name, but all who only follow share one.
  std::map<std::pair<std::optional<PlayerId>, bool>, std::vector<ConnectionId>> alike;
  for (const ConnectionId id : audience) {
    const Party::Listener listener = party.note_told(id, effects_.now);
    alike[{listener.player, listener.follows}].push_back(id);
  }
  const protocol::PartyState common = party.state(effects_.now);
  for (auto& [view, connections] : alike) {
    const auto [player, follows] = view;
    protocol::PartyState state = common;
    if (player) state.you = party.player(*player).name;
    if (follows) state.boards = boards_of(party);
    effects_.sends.emplace_back(std::move(connections), std::move(state));
  }
}

std::vector<protocol::State> Parties::boards_of(const Party& party) const {
  std::vector<protocol::State> boards;
  for (const RoomId id : party.games()) {
    if (boards.size() == protocol::boards_per_party) break;
    boards.push_back(rooms_.index().at(id).state(effects_.now));
  }
  return boards;
}

std::vector<protocol::PartySummary> Parties::summaries() const {
  std::vector<protocol::PartySummary> open;
  for (const auto& [name, party] : parties_) {
    if (!party.is(protocol::PartyStatus::over)) open.push_back(party.summary());
  }
  return open;
}

int Parties::count_players_between_games() const {
  return static_cast<int>(std::ranges::count_if(party_of_, [this](const auto& entry) {
    const auto& [id, party] = entry;
    const bool is_seated = peers_.at(id).room && peers_.at(id).mark;
    return !is_seated && !party->is(protocol::PartyStatus::over) &&
           party->listeners().at(id).player;
  }));
}

}  // namespace ttt::server
