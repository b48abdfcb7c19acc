#include "common/engine/review.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "common/engine/search.hpp"
#include "common/engine/solver.hpp"

namespace ttt::engine {
namespace {

/// A smaller loss of chances may be only the error in two estimates.
constexpr int least_mistake = 8;
constexpr std::size_t most_mistakes = 4;

ByMark<int> chances_when(Mark mark, int percent) {
  ByMark<int> chances;
  chances[mark] = percent;
  chances[opponent(mark)] = 100 - percent;
  return chances;
}

Assessment assess_classic(const Board& board, Mark mover) {
  const Square best = best_moves(board, mover).front();
  const int outcome = static_cast<int>(outcome_of(board, mover, best));
  return {.chances = chances_when(mover, 50 + (50 * outcome)),
          .proved = true,
          .best = Cell::at(best.index())};
}

Assessment assessment_of(const Finding& finding, Mark mover) {
  const auto percent = static_cast<int>(std::lround(100 * finding.chances()));
  return {.chances = chances_when(mover, finding.proved ? percent : std::clamp(percent, 1, 99)),
          .proved = finding.proved,
          .best = finding.move.cell()};
}

Assessment assess_with(Search& search, const Position& position, const Effort& effort,
                       const std::stop_token& stop) {
  if (const auto result = position.game().result()) {
    return {.chances = chances_when(result->winner.value_or(Mark::X), result->winner ? 100 : 50),
            .proved = true};
  }
  const auto mover = position.turn();
  if (!mover) return {};
  if (!can_assess(position.variant())) return {.best = position.legal().front()};
  if (position.variant().is_classic()) {
    return assess_classic(Board(position.game().cells()), *mover);
  }
  return assessment_of(search.run(Grid(position), effort, stop), *mover);
}

/// A position is at least as good as the move that was played in it, which the search may have
/// underrated.
void use_hindsight(Assessment& before, Mark mover, Cell played, const Assessment& after) {
  if (before.proved || after.chances[mover] <= before.chances[mover]) return;
  before = {.chances = after.chances, .proved = after.forced_winner() == mover, .best = played};
}

/// Finds the mistakes, given what the search made of each position.
Review judge(const std::vector<Position>& positions, std::vector<Assessment> assessments) {
  std::vector<Mistake> mistakes;
  for (std::size_t move = positions.size() - 1; move-- > 0;) {
    const Mark mover = *positions[move].turn();
    const Cell played = *positions[move + 1].last();
    Assessment& before = assessments[move];
    const Assessment& after = assessments[move + 1];
    use_hindsight(before, mover, played, after);
    Mistake mistake{move, mover, played, *before.best, before, after};
    if (mistake.played == mistake.better || mistake.cost() < least_mistake) continue;
    mistake.cells = positions[move].game().cells();
    mistakes.insert(mistakes.begin(), std::move(mistake));
  }
  while (mistakes.size() > most_mistakes && !positions.front().variant().is_classic()) {
    mistakes.erase(std::ranges::min_element(mistakes, {}, &Mistake::cost));
  }
  return {.assessments = std::move(assessments), .mistakes = std::move(mistakes)};
}

}  // namespace

std::optional<Mark> Assessment::forced_winner() const {
  if (!proved || chances.x == chances.o) return std::nullopt;
  return chances.x > chances.o ? Mark::X : Mark::O;
}

std::optional<std::string_view> Mistake::thrown_away() const {
  if (before.forced_winner() == mover) return "win";
  if (is_proved()) return "draw";
  return std::nullopt;
}

bool can_assess(const Variant& variant) {
  return variant.is_classic() || tiebreak_of(variant).has_value();
}

Assessment assess(const Position& position, const Effort& effort, const std::stop_token& stop) {
  Search search(0);
  return assess_with(search, position, effort, stop);
}

std::optional<Review> review(const std::vector<Position>& positions, const Effort& effort,
                             const std::stop_token& stop, const ReviewProgress& progress) {
  std::vector<Assessment> assessments(positions.size());

  // From the end backwards, so that the search remembers what each position led to.
  Search search(0);
  for (std::size_t done = 1; done <= positions.size(); ++done) {
    const std::size_t move = positions.size() - done;
    assessments[move] = assess_with(search, positions[move], effort, stop);
    if (stop.stop_requested()) return std::nullopt;
    if (progress) progress(done, positions.size());
  }
  if (!can_assess(positions.front().variant())) return Review{.assessments = assessments};
  if (effort.second_look == 0) return judge(positions, assessments);

  std::set<std::size_t, std::greater<>> doubted;
  for (const Mistake& mistake : judge(positions, assessments).mistakes) {
    doubted.insert({mistake.move, mistake.move + 1});
  }
  for (const std::size_t move : doubted) {
    assessments[move] = assess_with(search, positions[move], {.positions = effort.second_look}, {});
  }
  return judge(positions, assessments);
}

std::vector<Cell> good_moves(const Position& position, const Mistake& mistake, Effort effort) {
  std::vector<Cell> moves = position.legal();
  effort.positions /= (moves.size() + 8) / 9;  // A free choice of board shares the effort.
  Search search(0);
  std::erase_if(moves, [&](Cell move) {
    if (move == mistake.played || move == mistake.better) return move == mistake.played;
    const Assessment after = assess_with(search, position.after(move), effort, {});
    const int cost = mistake.before.chances[mistake.mover] - after.chances[mistake.mover];
    return cost >= least_mistake || after.forced_winner() == opponent(mistake.mover);
  });
  return moves;
}

}  // namespace ttt::engine
