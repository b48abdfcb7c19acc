// The hub's parties: opening and entering one, giving its games rooms, and telling its news.

#include <algorithm>
#include <array>
#include <functional>

#include "common/text/unicode.hpp"
#include "server/core/hub.hpp"
#include "server/log.hpp"

namespace ttt::server {
namespace {

Refusal no_party_called(std::string_view name) {
  return {code::no_such_party,
          fmt::format("There is no party \"{}\"; check the name with its host.", name)};
}

/// Such as "otter42": easy to read from a wall, and to type.
std::string party_name(const std::string& random_digits) {
  constexpr std::array animals{"bat",  "bee",  "cat",  "crab",  "crow",  "deer",  "dove",  "duck",
                               "fox",  "frog", "goat", "hare",  "hawk",  "moth",  "otter", "panda",
                               "swan", "toad", "wasp", "tiger", "whale", "robin", "yak",   "zebra"};
  const std::size_t number = std::hash<std::string>()(random_digits);
  return fmt::format("{}{}{}", animals.at(number % animals.size()), 2 + (number >> 8) % 8,
                     2 + (number >> 16) % 6);
}

}  // namespace

Refused Hub::handle(Peer& peer, const protocol::OpenParty& open) {
  if (Refused refused = make_way_for_party(peer)) return refused;
  PartySetup setup{.key = new_token_(),
                   .variant = open.variant,
                   .clock = open.clock,
                   .address = peer.address,
                   .left = std::chrono::seconds(open.seconds)};
  do {
    setup.name = party_name(new_token_());
  } while (parties_.contains(setup.name));
  log_info("party {} opened from {}", setup.name, peer.address);
  save(parties_.try_emplace(setup.name, SavedParty{.setup = setup}, now_).first->second);
  effects_.charges.push_back(peer.id);
  send(peer, protocol::PartyOpened{.party = setup.name, .key = setup.key});
  return std::nullopt;
}

Refused Hub::handle(Peer& peer, const protocol::Enter& enter) {
  if (Refused refused = check_outside(peer)) return refused;
  Party* party = find_party(enter.party);
  if (!party) return no_party_called(enter.party);
  if (Refused refused = party->check_entry(enter.token, peer.name)) return refused;
  if (!party->find_by_token(enter.token)) effects_.charges.push_back(peer.id);

  attend(peer, party);
  const std::optional<ConnectionId> older = party->enter(peer.id, enter.token, peer.name, now_);
  if (older && !peers_.at(*older).room) {
    expel(peers_.at(*older), {code::replaced, "You entered this party from another connection."});
  }
  save(*party);
  tell_of(*party, {peer.id});
  const Party::Player& player = party->player(*party->find_by_token(enter.token));
  if (player.room) return_to_seat(peer, rooms_.at(*player.room), player.mark);
  return std::nullopt;
}

/// It is answered after the commit, as lists are, so it stores nothing.
Refused Hub::handle(Peer& peer, const protocol::Follow& follow) {
  Party* party = find_party(follow.party);
  if (!party) return no_party_called(follow.party);
  attend(peer, party);
  party->follow(peer.id);
  party_deadlines_.set(party->name(), now_);
  tell_of(*party, {peer.id});
  return std::nullopt;
}

Refused Hub::handle(Peer& peer, const protocol::Steer& steer) {
  Party* party = find_party(steer.party);
  if (!party) return no_party_called(steer.party);
  if (steer.key != party->setup().key) {
    return Refusal(code::bad_token, "That is not this party's key; only its host can do that.");
  }
  if (steer.action == protocol::Action::start) {
    if (Refused refused = party->start(now_)) return refused;
  } else if (steer.action == protocol::Action::remove) {
    const std::optional<PlayerId> player = party->find_by_name(name_or_guest(steer.name));
    if (!player) {
      return Refusal(code::bad_message,
                     fmt::format("Nobody in this party is called \"{}\".", steer.name));
    }
    remove_player(*party, *player, true);
  } else if (party->is(protocol::PartyStatus::ending)) {
    for (const RoomId id : party->games()) {
      rooms_.at(id).close();
      save_and_publish(rooms_.at(id));
    }
  } else {
    party->end();
  }
  save(*party);
  tell_of(*party, {peer.id});
  return std::nullopt;
}

/// A player rests, and goes on hearing of the party. One who only follows hears no more.
void Hub::step_out_of_party(Peer& peer) {
  Party& party = *peer.party;
  party.rest(peer.id);
  tell_of(party, {peer.id});
  if (!party.listeners().at(peer.id).player) attend(peer, nullptr);
}

/// A connection has to do with one party at a time, or with none.
void Hub::attend(Peer& peer, Party* party) {
  if (peer.party && peer.party != party) peer.party->disconnect(peer.id, now_);
  peer.party = party;
}

Party* Hub::find_party(std::string_view name) {
  const auto found = parties_.find(name_key(name));
  return found == parties_.end() ? nullptr : &found->second;
}

/// Checks the limits on open parties. If too many finished ones are kept, the oldest goes from the
/// address that has most, so that whoever floods the server pushes out only their own.
Refused Hub::make_way_for_party(const Peer& peer) {
  std::size_t open = 0;
  std::size_t own = 0;
  std::map<std::string_view, std::vector<Party*>> finished;
  for (auto& [name, party] : parties_) {
    if (party.is(protocol::PartyStatus::over)) {
      finished[party.setup().address].push_back(&party);
    } else {
      ++open;
      if (party.setup().address == peer.address) ++own;
    }
  }
  if (open >= protocol::max_open_parties) {
    return Refusal(code::party_full, "This server has all the parties it can hold; try later.");
  }
  if (own >= protocol::max_open_parties_per_address && !is_loopback(peer.address)) {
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

void Hub::remove_player(Party& party, PlayerId id, bool keeps_name) {
  const Party::Player player = party.player(id);
  if (player.room) {
    rooms_.at(*player.room).leave(player.mark);
    save_and_publish(rooms_.at(*player.room));
  }
  party.remove(id, keeps_name);
  if (!player.connection) return;
  Peer& peer = peers_.at(*player.connection);
  Refusal news = *party.check_entry(player.token, player.name);
  news.unasked = true;
  send(peer, news);
  if (!party.listeners().at(peer.id).follows) attend(peer, nullptr);
}

/// Follows every change to a party. It is advanced before the switchboard's turn ends.
void Hub::save(Party& party) {
  party.save(effects_.changes, now_);
  party_deadlines_.set(party.name(), now_);
}

void Hub::advance(Party& party) {
  if (party.has_expired(now_)) {
    discard(party);
    return;
  }
  for (const ByMark<PlayerId>& pair : party.advance(now_)) begin_game(party, pair);
  party.save(effects_.changes, now_);
  std::vector<ConnectionId> behind = party.take_listeners_behind(now_);
  std::erase_if(behind, [this](ConnectionId id) { return peers_.at(id).room != nullptr; });
  if (!behind.empty()) tell_of(party, behind);
  party_deadlines_.set(party.name(), party.deadline());
}

void Hub::begin_game(Party& party, const ByMark<PlayerId>& pair) {
  const Party::Player& x = party.player(pair.x);
  const Party::Player& o = party.player(pair.o);
  Room& room = rooms_.add(
      Room(MatchSetup{.id = rooms_.next_id(),
                      .room = unused_room_name(party.name() + '-'),
                      .settings = {.variant = party.setup().variant, .clock = party.setup().clock},
                      .names = {.x = x.name, .o = o.name},
                      .tokens = {.x = new_token_(), .o = new_token_()},
                      .address = party.setup().address,
                      .party = party.name()}));
  log_info("{} began: {:?} against {:?}", room.log_name(), x.name, o.name);
  party.begin_game(room.id(), pair);
  room.connection(Mark::O) = o.connection;
  admit(peers_.at(*o.connection), room, Mark::O);
  seat(peers_.at(*x.connection), room, Mark::X);
}

/// Points go to the store together with the game that earned them.
void Hub::report_to_party(const Room& room) {
  Party& party = parties_.at(*room.setup().party);
  party.note_board_change();
  if (room.status() != Status::closed) return;
  party.finish_game(room.id(), room.match().result(), now_);
  save(party);
}

void Hub::tell_of(Party& party, const std::vector<ConnectionId>& audience) {
  // Each player's message has their own name, but all who only follow share one.
  std::map<std::pair<std::optional<PlayerId>, bool>, std::vector<ConnectionId>> alike;
  for (const ConnectionId id : audience) {
    const Party::Listener listener = party.note_told(id, now_);
    alike[{listener.player, listener.follows}].push_back(id);
  }
  const protocol::PartyState common = party.state(now_);
  for (auto& [view, connections] : alike) {
    const auto [player, follows] = view;
    protocol::PartyState state = common;
    if (player) state.you = party.player(*player).name;
    if (follows) state.boards = boards_of(party);
    effects_.sends.emplace_back(std::move(connections), std::move(state));
  }
}

std::vector<protocol::State> Hub::boards_of(const Party& party) {
  std::vector<protocol::State> boards;
  for (const RoomId id : party.games()) {
    if (boards.size() < protocol::boards_per_party) boards.push_back(rooms_.at(id).state(now_));
  }
  return boards;
}

void Hub::discard(Party& party) {
  const std::string& name = party.name();
  for (const auto& [id, listener] : party.listeners()) {
    peers_.at(id).party = nullptr;
    Refusal news = no_party_called(name);
    news.unasked = true;
    send(peers_.at(id), news);
  }
  effects_.changes.emplace_back(ForgetParty{name});
  party_deadlines_.set(name, std::nullopt);
  parties_.erase(parties_.find(name));
}

Effects& Hub::forget(const Forgotten& forgotten, Time now) {
  begin_event(now);
  for (const auto& [id, mark] : forgotten.seats) {
    Room* room = rooms_.find(id);
    if (room && room->forget_name(mark) && room->status() != Status::closed) publish(*room);
  }
  for (const auto& [name, token] : forgotten.entrants) {
    Party* party = find_party(name);
    const auto player = party ? party->find_by_token(token) : std::nullopt;
    if (!player || party->player(*player).name.empty()) continue;
    remove_player(*party, *player, false);
    save(*party);
  }
  return effects_;
}

}  // namespace ttt::server
