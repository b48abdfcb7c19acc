#include "server/core/pairing.hpp"

#include <algorithm>
#include <cstdlib>
#include <ranges>
#include <tuple>
#include <utility>

namespace ttt::server {
namespace {

using namespace std::chrono_literals;

/// In an arena, two who have just met wait this long for somebody else.
constexpr auto patience_for_another = 120s;

/// Who meets whom, before sides are chosen.
struct Round {
  std::vector<std::pair<Candidate, Candidate>> pairs;
  std::optional<Candidate> odd;
};

std::int64_t gap(const Candidate& one, const Candidate& other) {
  return std::abs(one.points - other.points);
}

/// Whoever has waited longest chooses first.
Round pair_arena(Pool& pool, Time now) {
  std::vector<Candidate>& ready = pool.ready;
  const bool are_alone = ready.size() + pool.others == 2;
  const auto may_meet = [&](const Candidate& a, const Candidate& b) {
    return (a.last_opponent != b.id && b.last_opponent != a.id) || are_alone ||
           now >= std::max(a.ready_since, b.ready_since) + patience_for_another;
  };

  Round round;
  std::ranges::sort(ready, {},
                    [](const Candidate& one) { return std::pair(one.ready_since, one.id); });
  while (ready.size() >= 2) {
    const Candidate first = ready.front();
    ready.erase(ready.begin());
    const auto second = std::ranges::min_element(ready, {}, [&](const Candidate& other) {
      return std::tuple(!may_meet(first, other), pool.times_met(first.id, other.id),
                        gap(first, other));
    });
    if (!may_meet(first, *second)) continue;
    round.pairs.emplace_back(first, *second);
    ready.erase(second);
  }
  return round;
}

/// One round of the circle method: all stand in a ring and meet whoever is opposite, and whoever
/// has nobody opposite meets the one in the middle, if there is one. The ring then turns by one.
Round turn_of_circle(const std::vector<Candidate>& players, std::size_t turn) {
  const bool has_middle = players.size() % 2 == 0;
  const std::size_t ring = players.size() - (has_middle ? 1 : 0);
  Round round;
  for (std::size_t step = 1; step <= ring / 2; ++step) {
    round.pairs.emplace_back(players[(turn + step) % ring], players[(turn + ring - step) % ring]);
  }
  if (has_middle) {
    round.pairs.emplace_back(players[turn], players.back());
  } else {
    round.odd = players[turn];
  }
  return round;
}

/// Of the circle's turns that are within the limit, the one that has been played least. Choosing
/// each round's pairs freely could leave a last round that cannot be played, as when six players
/// are left in two triangles.
std::optional<Round> pair_round_robin(Pool pool, std::int64_t most_meetings) {
  std::ranges::sort(pool.ready, {}, &Candidate::id);
  const std::int64_t fewest_out =
      std::ranges::min(pool.ready, {}, &Candidate::rounds_sat_out).rounds_sat_out;
  std::optional<Round> best;
  std::int64_t best_meetings = 0;
  for (std::size_t turn = 0; turn < pool.ready.size() - 1 + pool.ready.size() % 2; ++turn) {
    const Round round = turn_of_circle(pool.ready, turn);
    bool is_allowed = !round.odd || round.odd->rounds_sat_out == fewest_out;
    std::int64_t meetings = 0;
    for (const auto& [one, other] : round.pairs) {
      is_allowed = is_allowed && pool.times_met(one.id, other.id) <= most_meetings;
      meetings += pool.times_met(one.id, other.id);
    }
    if (!is_allowed || (best && meetings >= best_meetings)) continue;
    best = round;
    best_meetings = meetings;
  }
  return best;
}

/// From the top down, each meets the nearest in points of those whom they have met least. Where
/// that leaves somebody with nobody within the limit, it goes back and tries the next nearest.
class SwissSearch {
 public:
  SwissSearch(const Pool& pool, std::int64_t most_meetings) : players_(pool.ready) {
    std::ranges::sort(players_, {},
                      [](const Candidate& one) { return std::pair(-one.points, one.id); });
    is_taken_.resize(players_.size());
    for (const Candidate& one : players_) {
      std::vector<std::tuple<std::int64_t, std::int64_t, std::size_t>> ranked;
      for (std::size_t at = 0; at < players_.size(); ++at) {
        const std::int64_t met = pool.times_met(one.id, players_[at].id);
        if (players_[at].id == one.id || met > most_meetings) continue;
        ranked.emplace_back(met, gap(one, players_[at]), at);
      }
      std::ranges::sort(ranked);
      std::vector<std::size_t>& choices = choices_.emplace_back();
      for (const auto& [met, points_apart, at] : ranked) choices.push_back(at);
    }
  }

