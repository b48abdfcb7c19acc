#include "client/screen/chances.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace ttt::client::screen {
namespace {

/// One column of the chart, in half blocks, from the axis outwards. `rows` is the room each way.
void draw_lead(Canvas& canvas, Point axis, int rows, int x_chances, bool is_ahead) {
  const Mark leader = x_chances >= 50 ? Mark::X : Mark::O;
  const int halves = (std::abs(x_chances - 50) * 2 * rows + 25) / 50;
  const Look look{.colour = colour_of(leader), .dim = is_ahead};
  const std::string_view half = leader == Mark::X ? "▄" : "▀";
  for (int row = 1; 2 * row - 1 <= halves; ++row) {
    const bool is_whole = 2 * row <= halves || !canvas.has_unicode();
    canvas.write({axis.x, axis.y + (leader == Mark::X ? -row : row)}, is_whole ? "█" : half, look);
  }
}

}  // namespace

Rect draw_chances(Canvas& canvas, Rect area, const Replay& replay, std::size_t step) {
  const int rows = std::clamp((area.height - 3) / 4, 0, 5);
  if (rows == 0) return area;
  const int axis = area.y + rows;
  canvas.write({area.x, area.y}, "X", {.colour = Colour::x, .bold = true});
  canvas.write({area.x, axis}, "50%", dim);
  canvas.write({area.x, axis + rows}, "O", {.colour = Colour::o, .bold = true});

  // A column may stand for two moves or more, or a move for several columns.
  const std::vector<Replay::Step>& steps = replay.steps();
  const int width = area.width - 4;
  const auto first_step_of = [&](int column) {
    return static_cast<std::size_t>(column) * steps.size() / width;
  };
  bool is_marked = false;
  for (int column = 0; column < width; ++column) {
    const std::size_t first = first_step_of(column);
    const std::size_t last = std::max(first + 1, first_step_of(column + 1)) - 1;
    const Point at{area.x + 4 + column, axis};
    draw_lead(canvas, at, rows, steps[std::clamp(step, first, last)].assessment.chances.x,
              first > step);
    canvas.write(at, "─", dim);
    for (std::size_t i = first; i <= last; ++i) {
      if (!steps[i].mistake.empty()) canvas.write(at, "!", trouble);
    }
    const bool is_now = first <= step && step <= last;
    if (is_now && !std::exchange(is_marked, true)) canvas.write(at, "●", bold);
  }
  return area.below(2 * rows + (rows > 2 ? 2 : 1));
}

}  // namespace ttt::client::screen
