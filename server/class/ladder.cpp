#include "server/class/ladder.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <ranges>
#include <set>
#include <tuple>
#include <utility>

namespace ttt::server {
namespace {

using protocol::work::id_of;

/// From each level's scores against the others in an arena, with `random` at 1000.
constexpr std::array classic_ratings{1000, 1280, 1340, 1500};
constexpr std::array ultimate_ratings{1000, 1400, 1950, 2700};

constexpr int first_games_with_a_level = 2;
constexpr int most_games_with_a_level = 20;
/// Two bots that use no chance would only play the same two games again.
constexpr int most_games_with_a_classmate = 4;
/// Each game that two have played counts as this much more distance between their ratings.
constexpr int distance_of_a_meeting = 40;

const auto& level_ratings(const Variant& variant) {
  return variant.is_classic() ? classic_ratings : ultimate_ratings;
}

double expected_points(int rating, int opponents_rating) {
  return 1 / (1 + std::pow(10.0, (opponents_rating - rating) / 400.0));
}

}  // namespace

Ladder::Ladder(const Variant& variant) : lowest_rating_(level_ratings(variant).front()) {
  for (const engine::Level level : engine::all_levels) {
    entries_[id_of(level)].rung = {
        .bot = id_of(level),
        .name = std::string(name_of(level)),
        .rating = level_ratings(variant).at(static_cast<std::size_t>(level))};
  }
}

void Ladder::enter(BotId bot, std::string name) {
  entries_[bot].rung = {
      .bot = bot, .name = std::move(name), .rating = lowest_rating_, .is_provisional = true};
}

std::optional<ByMark<BotId>> Ladder::pair() {
  std::vector<const Entry*> seekers;
  for (const auto& [bot, entry] : entries_) {
    if (bot > 0 && is_available(entry) && entry.rung.games() < games_wanted) {
      seekers.push_back(&entry);
    }
  }
  std::ranges::sort(seekers, {}, [](const Entry* entry) {
    return std::pair(entry->rung.games(), entry->rung.bot);
  });
  for (const Entry* seeker : seekers) {
    const auto other = opponent_for(*seeker);
    if (!other) continue;
    ByMark<BotId> bots{.x = std::max(seeker->rung.bot, *other),
                       .o = std::min(seeker->rung.bot, *other)};
    if (seeker->times_met(*other) % 2 == 1) std::swap(bots.x, bots.o);
    for (const Mark mark : both_marks) in_play_[bots[mark]] = entries_.at(bots[mark]).rung.rating;
    return bots;
  }
  return std::nullopt;
}

LadderResult Ladder::result_of(ByMark<BotId> bots, std::optional<Mark> winner) const {
  LadderResult result{.bots = bots, .winner = winner};
  for (const Mark mark : both_marks) result.ratings[mark] = in_play_.at(bots[mark]);
  return result;
}

void Ladder::add(std::span<const LadderResult> results) {
  std::set<Entry*> rated;
  for (const LadderResult& result : results) {
    for (const Mark mark : both_marks) {
      const BotId bot = result.bots[mark];
      if (bot > 0) in_play_.erase(bot);
      if (!entries_.contains(bot)) continue;
      Entry& entry = entries_.at(bot);
      Rung& rung = entry.rung;
      int& won_or_lost = result.winner == mark ? rung.wins : rung.losses;
      ++(result.winner ? won_or_lost : rung.draws);
      if (bot < 0) continue;
      ++entry.meetings[result.bots[opponent(mark)]];
      entry.opponents_ratings.push_back(result.ratings[opponent(mark)]);
      rated.insert(&entry);
    }
  }
  for (Entry* entry : rated) {
    entry->rung.rating = rating_for(*entry);
    entry->rung.is_provisional = unmet_level(*entry).has_value();
  }
}

std::vector<Rung> Ladder::standings() const {
  std::vector<Rung> rungs;
  for (const auto& [bot, entry] : entries_) {
    if (!entry.is_hidden) rungs.push_back(entry.rung);
  }
  std::ranges::sort(rungs, {}, [](const Rung& rung) { return std::pair(-rung.rating, rung.bot); });
  for (std::size_t at = 0; at < rungs.size(); ++at) {
    const bool is_tied = at > 0 && rungs[at - 1].rating == rungs[at].rating;
    rungs[at].place = is_tied ? rungs[at - 1].place : static_cast<int>(at) + 1;
  }
  return rungs;
}

/// The weakest first, so that a bot is seen to climb.
std::optional<BotId> Ladder::unmet_level(const Entry& entry) {
  for (const engine::Level level : engine::all_levels) {
    if (entry.times_met(id_of(level)) < first_games_with_a_level) return id_of(level);
  }
  return std::nullopt;
}

std::optional<BotId> Ladder::opponent_for(const Entry& entry) const {
  if (const auto level = unmet_level(entry)) return level;
  std::optional<std::pair<int, BotId>> nearest;
  for (const auto& [bot, other] : entries_) {
    const int met = entry.times_met(bot);
    if (&other == &entry || !is_available(other) || other.rung.is_provisional ||
        met >= (bot < 0 ? most_games_with_a_level : most_games_with_a_classmate)) {
      continue;
    }
    // A pair that has played with one side each evens that out first.
    const int gap = std::abs(other.rung.rating - entry.rung.rating) + met * distance_of_a_meeting;
    const std::pair candidate(met % 2 == 1 ? -1 : gap, bot);
    nearest = std::min(candidate, nearest.value_or(candidate));
  }
  return nearest ? std::optional(nearest->second) : std::nullopt;
}

/// A level can play any number of games at once.
bool Ladder::is_available(const Entry& entry) const {
  return !entry.is_hidden && (entry.rung.bot < 0 || !in_play_.contains(entry.rung.bot));
}

/// The rating at which the points that it took are those expected. Half of a drawn game with the
/// lowest level is added, or winning every game would have no rating.
int Ladder::rating_for(const Entry& entry) const {
  const double points = entry.rung.wins + entry.rung.draws / 2.0 + 0.25;
  const auto is_too_low = [&](int rating) {
    double expected = expected_points(rating, lowest_rating_) / 2;
    for (const int other : entry.opponents_ratings) expected += expected_points(rating, other);
    return expected < points;
  };
  int low = 0;
  for (int step = 2048; step > 0; step /= 2) {
    if (is_too_low(low + step)) low += step;
  }
  return low + 1;
}

}  // namespace ttt::server