  /// The odd one out is the lowest of those who have sat out least.
  std::optional<Round> run() {
    if (players_.size() % 2 == 0) return pair_the_rest() ? std::optional(round_) : std::nullopt;
    const auto fewest = std::ranges::min(players_, {}, &Candidate::rounds_sat_out).rounds_sat_out;
    for (std::size_t at = players_.size(); at-- > 0;) {
      if (players_[at].rounds_sat_out > fewest) continue;
      round_.odd = players_[at];
      is_taken_[at] = true;
      if (pair_the_rest()) return round_;
      is_taken_[at] = false;
    }
    return std::nullopt;
  }

 private:
  bool pair_the_rest() {
    const std::optional<std::size_t> one = next_to_pair();
    if (!one) return true;
    is_taken_[*one] = true;
    for (const std::size_t other : choices_[*one]) {
      if (is_taken_[other] || --tries_left_ < 0) continue;
      is_taken_[other] = true;
      round_.pairs.emplace_back(players_[*one], players_[other]);
      if (pair_the_rest()) return true;
      round_.pairs.pop_back();
      is_taken_[other] = false;
    }
    is_taken_[*one] = false;
    return false;
  }

  /// The highest, unless somebody has no choice left, so that a dead end shows at once.
  std::optional<std::size_t> next_to_pair() const {
    std::optional<std::size_t> highest;
    const auto is_free = [this](std::size_t at) { return !is_taken_[at]; };
    for (std::size_t at = 0; at < players_.size(); ++at) {
      if (is_taken_[at]) continue;
      auto free = choices_[at] | std::views::filter(is_free);
      if (free.empty() || std::next(free.begin()) == free.end()) return at;
      if (!highest) highest = at;
    }
    return highest;
  }

  std::vector<Candidate> players_;                 ///< The leader first.
  std::vector<std::vector<std::size_t>> choices_;  ///< Whom each may meet, the best first.
  std::vector<bool> is_taken_;
  Round round_;
  int tries_left_ = 2000;  ///< To prove that there is no such round can take far too long.
};

/// A round in which nobody meets for the second time, or failing that for the third, and so on.
Round pair_round(const Pool& pool) {
  const bool is_small = pool.ready.size() <= protocol::max_round_robin_players;
  for (std::int64_t most_meetings = 0;; ++most_meetings) {
    std::optional<Round> round = is_small ? pair_round_robin(pool, most_meetings) : std::nullopt;
    if (!round) round = SwissSearch(pool, most_meetings).run();
    if (round) return *round;
  }
}

/// X goes to whoever has had it less.
ByMark<PlayerId> choose_sides(const Candidate& one, const Candidate& other) {
  const auto turns_as_x = [](const Candidate& player) {
    return std::pair(player.extra_games_as_x, player.last_mark == Mark::X);
  };
  if (turns_as_x(other) < turns_as_x(one)) return {.x = other.id, .o = one.id};
  return {.x = one.id, .o = other.id};
}

}  // namespace

Pairing pair_up(protocol::Format format, Pool pool, Time now) {
  if (pool.ready.size() < 2) return {};
  const Round round = format == protocol::Format::arena ? pair_arena(pool, now) : pair_round(pool);
  Pairing pairing;
  for (const auto& [one, other] : round.pairs) pairing.games.push_back(choose_sides(one, other));
  if (round.odd) pairing.sits_out = round.odd->id;
  return pairing;
}

}  // namespace ttt::server
