#include "common/engine/review.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include "common/engine/search.hpp"

namespace ttt::engine {
namespace {

using Positions = std::vector<Position>;

constexpr std::size_t most_mistakes_of_a_side = 3;
constexpr std::size_t most_mistakes_surveyed = 4;

// How many moves of a reply are shown. A forced win is worth following to its end.
constexpr std::size_t reply_length = 3;
constexpr std::size_t winning_reply_length = 9;

Cell move_played(const Positions& positions, std::size_t move) {
  return *positions[move + 1].last();
}

/// A position is at least as good as the move that was played in it, which the search may have
/// underrated.
void use_hindsight(Assessment& before, Mark mover, Cell played, const Assessment& after) {
  if (before.proved || after.chances[mover] <= before.chances[mover]) return;
  before = {.chances = after.chances, .proved = after.forced_winner() == mover, .best = played};
}

/// The moves, other than the engine's, at which the mover's chances fall steeply.
std::vector<Mistake> mistakes_in(const Positions& positions,
                                 const std::vector<Assessment>& assessments) {
  std::vector<Mistake> mistakes;
  for (std::size_t move = 0; move + 1 < positions.size(); ++move) {
    Mistake mistake{.move = move,
                    .mover = *positions[move].turn(),
                    .played = move_played(positions, move),
                    .better = *assessments[move].best,
                    .before = assessments[move],
                    .after = assessments[move + 1]};
    if (mistake.played == mistake.better || mistake.cost() < least_mistake) continue;
    mistake.cells = positions[move].game().cells();
    mistakes.push_back(std::move(mistake));
  }
  return mistakes;
}

// The review.

/// The chances before a move, given those after it. If a good move turns out badly, the position
/// was worse than it looked, so the fall is passed back towards the mistake that caused it.
Assessment chances_before(Judge& judge, const Position& faced, Cell played,
                          const Assessment& after) {
  const Mark mover = *faced.turn();
  const bool is_good = judge.is_good(faced, played);
  Assessment before = is_good ? judge.look(faced) : judge.advise(faced);
  const int at_most = after.chances[mover] + least_mistake - 1;
  if (is_good && before.chances[mover] > at_most) {
    return Assessment::estimate(mover, at_most, played);
  }
  use_hindsight(before, mover, played, after);
  return before;
}

/// Marks each side's worst mistake. Of equals it is the latest, which the game never undid.
void mark_worst(std::vector<Mistake>& mistakes) {
  ByMark<Mistake*> worst{};
  for (Mistake& mistake : mistakes) {
    Mistake*& so_far = worst[mistake.mover];
    if (!so_far || mistake.cost() >= so_far->cost()) so_far = &mistake;
  }
  for (const Mark mark : both_marks) {
    if (worst[mark]) worst[mark]->is_worst = true;
  }
}

std::vector<Mistake> worth_listing(const std::vector<Mistake>& all) {
  std::vector<Mistake> listed;
  for (const Mistake& mistake : all) {
    const auto costlier = std::ranges::count_if(all, [&](const Mistake& other) {
      return other.mover == mistake.mover &&
             std::pair(other.cost(), other.move) > std::pair(mistake.cost(), mistake.move);
    });
    const bool lost_the_game = &mistake == &all.back() && mistake.after.is_lost_for(mistake.mover);
    if (std::cmp_less(costlier, most_mistakes_of_a_side) || lost_the_game) {
      listed.push_back(mistake);
    }
  }
  return listed;
}

std::optional<Cell> win_passed_over(const Position& faced, Cell played) {
  const auto wins = [&](Cell move) {
    const auto result = faced.after(move).game().result();
    return result && result->winner == faced.turn();
  };
  const std::vector<Cell> legal = faced.legal();
  const auto winning = std::ranges::find_if(legal, wins);
  return winning == legal.end() || wins(played) ? std::nullopt : std::optional(*winning);
}

/// Of a side's sound moves, the one that stood furthest above the rest at a glance, if the judge
/// finds no other good move there.
std::optional<std::size_t> only_move_of(Mark mark, Judge& judge, const Positions& positions,
                                        const std::vector<std::size_t>& sound_moves) {
  Judge glance(quick);
  std::map<int, std::size_t> by_margin;
  for (const std::size_t move : sound_moves) {
    const Position& faced = positions[move];
    if (faced.turn() != mark || !positions[move + 1].turn()) continue;
    std::vector<Cell> others = faced.legal();
    std::erase(others, move_played(positions, move));
    if (others.empty() || others.size() >= all_squares.size()) continue;

    const auto worth = [&](Cell other) { return glance.look(faced.after(other)).chances[mark]; };
    const int next_best = worth(std::ranges::max(others, {}, worth));
    by_margin.emplace(worth(move_played(positions, move)) - next_best, move);
  }
  if (by_margin.empty()) return std::nullopt;
  const std::size_t move = by_margin.rbegin()->second;
  return judge.good_moves(positions[move]).size() == 1 ? std::optional(move) : std::nullopt;
}

std::vector<Highlight> highlights_in(Judge& judge, const Positions& positions,
                                     const Review& found) {
  std::map<std::size_t, Highlight::Kind> kinds;
  for (const Mistake& mistake : found.mistakes) {
    if (mistake.is_worst && std::ranges::binary_search(found.sound_moves, mistake.move + 1)) {
      kinds[mistake.move + 1] = Highlight::Kind::punished;
    }
  }
  for (const Mark mark : both_marks) {
    if (const auto move = only_move_of(mark, judge, positions, found.sound_moves)) {
      kinds[*move] = Highlight::Kind::only_move;
    }
  }
  std::vector<Highlight> highlights;
  highlights.reserve(kinds.size());
  for (const auto& [move, kind] : kinds) highlights.push_back({move, kind});
  return highlights;
}

/// Fills in all that follows from the assessments.
void add_lessons(Review& found, Judge& judge, const Positions& positions) {
  found.mistakes = mistakes_in(positions, found.assessments);
  if (!positions.front().variant().is_classic()) found.mistakes = worth_listing(found.mistakes);
  mark_worst(found.mistakes);
  for (Mistake& mistake : found.mistakes) {
    mistake.good = judge.good_moves(positions[mistake.move]);
    mistake.reply = judge.best_line(
        positions[mistake.move + 1],
        mistake.after.is_lost_for(mistake.mover) ? winning_reply_length : reply_length);
  }

  for (std::size_t move = 0; move + 1 < positions.size(); ++move) {
    if (std::ranges::count(found.mistakes, move, &Mistake::move) > 0) continue;
    const Position& faced = positions[move];
    const Cell played = move_played(positions, move);
    if (const auto winning = win_passed_over(faced, played)) {
      found.missed_wins.push_back({move, *winning});
    } else if (judge.is_good(faced, played) &&
               !found.assessments[move + 1].is_lost_for(*faced.turn())) {
      found.sound_moves.push_back(move);
    }
  }
  found.highlights = highlights_in(judge, positions, found);
}

// The survey.

Review survey_of(const Positions& positions, std::vector<Assessment> assessments) {
  for (std::size_t move = positions.size() - 1; move-- > 0;) {
    use_hindsight(assessments[move], *positions[move].turn(), move_played(positions, move),
                  assessments[move + 1]);
  }
  std::vector<Mistake> mistakes = mistakes_in(positions, assessments);
  while (mistakes.size() > most_mistakes_surveyed && !positions.front().variant().is_classic()) {
    mistakes.erase(std::ranges::min_element(mistakes, {}, &Mistake::cost));
  }
  return {.assessments = std::move(assessments), .mistakes = std::move(mistakes)};
}

}  // namespace

std::optional<std::string_view> Mistake::thrown_away() const {
  if (before.forced_winner() == mover) return "win";
  if (is_proved()) return "draw";
  return std::nullopt;
}

std::optional<Review> review(const Positions& positions, const Effort& effort,
                             const std::stop_token& stop) {
  Judge judge(effort, stop);
  Review found{.assessments = std::vector<Assessment>(positions.size())};
  found.assessments.back() = judge.look(positions.back());
  for (std::size_t move = positions.size() - 1; move-- > 0;) {
    found.assessments[move] = chances_before(judge, positions[move], move_played(positions, move),
                                             found.assessments[move + 1]);
    if (stop.stop_requested()) return std::nullopt;
  }
  if (can_assess(positions.front().variant())) add_lessons(found, judge, positions);
  if (stop.stop_requested()) return std::nullopt;
  return found;
}

std::optional<Review> survey(const Positions& positions, const Effort& effort,
                             const std::stop_token& stop) {
  // From the end backwards, so that the search remembers what each position led to.
  Search search(0);
  std::vector<Assessment> assessments(positions.size());
  for (std::size_t move = positions.size(); move-- > 0;) {
    assessments[move] = assess_with(search, positions[move], effort, stop);
    if (stop.stop_requested()) return std::nullopt;
  }
  if (!can_assess(positions.front().variant())) return Review{.assessments = assessments};
  if (effort.second_look == 0) return survey_of(positions, assessments);

  std::set<std::size_t, std::greater<>> doubted;
  for (const Mistake& mistake : survey_of(positions, assessments).mistakes) {
    doubted.insert({mistake.move, mistake.move + 1});
  }
  for (const std::size_t move : doubted) {
    assessments[move] = assess_with(search, positions[move], {.positions = effort.second_look}, {});
  }
  return survey_of(positions, assessments);
}

}  // namespace ttt::engine
