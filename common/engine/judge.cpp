#include "common/engine/judge.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "common/engine/search.hpp"
#include "common/engine/solver.hpp"

namespace ttt::engine {
namespace {

/// A free choice of board can offer 70 moves, which would take too long to search.
constexpr std::size_t most_moves_tried = 12;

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
  if (!finding.proved) return Assessment::estimate(mover, percent, finding.move.cell());
  return {.chances = chances_when(mover, percent), .proved = true, .best = finding.move.cell()};
}

bool keeps_chances(Mark mover, const Assessment& before, const Assessment& after) {
  if (after.is_lost_for(mover)) return before.is_lost_for(mover);
  return before.chances[mover] - after.chances[mover] < least_mistake;
}

/// The legal moves, with the best at a glance first.
std::vector<Cell> likeliest_moves(const Position& position) {
  std::multimap<int, Cell, std::greater<>> ranked;
  Search search(0);
  for (const Cell move : position.legal()) {
    const Assessment after = assess_with(search, position.after(move), quick, {});
    ranked.emplace(after.chances[*position.turn()], move);
  }
  std::vector<Cell> moves;
  for (const auto& [chances, move] : ranked) moves.push_back(move);
  return moves;
}

}  // namespace

Assessment Assessment::estimate(Mark mark, int percent, std::optional<Cell> best) {
  return {.chances = chances_when(mark, std::clamp(percent, 1, 99)), .best = best};
}

std::optional<Mark> Assessment::forced_winner() const {
  if (!proved || chances.x == chances.o) return std::nullopt;
  return chances.x > chances.o ? Mark::X : Mark::O;
}

bool can_assess(const Variant& variant) {
  return variant.is_classic() || tiebreak_of(variant).has_value();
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

const Assessment& Judge::look(const Position& position) {
  std::string key = position.game().cells();
  if (position.turn()) key += to_char(*position.turn());
  if (position.last()) key += position.variant().name_of(*position.last());
  const auto [entry, is_new] = seen_.try_emplace(key);
  if (is_new) {
    Search search(0);
    entry->second = assess_with(search, position, effort_, stop_);
  }
  return entry->second;
}

Assessment Judge::advise(const Position& position) {
  const Assessment& first = look(position);
  if (!first.best) return first;
  const Mark mover = *position.turn();
  if (keeps_chances(mover, first, look(position.after(*first.best)))) return first;

  const auto worth = [&](Cell move) { return look(position.after(move)).chances[mover]; };
  Cell best = *first.best;
  std::size_t tried = 0;
  for (const Cell move : likeliest_moves(position)) {
    if (++tried > most_moves_tried && worth(best) > 0) break;
    if (worth(move) > worth(best)) best = move;
  }
  if (worth(best) == 0) return {.chances = chances_when(mover, 0), .proved = true, .best = best};
  return Assessment::estimate(mover, std::min(worth(best), first.chances[mover]), best);
}

bool Judge::is_good(const Position& position, Cell move) {
  const Mark mover = *position.turn();
  const Assessment& after = look(position.after(move));
  // Advice never raises the chances, so most moves need none.
  return keeps_chances(mover, look(position), after) ||
         keeps_chances(mover, advise(position), after);
}

std::vector<Cell> Judge::good_moves(const Position& position) {
  std::vector<Cell> tried = likeliest_moves(position);
  tried.resize(std::min(tried.size(), most_moves_tried));
  tried.push_back(advise(position).best.value());

  std::vector<Cell> moves = position.legal();
  std::erase_if(moves, [&](Cell move) {
    return std::ranges::count(tried, move) == 0 || !is_good(position, move);
  });
  return moves;
}

std::vector<Cell> Judge::best_line(Position position, std::size_t length) {
  std::vector<Cell> line;
  while (line.size() < length && position.turn()) {
    line.push_back(advise(position).best.value());
    position = position.after(line.back());
  }
  return line;
}

Assessment assess(const Position& position, const Effort& effort, const std::stop_token& stop) {
  Judge judge(brisk, stop);
  Assessment hint = judge.advise(position);
  if (hint.proved || !hint.best || !can_assess(position.variant())) return hint;
  hint.best = Search(0).run(Grid(position), effort, stop, judge.good_moves(position)).move.cell();
  return hint;
}

}  // namespace ttt::engine
