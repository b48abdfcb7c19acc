#include "server/core/entrants.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "common/text/unicode.hpp"

namespace ttt::server {
namespace {

/// Counting those who are no longer in.
constexpr std::size_t max_entrants = 2 * protocol::max_party_players;

}  // namespace

Entrants::Entrants(const SavedParty& saved) : party_(saved.setup.name) {
  for (const Entrant& entrant : saved.entrants) {
    players_.emplace(entrant.id, Contestant{entrant, name_key(entrant.name)});
  }
  for (const Meeting& meeting : saved.meetings) {
    players_.at(meeting.player).meetings.emplace(meeting.opponent, meeting);
  }
}

std::optional<PlayerId> Entrants::find_by_token(std::string_view token) const {
  for (const auto& [id, player] : players_) {
    if (player.token == token) return id;
  }
  return std::nullopt;
}

std::optional<PlayerId> Entrants::find_by_name(std::string_view name) const {
  const std::string key = name_key(name);
  for (const auto& [id, player] : players_) {
    if (player.key == key) return id;
  }
  return std::nullopt;
}

std::size_t Entrants::headcount() const {
  return static_cast<std::size_t>(
      std::ranges::count_if(players_, [](const auto& entry) { return entry.second.is_in(); }));
}

Contestant& Entrants::change(PlayerId id) {
  if (std::ranges::count(unsaved_, id) == 0) unsaved_.push_back(id);
  return players_.at(id);
}

// Coming and going.

Refused Entrants::check_name(std::string_view name, std::optional<PlayerId> own) const {
  const std::optional<PlayerId> namesake = find_by_name(name);
  if (!namesake || namesake == own) return std::nullopt;
  if (!at(*namesake).is_in()) {
    return Refusal(code::name_taken,
                   "The host has removed that name from this party; choose another.");
  }
  return Refusal(code::name_taken,
                 fmt::format("Somebody in this party is called {} already; choose another name.",
                             at(*namesake).name));
}

void Entrants::rename(PlayerId id, const std::string& name) {
  Contestant& player = change(id);
  player.name = name;
  player.key = name_key(name);
}

Refused Entrants::make_room() {
  const bool is_full = headcount() >= protocol::max_party_players;
  if (!is_full && players_.size() < max_entrants) return std::nullopt;
  std::optional<PlayerId> absent = find_one_to_drop(is_full);
  if (!absent) absent = find_one_to_drop(true);
  if (!absent) {
    return Refusal(code::party_full, fmt::format("This party is full; it takes {} players at most.",
                                                 protocol::max_party_players));
  }
  drop_if_never_played(*absent);
  return std::nullopt;
}

std::optional<PlayerId> Entrants::find_one_to_drop(bool is_in) const {
  for (const auto& [id, player] : players_) {
    if (player.is_in() == is_in && !player.connection && !player.has_played()) return id;
  }
  return std::nullopt;
}

void Entrants::drop_if_never_played(PlayerId id) {
  if (!change(id).has_played()) players_.erase(id);
}

PlayerId Entrants::add(const std::string& token, const std::string& name) {
  const PlayerId id = players_.empty() ? 0 : players_.rbegin()->first + 1;
  players_.emplace(id, Contestant{{.party = party_, .id = id, .token = token}});
  rename(id, name);
  return id;
}

void Entrants::replace_token(PlayerId id, const std::string& token) {
  const std::string old = std::exchange(change(id).token, token);
  const std::optional<PlayerId> spare = find_one_to_drop(false);
  if (players_.size() >= max_entrants && spare) drop_if_never_played(*spare);
  change(add(old, "")).entry = Entry::handed_over;
}

// Points.

void Entrants::note_meeting(PlayerId id, PlayerId opponent, std::int64_t points) {
  const Meeting first{.party = party_, .player = id, .opponent = opponent};
  Meeting& meeting = players_.at(id).meetings.try_emplace(opponent, first).first->second;
  ++meeting.games;
  meeting.points += points;
  unsaved_meetings_.push_back(meeting);
}

std::int64_t Entrants::times_met(PlayerId one, PlayerId other) const {
  const auto& meetings = at(one).meetings;
  const auto found = meetings.find(other);
  return found == meetings.end() ? 0 : found->second.games;
}

std::int64_t Entrants::points_against_equals(const Contestant& player) const {
  std::int64_t points = 0;
  for (const auto& [id, meeting] : player.meetings) {
    if (at(id).is_ranked() && at(id).points() == player.points()) points += meeting.points;
  }
  return points;
}

/// Equal points go to whoever needed fewer games in an arena, and in rounds by the games between
/// those players.
std::vector<Entrants::Ranked> Entrants::ranking(protocol::Format format) const {
  using Merit = std::tuple<bool, std::int64_t, std::int64_t>;
  std::vector<std::pair<Merit, const Contestant*>> sorted;
  for (const auto& [id, player] : players_) {
    if (!player.is_ranked()) continue;
    const std::int64_t tie_break =
        format == protocol::Format::arena ? -player.games() : points_against_equals(player);
    sorted.emplace_back(Merit(player.games() + player.byes > 0, player.points(), tie_break),
                        &player);
  }
  std::ranges::sort(sorted, [](const auto& one, const auto& other) {
    return std::tie(other.first, one.second->key) < std::tie(one.first, other.second->key);
  });

  std::vector<Ranked> ranked;
  for (const auto& [merit, player] : sorted) {
    std::optional<std::int64_t> place;
    if (!ranked.empty() && sorted[ranked.size() - 1].first == merit) {
      place = ranked.back().place;
    } else if (std::get<bool>(merit)) {
      place = std::ssize(ranked) + 1;
    }
    ranked.push_back({player, place});
  }
  std::erase_if(ranked, [](const Ranked& each) { return !each.player->is_in(); });
  return ranked;
}

void Entrants::save(std::vector<Change>& changes) {
  for (const PlayerId id : std::exchange(unsaved_, {})) {
    if (players_.contains(id)) {
      changes.emplace_back(static_cast<const Entrant&>(at(id)));
    } else {
      changes.emplace_back(DeleteEntrant{party_, id});
    }
  }
  for (Meeting& meeting : std::exchange(unsaved_meetings_, {})) {
    changes.emplace_back(std::move(meeting));
  }
}

}  // namespace ttt::server
