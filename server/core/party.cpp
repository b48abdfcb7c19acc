#include "server/core/party.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "common/text/unicode.hpp"

namespace ttt::server {
namespace {

using namespace std::chrono_literals;
using protocol::PartyStatus;

/// Two who have just met wait this long for somebody else.
constexpr auto patience_for_another = 20s;

/// So long after a game, a player is expected back.
constexpr auto time_between_games = 10s;

/// Counting those who were removed.
constexpr std::size_t max_entrants = 2 * protocol::max_party_players;

Refusal party_is_over() { return {code::party_over, "This party's time is up."}; }

}  // namespace

std::vector<ByMark<PlayerId>> pair_up(std::vector<Candidate> ready, std::size_t others, Time now) {
  const bool are_alone = ready.size() + others == 2;
  const auto may_meet = [&](const Candidate& a, const Candidate& b) {
    return (a.last_opponent != b.id && b.last_opponent != a.id) || are_alone ||
           now >= std::max(a.ready_since, b.ready_since) + patience_for_another;
  };
  const auto turns_as_x = [](const Candidate& one) {
    return std::pair(one.extra_games_as_x, one.last_mark == Mark::X);
  };

  std::vector<ByMark<PlayerId>> pairs;
  std::ranges::sort(ready, {},
                    [](const Candidate& one) { return std::pair(one.ready_since, one.id); });
  while (ready.size() >= 2) {
    const Candidate first = ready.front();
    ready.erase(ready.begin());
    const auto second = std::ranges::min_element(ready, {}, [&](const Candidate& other) {
      return std::pair(!may_meet(first, other), std::abs(first.points - other.points));
    });
    if (!may_meet(first, *second)) continue;
    auto& pair = pairs.emplace_back(ByMark<PlayerId>{.x = first.id, .o = second->id});
    if (turns_as_x(*second) < turns_as_x(first)) std::swap(pair.x, pair.o);
    ready.erase(second);
  }
  return pairs;
}

Party::Party(const SavedParty& saved, Time now)
    : setup_(saved.setup),
      saved_at_(saved.age ? std::optional(now) : std::nullopt),
      ends_at_(now + setup_.left),
      idle_since_(now - saved.age.value_or(0s)),
      next_news_(now) {
  for (const Entrant& entrant : saved.entrants) {
    players_.push_back({entrant, name_key(entrant.name)});
  }
}

// Coming and going.

Refused Party::check_entry(std::string_view token, std::string_view name) const {
  if (const auto known = find_by_token(token)) {
    if (!players_[*known].removed) return std::nullopt;
    return Refusal(code::bad_token, "You have been removed from this party.");
  }
  if (is(PartyStatus::ending) || is(PartyStatus::over)) return party_is_over();
  if (const auto namesake = find_by_name(name)) {
    return Refusal(code::name_taken,
                   players_[*namesake].removed
                       ? "The host has removed that name from this party; choose another."
                       : fmt::format("Somebody in this party is called {} already; choose another "
                                     "name.",
                                     players_[*namesake].name));
  }
  if (headcount() < protocol::max_party_players && players_.size() < max_entrants) {
    return std::nullopt;
  }
  return Refusal(code::party_full, fmt::format("This party is full; it takes {} players at most.",
                                               protocol::max_party_players));
}

std::optional<ConnectionId> Party::enter(ConnectionId id, const std::string& token,
                                         const std::string& name, Time now) {
  const PlayerId place = find_by_token(token).value_or(players_.size());
  if (place == players_.size()) {
    players_.push_back({{.party = setup_.name, .token = token, .name = name}, name_key(name)});
    note_change(players_.back());
  }
  if (listeners_[id].player != place) release(id);
  listeners_[id].player = place;

  Player& player = players_[place];
  const bool has_games_to_come = is(PartyStatus::gathering) || is(PartyStatus::running);
  if (has_games_to_come && !player.room && !player.ready_since) {
    player.ready_since = now;
    ++changes_;
  }
  const std::optional<ConnectionId> older = std::exchange(player.connection, id);
  if (!older || older == id) return std::nullopt;
  listeners_.at(*older).player.reset();
  return older;
}

void Party::rest(ConnectionId id) {
  const std::optional<PlayerId> place = listeners_.at(id).player;
  if (place && std::exchange(players_[*place].ready_since, std::nullopt)) ++changes_;
}

void Party::disconnect(ConnectionId id, Time now) {
  release(id);
  listeners_.erase(id);
  if (is(PartyStatus::gathering)) idle_since_ = now;
}

/// Parts a connection from its player, who then rests.
void Party::release(ConnectionId id) {
  rest(id);
  const std::optional<PlayerId> place = std::exchange(listeners_.at(id).player, std::nullopt);
  if (place) players_[*place].connection.reset();
}

// What the host can do.

Refused Party::start(Time now) {
  if (is(PartyStatus::running)) return std::nullopt;
  if (!is(PartyStatus::gathering)) return party_is_over();
  ends_at_ = now + setup_.left;
  set_status(PartyStatus::running);
  return std::nullopt;
}

void Party::end() {
  if (is(PartyStatus::over)) return;
  for (Player& player : players_) player.ready_since.reset();
  setup_.left = 0ms;
  set_status(games().empty() ? PartyStatus::over : PartyStatus::ending);
}

void Party::remove(PlayerId id) {
  Player& player = players_.at(id);
  if (player.connection) release(*player.connection);
  player.removed = true;
  note_change(player);
}

void Party::erase_name(PlayerId id) {
  Player& player = players_.at(id);
  player.name = player.key = "";
  note_change(player);
}

// Games.

std::vector<ByMark<PlayerId>> Party::advance(Time now) {
  if (is(PartyStatus::running) && now >= ends_at_) end();
  if (!is(PartyStatus::running)) return {};
  std::vector<Candidate> ready;
  std::size_t others = 0;
  for (PlayerId id = 0; id < players_.size(); ++id) {
    const Player& player = players_[id];
    const bool has_just_finished =
        player.finished_at && now < *player.finished_at + time_between_games && !player.removed;
    if (player.ready_since) {
      ready.push_back({id, *player.ready_since, player.points(), player.extra_games_as_x,
                       player.mark, find_by_token(player.opponent)});
    } else if (player.room || has_just_finished) {
      ++others;
    }
  }
  return pair_up(std::move(ready), others, now);
}

void Party::begin_game(RoomId room, const ByMark<PlayerId>& pair) {
  for (const Mark mark : both_marks) {
    Player& player = players_.at(pair[mark]);
    player.ready_since.reset();
    player.room = room;
    player.mark = mark;
    player.opponent = players_.at(pair[opponent(mark)]).token;
    player.extra_games_as_x += mark == Mark::X ? 1 : -1;
    note_change(player);
  }
}

void Party::finish_game(RoomId room, const std::optional<Result>& result, Time now) {
  for (Player& player : players_) {
    if (player.room != room) continue;
    if (result && result->winner) ++(result->winner == player.mark ? player.wins : player.losses);
    if (result && !result->winner) ++player.draws;
    player.room.reset();
    player.finished_at = now;
    note_change(player);
  }
  if (is(PartyStatus::ending) && games().empty()) set_status(PartyStatus::over);
}

// Storing and telling.

void Party::set_status(PartyStatus status) {
  setup_.status = status;
  saved_at_.reset();
  ++changes_;
}

void Party::note_change(const Player& player) {
  unsaved_.push_back(player);
  ++changes_;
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
  for (Entrant& entrant : std::exchange(unsaved_, {})) changes.emplace_back(std::move(entrant));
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

std::optional<PlayerId> Party::find_by_token(std::string_view token) const {
  const auto found = std::ranges::find(players_, token, &Player::token);
  return found == players_.end() ? std::nullopt : std::optional(found - players_.begin());
}

std::optional<PlayerId> Party::find_by_name(std::string_view name) const {
  const auto found = std::ranges::find(players_, name_key(name), &Player::key);
  return found == players_.end() ? std::nullopt : std::optional(found - players_.begin());
}

std::vector<RoomId> Party::games() const {
  std::vector<RoomId> rooms;
  for (const Player* player : ranking()) {
    if (player->room && std::ranges::count(rooms, player->room) == 0) {
      rooms.push_back(*player->room);
    }
  }
  return rooms;
}

protocol::PartyState Party::state(Time now) const {
  using protocol::Doing;
  protocol::PartyState state{setup_.name, setup_.variant, setup_.clock, setup_.status,
                             time_left(now).count()};
  std::optional<std::int64_t> place;
  for (const Player* player : ranking()) {
    if (player->removed) continue;
    const auto* above = state.players.empty() ? nullptr : &state.players.back();
    if (!above || above->points != player->points() || above->games != player->games()) {
      place = player->games() > 0 ? std::optional(std::ssize(state.players) + 1) : std::nullopt;
    }
    const Doing between_games = player->ready_since ? Doing::ready : Doing::resting;
    state.players.push_back({player->name, player->points(), player->games(), player->wins,
                             player->draws, player->losses,
                             player->room ? Doing::playing : between_games, place});
  }
  return state;
}

protocol::PartySummary Party::summary() const {
  return {setup_.name, setup_.variant, setup_.clock, setup_.status,
          static_cast<std::int64_t>(headcount())};
}

std::vector<const Party::Player*> Party::ranking() const {
  std::vector<const Player*> ranked;
  ranked.reserve(players_.size());
  for (const Player& player : players_) ranked.push_back(&player);
  std::ranges::sort(ranked, {}, [](const Player* player) {
    return std::tuple(player->games() == 0, -player->points(), player->games(),
                      std::string_view(player->key));
  });
  return ranked;
}

std::size_t Party::headcount() const {
  return static_cast<std::size_t>(std::ranges::count(players_, false, &Player::removed));
}

std::chrono::milliseconds Party::time_left(Time now) const {
  if (!is(PartyStatus::running)) return setup_.left;
  return std::max(0ms, std::chrono::ceil<std::chrono::milliseconds>(ends_at_ - now));
}

}  // namespace ttt::server
