#include "server/core/party.hpp"

#include <algorithm>

#include "common/text/unicode.hpp"
#include "server/core/pairing.hpp"

namespace ttt::server {
namespace {

using namespace std::chrono_literals;
using protocol::Outcome;
using protocol::PartyStatus;

/// So long after a game, a player is expected back.
constexpr auto time_between_games = 10s;

/// More can share the first place, but a list of parties must stay short.
constexpr std::size_t winners_per_summary = 3;

Refusal party_is_over() { return {code::party_over, "This party's time is up."}; }

/// A game that its loser never moved in is no game, or points could be had from a second phone.
Outcome outcome_for(Mark mark, const Match& match, protocol::Format format) {
  const std::optional<Result>& result = match.result();
  if (!result) return Outcome::unplayed;
  if (!result->winner) return Outcome::draw;
  const bool has_won = result->winner == mark;
  const std::size_t moves_by_losers_first = result->winner == match.opener() ? 2 : 1;
  if (match.moves().size() >= moves_by_losers_first) return has_won ? Outcome::win : Outcome::loss;
  return has_won && format == protocol::Format::rounds ? Outcome::bye : Outcome::unplayed;
}

}  // namespace

Party::Party(const SavedParty& saved, Time now)
    : setup_(saved.setup),
      entrants_(saved),
      saved_at_(saved.age ? std::optional(now) : std::nullopt),
      ends_at_(now + setup_.left),
      idle_since_(now - saved.age.value_or(0s)),
      last_game_ended_(now),
      next_news_(now) {
  // After a restart, the first two to connect must not have the next round to themselves.
  for (auto& [id, player] : entrants_.all()) player.is_awaited = is(PartyStatus::running);
}

// Coming and going.

Refused Party::admit(const std::string& token, const std::string& name) {
  if (const auto known = entrants_.find_by_token(token)) return check_still_in(*known);
  if (is(PartyStatus::ending) || is(PartyStatus::over)) return party_is_over();
  if (Refused refused = entrants_.check_name(name)) return refused;
  if (Refused refused = entrants_.make_room()) return refused;
  change(entrants_.add(token, name));
  return std::nullopt;
}

Refused Party::check_still_in(PlayerId id) const {
  if (entrants_.at(id).is_in()) return std::nullopt;
  return Refusal(code::bad_token, entrants_.at(id).entry != Entry::handed_over
                                      ? "You have been removed from this party."
                                      : "The host has handed your place to another device.");
}

std::optional<ConnectionId> Party::enter(ConnectionId id, PlayerId player_id, Time now) {
  listeners_[id].player = player_id;
  Contestant& player = entrants_.all().at(player_id);
  const bool has_games_to_come = is(PartyStatus::gathering) || is(PartyStatus::running);
  if (has_games_to_come && !player.room && !player.ready_since) {
    player.ready_since = now;
    ++changes_;
  }
  const std::optional<ConnectionId> older = std::exchange(player.connection, id);
  if (!older) ++changes_;
  if (!older || older == id) return std::nullopt;
  listeners_.at(*older).player.reset();
  return older;
}

void Party::note_host(ConnectionId id) {
  if (listeners_.contains(id)) listeners_.at(id).is_host = true;
}

void Party::rest(ConnectionId id) {
  const std::optional<PlayerId> player = listeners_.at(id).player;
  if (player && std::exchange(entrants_.all().at(*player).ready_since, std::nullopt)) ++changes_;
}

void Party::disconnect(ConnectionId id, Time now) {
  release(id);
  listeners_.erase(id);
  if (is(PartyStatus::gathering)) idle_since_ = now;
}

/// Parts a connection from its player, who then rests.
void Party::release(ConnectionId id) {
  rest(id);
  const std::optional<PlayerId> player = std::exchange(listeners_.at(id).player, std::nullopt);
  if (!player) return;
  entrants_.all().at(*player).connection.reset();
  ++changes_;
}

// What the host can do.

Refused Party::start(std::optional<protocol::Format> format, Time now) {
  if (is(PartyStatus::running)) return std::nullopt;
  if (!is(PartyStatus::gathering)) return party_is_over();
  setup_.format = format.value_or(setup_.format);
  ends_at_ = now + setup_.left;
  set_status(PartyStatus::running);
  return std::nullopt;
}

void Party::end() {
  if (is(PartyStatus::over)) return;
  for (auto& [id, player] : entrants_.all()) player.ready_since.reset();
  setup_.left = 0ms;
  set_status(games().empty() ? PartyStatus::over : PartyStatus::ending);
}

void Party::take_back_bye() {
  for (const auto& [id, player] : entrants_.all()) {
    if (!player.sits_out) continue;
    change(id).sits_out = false;
    --change(id).byes;
  }
}

void Party::set_next(std::string name) {
  setup_.next = std::move(name);
  note_new_setup();
}

Refused Party::rename(PlayerId id, const std::string& name) {
  if (Refused refused = entrants_.check_name(name, id)) return refused;
  if (name == entrants_.at(id).name) return std::nullopt;
  entrants_.rename(id, name);
  ++changes_;
  return std::nullopt;
}

void Party::remove(PlayerId id) {
  Contestant& player = change(id);
  if (player.connection) release(*player.connection);
  if (player.is_in()) player.entry = is(PartyStatus::over) ? Entry::unlisted : Entry::removed;
}

Refused Party::restore(PlayerId id) {
  if (entrants_.at(id).is_in()) return std::nullopt;
  if (entrants_.headcount() >= protocol::max_party_players) {
    if (Refused refused = entrants_.make_room()) return refused;
  }
  change(id).entry = Entry::in;
  return std::nullopt;
}

void Party::hand_over(PlayerId id, const std::string& token, ConnectionId to) {
  if (const auto older = change(id).connection) release(*older);
  if (const std::optional<PlayerId> former = listeners_[to].player) {
    release(to);
    entrants_.drop_if_never_played(*former);
  }
  entrants_.replace_token(id, token);
}

void Party::erase_name(PlayerId id) {
  entrants_.rename(id, "");
  ++changes_;
}

// Games.

std::vector<ByMark<PlayerId>> Party::advance(Time now,
                                             const std::function<bool(ConnectionId)>& is_silent) {
  if (is(PartyStatus::running) && now >= ends_at_) end();
  check_on_players(now, is_silent);
  if (!is(PartyStatus::running) || (is_in_rounds() && !is_round_due(now))) return {};

  Pool pool{.times_met = [this](PlayerId a, PlayerId b) { return entrants_.times_met(a, b); }};
  for (const auto& [id, player] : entrants_.all()) {
    if (player.can_be_paired()) {
      pool.ready.push_back({id, *player.ready_since, player.points(), player.extra_games_as_x,
                            player.mark, player.opponent, player.rounds_sat_out});
    } else if (player.room || (player.expected_until && player.is_in())) {
      ++pool.others;
    }
  }
  const Pairing pairing = pair_up(setup_.format, std::move(pool), now);
  if (is_in_rounds() && !pairing.games.empty()) begin_round(pairing.sits_out);
  return pairing.games;
}

/// Notes what changes by time alone.
void Party::check_on_players(Time now, const std::function<bool(ConnectionId)>& is_silent) {
  for (auto& [id, player] : entrants_.all()) {
    const bool is_now_silent = player.connection && is_silent(*player.connection);
    if (std::exchange(player.is_silent, is_now_silent) != is_now_silent) ++changes_;
    if (player.expected_until && now >= *player.expected_until) {
      player.expected_until.reset();
      ++changes_;
    }
  }
}

bool Party::is_round_due(Time now) const {
  const bool has_waited = now >= last_game_ended_ + protocol::time_between_rounds;
  return std::ranges::none_of(entrants_.all(), [&](const auto& entry) {
    const Contestant& player = entry.second;
    const bool is_missed = player.is_awaited && player.is_in() && !player.can_be_paired();
    return player.room || (is_missed && !has_waited);
  });
}

void Party::begin_round(std::optional<PlayerId> sits_out) {
  ++setup_.round;
  note_new_setup();
  for (auto& [id, player] : entrants_.all()) {
    player.is_awaited = false;
    if (player.sits_out) change(id).sits_out = false;
  }
  if (!sits_out) return;
  Contestant& odd = change(*sits_out);
  odd.sits_out = true;
  ++odd.rounds_sat_out;
  ++odd.byes;
}

void Party::begin_game(RoomId room, const ByMark<PlayerId>& pair) {
  for (const Mark mark : both_marks) {
    Contestant& player = change(pair[mark]);
    player.ready_since.reset();
    player.expected_until.reset();
    player.is_awaited = true;
    player.room = room;
    player.mark = mark;
    player.opponent = pair[opponent(mark)];
    player.ending.reset();
    player.extra_games_as_x += mark == Mark::X ? 1 : -1;
  }
}

void Party::finish_game(RoomId room, const std::string& room_name, const Match& match, Time now) {
  for (const auto& [id, each] : entrants_.all()) {
    if (each.room != room) continue;
    Contestant& player = change(id);
    const Outcome outcome = outcome_for(player.mark, match, setup_.format);
    const std::int64_t points_before = player.points();
    if (outcome == Outcome::win) ++player.wins;
    if (outcome == Outcome::draw) ++player.draws;
    if (outcome == Outcome::loss) ++player.losses;
    if (player.opponent) {
      entrants_.note_meeting(id, *player.opponent, player.points() - points_before);
    }
    if (outcome == Outcome::bye) ++player.byes;
    player.room.reset();
    player.ending = {.room = room_name, .outcome = outcome, .result = match.result()};
    player.expected_until = now + time_between_games;
  }
  last_game_ended_ = now;
  if (is(PartyStatus::ending) && games().empty()) set_status(PartyStatus::over);
}

// Storing and telling.

void Party::set_status(PartyStatus status) {
  setup_.status = status;
  note_new_setup();
}

void Party::note_new_setup() {
  saved_at_.reset();
  ++changes_;
}

Contestant& Party::change(PlayerId id) {
  ++changes_;
  return entrants_.change(id);
}

/// The setup is also stored as time passes: for the time left, and to show that the party is in
/// use.
void Party::save(std::vector<Change>& changes, Time now) {
  const bool is_awaited = is(PartyStatus::gathering) && !listeners_.empty();
  if (!saved_at_ || (is(PartyStatus::running) && now >= *saved_at_ + 1s) ||
      (is_awaited && now >= *saved_at_ + 1min)) {
    setup_.left = time_left(now);
    changes.emplace_back(setup_);
    saved_at_ = idle_since_ = now;
  }
  entrants_.save(changes);
}

std::vector<ConnectionId> Party::take_listeners_behind(Time now) {
  if (now < next_news_) return {};
  next_news_ = now + protocol::party_news_interval;
  std::vector<ConnectionId> behind;
  for (const auto& [id, listener] : listeners_) {
    const bool may_be_told = now >= listener.told_at + protocol::party_news_interval;
    if (may_be_told && listener.changes_told != changes_for(listener)) behind.push_back(id);
  }
  return behind;
}

Party::Listener Party::note_told(ConnectionId id, Time now) {
  const auto found = listeners_.find(id);
  if (found == listeners_.end()) return {};
  found->second.changes_told = changes_for(found->second);
  found->second.told_at = now;
  return found->second;
}

std::int64_t Party::changes_for(const Listener& listener) const {
  return changes_ + (listener.follows ? board_changes_ : 0);
}

Time Party::deadline() const {
  if (is(PartyStatus::running)) return std::min(next_news_, ends_at_);
  if (is(PartyStatus::ending) || !listeners_.empty()) return next_news_;
  return idle_since_ + (is(PartyStatus::over) ? protocol::time_to_keep_finished
                                              : protocol::time_to_keep_gathering);
}

bool Party::has_expired(Time now) const {
  if (is(PartyStatus::over)) return now >= idle_since_ + protocol::time_to_keep_finished;
  return is(PartyStatus::gathering) && listeners_.empty() && now >= deadline();
}

// How it stands.

std::vector<RoomId> Party::games() const {
  std::vector<RoomId> rooms;
  for (const auto& [player, place] : entrants_.ranking(setup_.format)) {
    if (player->room && std::ranges::count(rooms, player->room) == 0) {
      rooms.push_back(*player->room);
    }
  }
  return rooms;
}

protocol::PartyState Party::state(Time now) const {
  using protocol::Doing;
  protocol::PartyState state{.party = setup_.name,
                             .variant = setup_.variant,
                             .clock = setup_.clock,
                             .status = setup_.status,
                             .left_ms = time_left(now).count(),
                             .format = setup_.format,
                             .round = is_in_rounds() ? std::optional(setup_.round) : std::nullopt,
                             .next = setup_.next};
  const bool is_running = is(PartyStatus::running);
  for (const auto& [player, place] : entrants_.ranking(setup_.format)) {
    const Doing between_games = player->ready_since ? Doing::ready : Doing::resting;
    state.players.push_back(
        {.name = player->name,
         .points = player->points(),
         .games = player->games(),
         .wins = player->wins,
         .draws = player->draws,
         .losses = player->losses,
         .doing = player->room ? Doing::playing : between_games,
         .place = place,
         .byes = player->byes,
         .away = !player->connection || player->is_silent,
         .expected = is_running && player->expected_until && !player->ready_since,
         .sits_out = player->sits_out && !is(PartyStatus::over)});
  }
  return state;
}

void Party::add_own_part(protocol::PartyState& state, const Listener& listener) const {
  if (listener.is_host) {
    std::vector<std::string>& removed = state.removed.emplace();
    for (const auto& [id, player] : entrants_.all()) {
      if (!player.is_in() && !player.name.empty()) removed.push_back(player.name);
    }
  }
  if (!listener.player) return;
  const Contestant& player = entrants_.at(*listener.player);
  state.you = player.name;
  if (!player.ending || !player.opponent) return;
  state.last_game = {.room = player.ending->room,
                     .opponent = name_or_guest(entrants_.at(*player.opponent).name),
                     .mark = player.mark,
                     .outcome = player.ending->outcome,
                     .result = player.ending->result};
}

protocol::PartySummary Party::summary(Time now) const {
  protocol::PartySummary summary{.party = setup_.name,
                                 .variant = setup_.variant,
                                 .clock = setup_.clock,
                                 .status = setup_.status,
                                 .players = static_cast<std::int64_t>(entrants_.headcount()),
                                 .away = listeners_.empty()};
  if (!is(PartyStatus::over)) return summary;
  summary.age = std::chrono::floor<std::chrono::seconds>(now - idle_since_).count();
  for (const auto& [player, place] : entrants_.ranking(setup_.format)) {
    if (place != 1 || summary.winners.size() == winners_per_summary) break;
    summary.winners.push_back(player->name);
  }
  return summary;
}

std::chrono::milliseconds Party::time_left(Time now) const {
  if (!is(PartyStatus::running)) return setup_.left;
  return std::max(0ms, std::chrono::ceil<std::chrono::milliseconds>(ends_at_ - now));
}

}  // namespace ttt::server
