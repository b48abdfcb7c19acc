#include "server/core/parties.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <tuple>

#include "common/text/unicode.hpp"
#include "server/log.hpp"

namespace ttt::server {
namespace {

Refusal no_party_called(std::string_view name) {
  return {code::no_such_party,
          fmt::format("There is no party \"{}\"; check the name with its host.", name)};
}

Refused check_key(const Party& party, const std::string& key) {
  if (key == party.setup().key) return std::nullopt;
  return Refusal(code::bad_token, "That is not this party's key; only its host can do that.");
}

Refusal nobody_called(std::string_view name) {
  return {code::bad_message, fmt::format("Nobody in this party is called \"{}\".", name)};
}

}  // namespace

Parties::Parties(Effects& effects, TokenSource new_token, Codes& codes, Peers& peers, Rooms& rooms)
    : effects_(effects),
      new_token_(std::move(new_token)),
      codes_(codes),
      peers_(peers),
      rooms_(rooms) {
  rooms_.on_party_game = [this](const Room& room) { follow_game(room); };
}

void Parties::restore(const std::vector<SavedParty>& parties) {
  for (const SavedParty& saved : parties) {
    const Party& party = parties_.try_emplace(saved.setup.name, saved, effects_.now).first->second;
    deadlines_.set(party.name(), effects_.now);
    // In format 3, a name could be forgotten while its game stayed in play.
    for (const Entrant& entrant : saved.entrants) {
      const Contestant& player = party.entrants().at(entrant.id);
      if (!player.is_in() && player.room) rooms_.stop_game(*player.room, player.mark);
    }
  }
}

// Requests.

Refused Parties::handle(Peer& peer, const protocol::OpenParty& rules) {
  return open(peer,
              {.key = new_token_(),
               .variant = rules.variant,
               .clock = rules.clock,
               .length = std::chrono::seconds(rules.seconds)},
              nullptr);
}

/// Opens a party with the key and the rules of this setup.
Refused Parties::open(Peer& host, PartySetup setup, Party* former) {
  if (Refused refused = make_way(host, former)) return refused;
  setup.name = unused_name();
  setup.address = host.address;
  setup.left = setup.length;
  log_info("party {} opened from {}", setup.name, host.address);
  save(parties_.try_emplace(setup.name, SavedParty{.setup = setup}, effects_.now).first->second);
  if (former) {
    former->set_next(setup.name);
    save(*former);
  }
  effects_.charges.push_back(host.id);
  effects_.send(host.id, protocol::PartyOpened{.party = setup.name, .key = setup.key});
  return std::nullopt;
}

Refused Parties::handle(Peer& peer, const protocol::Enter& enter) {
  if (Refused refused = check_outside(peer)) return refused;
  Party* party = find(enter.party);
  if (!party) return no_party_called(enter.party);
  const bool is_new = !party->entrants().find_by_token(enter.token);
  // A known token with a spent code is a client that sends its request again.
  if (enter.code && (is_new || codes_.find(*enter.code, party->name()))) {
    if (Refused refused = take_over(peer, *party, enter.token, *enter.code)) return refused;
  } else if (const auto& own = tokens_[peer.id];
             own.contains(party->name()) && own.at(party->name()) != enter.token) {
    return Refusal(code::bad_token, "You have entered this party already, with another token.");
  } else if (Refused refused = party->admit(enter.token, peer.name)) {
    return refused;
  }
  if (is_new) effects_.charges.push_back(peer.id);
  tokens_[peer.id][party->name()] = enter.token;

  listen(peer.id, *party);
  const PlayerId id = *party->entrants().find_by_token(enter.token);
  const auto older = party->enter(peer.id, id, effects_.now);
  if (older && !peers_.at(*older).room) {
    peers_.expel(peers_.at(*older),
                 {code::replaced, "You entered this party from another connection."});
  }
  save(*party);
  tell(*party, {peer.id});
  const Contestant& player = party->entrants().at(id);
  if (player.room) rooms_.return_to_seat(peer, *player.room, player.mark);
  return std::nullopt;
}

/// Makes the token that of the player whom the code is for. The name stays its own key's: anyone
/// can host a party, so a host cannot give more than the place.
Refused Parties::take_over(Peer& peer, Party& party, const std::string& token,
                           const std::string& code) {
  const std::optional<Grant> grant = codes_.find(code, party.name());
  const auto id = grant ? party.entrants().find_by_token(grant->subject) : std::nullopt;
  if (!id || !party.entrants().at(*id).is_in()) return codes_.refuse_guess(peer.id);
  if (party.entrants().find_by_token(token)) {
    return Refusal(code::bad_token, "That token is in use; a code goes with a new one.");
  }
  const Contestant before = party.entrants().at(*id);
  codes_.use_up(grant->code);
  listen(peer.id, party);
  party.hand_over(*id, token, peer.id);
  if (before.room) rooms_.hand_over_seat(*before.room, before.mark, peer.key);
  if (before.connection && before.connection != peer.id) {
    turn_away(party, *before.connection, *party.entrants().find_by_token(before.token));
  }
  return std::nullopt;
}

Refused Parties::handle(Peer& peer, const protocol::Follow& follow) {
  Party* party = find(follow.party);
  if (!party) return no_party_called(follow.party);
  if (Refused refused = follow.key ? check_key(*party, *follow.key) : std::nullopt) return refused;
  listen(peer.id, *party);
  party->follow(peer.id);
  if (follow.key) party->note_host(peer.id);
  deadlines_.set(party->name(), effects_.now);
  tell(*party, {peer.id});
  return std::nullopt;
}

Refused Parties::handle(Peer& peer, const protocol::Steer& steer) {
  Party* party = find(steer.party);
  if (!party) return no_party_called(steer.party);
  if (Refused refused = check_key(*party, steer.key)) return refused;
  if (steer.action == protocol::Action::again) return open_next(peer, *party);
  if (!steer.concerns_a_player()) {
    if (Refused refused = steer_party(*party, steer)) return refused;
  } else if (const auto id = party->entrants().find_by_name(name_or_guest(steer.name)); !id) {
    return nobody_called(steer.name);
  } else if (steer.action == protocol::Action::hand_over) {
    const Contestant& player = party->entrants().at(*id);
    if (!player.is_in()) return nobody_called(steer.name);
    return codes_.issue_to(
        peer.id, {.subject = player.token, .party = party->name(), .address = peer.address});
  } else if (Refused refused = steer_player(*party, *id, steer)) {
    return refused;
  }
  save(*party);
  party->note_host(peer.id);
  tell(*party, {peer.id}, true);
  return std::nullopt;
}

/// Starts it, or ends it. The second `end` stops the games that the first let finish.
Refused Parties::steer_party(Party& party, const protocol::Steer& steer) {
  if (steer.action == protocol::Action::start) return party.start(steer.format, effects_.now);
  if (party.is(protocol::PartyStatus::ending)) {
    party.take_back_bye();
    for (const RoomId id : party.games()) rooms_.stop_game(id, std::nullopt);
  } else {
    party.end();
  }
  return std::nullopt;
}

Refused Parties::steer_player(Party& party, PlayerId id, const protocol::Steer& steer) {
  if (steer.action == protocol::Action::restore) return party.restore(id);
  if (steer.action == protocol::Action::rename) {
    return rename_player(party, id, name_or_guest(steer.to));
  }
  remove_player(party, id);
  return std::nullopt;
}

/// Asking twice gives the same party, so that the room is never split between two.
Refused Parties::open_next(Peer& host, Party& party) {
  const PartySetup& setup = party.setup();
  if (!party.is(protocol::PartyStatus::over)) {
    return Refusal(code::not_over, "This party is not over; end it first.");
  }
  if (const Party* next = find(setup.next.value_or("")); next && next->setup().key == setup.key) {
    effects_.send(host.id, protocol::PartyOpened{.party = next->name(), .key = setup.key});
    return std::nullopt;
  }
  return open(host,
              {.key = setup.key,
               .variant = setup.variant,
               .clock = setup.clock,
               .length = setup.length,
               .format = setup.format},
              &party);
}

Refused Parties::handle(Peer& peer, const protocol::ListFinishedParties& /*query*/) {
  std::vector<const Party*> finished;
  for (const auto& [name, party] : parties_) {
    if (party.is(protocol::PartyStatus::over)) finished.push_back(&party);
  }
  std::ranges::sort(finished, std::greater(), &Party::idle_since);
  finished.resize(std::min(finished.size(), protocol::finished_parties_per_list));
  protocol::FinishedParties list;
  for (const Party* party : finished) list.parties.push_back(party->summary(effects_.now));
  effects_.send(peer.id, std::move(list));
  return std::nullopt;
}

Party* Parties::find(std::string_view name) {
  const auto found = parties_.find(name_key(name));
  return found == parties_.end() ? nullptr : &found->second;
}

/// Checks the limits on open parties. If too many finished ones are kept, the oldest goes from the
/// address that has most, so that whoever floods the server pushes out only their own.
Refused Parties::make_way(const Peer& host, const Party* spared) {
  std::size_t open = 0;
  std::size_t own = 0;
  std::map<std::string_view, std::vector<Party*>> finished;
  for (auto& [name, party] : parties_) {
    if (party.is(protocol::PartyStatus::over)) {
      if (&party != spared) finished[party.setup().address].push_back(&party);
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

std::optional<PlayerId> Parties::player_of(ConnectionId id) const {
  return has(id) ? party_of_.at(id)->listeners().at(id).player : std::nullopt;
}

void Parties::listen(ConnectionId id, Party& party) {
  if (has(id) && party_of_.at(id) != &party) stop_listening(id);
  party_of_[id] = &party;
}

void Parties::rest(ConnectionId id) {
  if (has(id)) party_of_.at(id)->rest(id);
}

void Parties::step_out(ConnectionId id) {
  Party& party = *party_of_.at(id);
  party.rest(id);
  tell(party, {id});
  if (!player_of(id)) stop_listening(id);
}

void Parties::disconnect(ConnectionId id) {
  stop_listening(id);
  tokens_.erase(id);
}

void Parties::stop_listening(ConnectionId id) {
  if (const auto entry = party_of_.extract(id)) entry.mapped()->disconnect(id, effects_.now);
}

void Parties::remove_player(Party& party, PlayerId id) {
  const Contestant& player = party.entrants().at(id);
  const std::optional<ConnectionId> connection = player.connection;
  party.remove(id);
  if (player.room) rooms_.stop_game(*player.room, player.mark);
  if (connection) turn_away(party, *connection, id);
}

/// Tells a connection that its token is no longer taken.
void Parties::turn_away(Party& party, ConnectionId id, PlayerId as) {
  effects_.send_unasked(id, *party.check_still_in(as));
  if (!party.listeners().at(id).follows) stop_listening(id);
}

// Names.

Refused Parties::rename(ConnectionId id, const std::string& name) {
  const std::optional<PlayerId> player = player_of(id);
  if (!player || !party_of_.at(id)->is(protocol::PartyStatus::gathering)) return std::nullopt;
  return rename_player(*party_of_.at(id), *player, name);
}

void Parties::give_name(const Peer& peer, const std::string& name) {
  const std::optional<PlayerId> id = player_of(peer.id);
  if (!id) return;
  Party& party = *party_of_.at(peer.id);
  const bool is_numbered =
      key_of(peer.wanted) == key_of(name) && party.entrants().at(*id).name == peer.name;
  if (is_numbered || party.is(protocol::PartyStatus::gathering)) rename_player(party, *id, name);
}

Refused Parties::rename_player(Party& party, PlayerId id, const std::string& name) {
  if (Refused refused = party.rename(id, name)) return refused;
  if (const Contestant& player = party.entrants().at(id); player.room) {
    rooms_.rename_seat(*player.room, player.mark, name,
                       rooms_.index().at(*player.room).setup().keys[player.mark]);
  }
  save(party);
  return std::nullopt;
}

int Parties::forget(const std::string& key) {
  int count = 0;
  for (auto& [name, party] : parties_) {
    while (const std::optional<PlayerId> player = party.entrants().find_by_name(key)) {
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
  const auto is_silent = [this](ConnectionId id) { return peers_.is_silent(id); };
  for (const ByMark<PlayerId>& pair : party.advance(now, is_silent)) begin_game(party, pair);
  party.save(effects_.changes, now);
  std::vector<ConnectionId> behind = party.take_listeners_behind(now);
  std::erase_if(behind, [this](ConnectionId id) { return peers_.at(id).room != nullptr; });
  if (!behind.empty()) tell(party, behind);
  deadlines_.set(party.name(), party.deadline());
}

void Parties::begin_game(Party& party, const ByMark<PlayerId>& pair) {
  const Contestant& x = party.entrants().at(pair.x);
  const Contestant& o = party.entrants().at(pair.o);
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
  party.finish_game(room.id(), room.name(), room.match(), effects_.now);
  save(party);
}

void Parties::discard(Party& party) {
  const std::string& name = party.name();
  for (const auto& [id, listener] : party.listeners()) {
    party_of_.erase(id);
    effects_.send_unasked(id, no_party_called(name));
  }
  for (auto& [id, tokens] : tokens_) tokens.erase(name);
  effects_.changes.emplace_back(DeleteParty{name});
  deadlines_.set(name, std::nullopt);
  parties_.erase(parties_.find(name));
}

// News.

void Parties::tell(Party& party, const std::vector<ConnectionId>& audience, bool as_host) {
  // Each player's message has their own part, but all who only follow share one.
  std::map<std::tuple<std::optional<PlayerId>, bool, bool>, std::vector<ConnectionId>> alike;
  for (const ConnectionId id : audience) {
    const Party::Listener listener = party.note_told(id, effects_.now);
    alike[{listener.player, listener.follows, listener.is_host || as_host}].push_back(id);
  }
  const protocol::PartyState common = party.state(effects_.now);
  for (auto& [view, connections] : alike) {
    const auto [player, follows, is_host] = view;
    protocol::PartyState state = common;
    party.add_own_part(state, {.player = player, .is_host = is_host});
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
    if (!party.is(protocol::PartyStatus::over)) open.push_back(party.summary(effects_.now));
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
