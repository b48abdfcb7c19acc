#include "client/screen/boards.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "client/play/narration.hpp"

namespace ttt::client::screen {
namespace {

using protocol::State;

/// Whether a mark covers the point (u, v) of a square that runs from -1 to 1 each way.
bool has_ink(Mark mark, double u, double v, double stroke) {
  if (mark == Mark::X) return std::abs(std::abs(u) - std::abs(v)) < 0.7 * stroke;
  const double radius = std::hypot(u, v);
  return radius < 1.08 && radius > 1.08 - 1.02 * stroke;
}

/// Draws a mark `height` rows tall. Half blocks serve as pixels, since they are about square.
void draw_mark(Canvas& canvas, Point centre, int height, Mark mark, Look look) {
  if (height < 2) {
    canvas.write(centre, name_of(mark), look);
    return;
  }
  const double stroke = 0.2 + 0.85 / std::max(height, 3);
  const auto ink = [&](int x, double rows_down) {
    const double v = 2 * rows_down / height;
    return std::abs(v) < 1 && has_ink(mark, x / (height + 0.5), v, stroke);
  };
  using Blocks = std::array<std::string_view, 4>;  // No half, the lower, the upper, and both.
  const Blocks blocks =
      canvas.has_unicode() ? Blocks{" ", "▄", "▀", "█"} : Blocks{" ", ".", "'", name_of(mark)};
  for (int y = -height / 2; y <= height / 2; ++y) {
    for (int x = -height; x <= height; ++x) {
      const std::size_t halves = (ink(x, y - 0.25) ? 2 : 0) + (ink(x, y + 0.25) ? 1 : 0);
      canvas.write({centre.x + x, centre.y + y}, blocks.at(halves), look);
    }
  }
}

bool is_in_winning_line(const State& state, Square square) {
  return state.result && std::ranges::count(state.result->line, square.name()) > 0;
}

/// Two characters either side of a point: brackets for the cursor, parentheses for the last move.
void flank(Canvas& canvas, Point centre, int distance, std::string_view pair, Look look) {
  canvas.write({centre.x - distance, centre.y}, pair.substr(0, 1), look);
  canvas.write({centre.x + distance, centre.y}, pair.substr(1), look);
}

/// The top or bottom edge, a side, and the four corners of a box.
using Border = std::array<std::string_view, 6>;
constexpr Border light_border{"─", "│", "┌", "┐", "└", "┘"};
constexpr Border double_border{"═", "║", "╔", "╗", "╚", "╝"};

void draw_box(Canvas& canvas, Rect box, const Border& border, Look look) {
  const auto& [edge, side, top_left, top_right, bottom_left, bottom_right] = border;
  for (const int y : {box.y, box.bottom()}) canvas.fill({box.x, y, box.width, 1}, edge, look);
  for (const int x : {box.x, box.right()}) canvas.fill({x, box.y, 1, box.height}, side, look);
  canvas.write({box.x, box.y}, top_left, look);
  canvas.write({box.right(), box.y}, top_right, look);
  canvas.write({box.x, box.bottom()}, bottom_left, look);
  canvas.write({box.right(), box.bottom()}, bottom_right, look);
}

std::string label(const Scene& scene, std::string_view letters, int index) {
  return scene.view.style == Style::grid ? std::to_string(index)
                                         : std::string(1, letters[index % 3]);
}

// One board. The scale is the height of a square, which is odd so that it has a middle.

Size one_board_size(int scale) {
  return {.width = 2 + 3 * (2 * scale + 1) + 2, .height = 1 + 3 * scale + 2};
}

void draw_square(Canvas& canvas, Rect area, const Scene& scene, Cell cell) {
  const State& state = *scene.view.state;
  const Position& position = *state.position;
  const Point centre = area.centre();
  const bool roomy = area.height >= 5;
  const bool wins = is_in_winning_line(state, cell.square());
  Look look = bold;
  if (const auto mark = position.game().mark_at(cell)) {
    look = {.colour = colour_of(*mark), .bold = !wins, .reverse = wins};
    canvas.fill(area, " ", look);
    draw_mark(canvas, centre, area.height - (area.height > 9 ? 4 : 2), *mark, look);
  } else if (area.height > 1) {
    const std::string name = move_label(position.variant(), cell, scene.view.style);
    canvas.write({centre.x - 1, centre.y}, name, dim);
  }

  if (scene.cursor == cell && area.height > 1) {
    draw_box(canvas, area, double_border, bold);
  } else if (scene.cursor == cell) {
    flank(canvas, centre, 1, "[]", bold);
  } else if (roomy && (wins || position.last() == cell)) {
    canvas.write({centre.x - (wins ? 1 : 2), area.bottom()}, wins ? "win" : "last",
                 wins ? look : dim);
  } else if (wins || position.last() == cell) {
    flank(canvas, centre, 1, wins ? "**" : "()", look);
  }
  canvas.set_target(area, cell);
}

void draw_one_board(Canvas& canvas, Point origin, const Scene& scene, int scale) {
  const Size step{.width = 2 * scale + 2, .height = scale + 1};
  const Rect grid{origin.x + 2, origin.y + 1, 3 * step.width - 1, 3 * step.height - 1};
  for (const int i : {1, 2}) {
    canvas.fill({grid.x + i * step.width - 1, grid.y, 1, grid.height}, "│");
  }
  for (const int i : {1, 2}) {
    const int y = grid.y + i * step.height - 1;
    canvas.fill({grid.x, y, grid.width, 1}, "─");
    for (const int j : {1, 2}) canvas.write({grid.x + j * step.width - 1, y}, "┼");
  }
  for (const Square square : all_squares) {
    const Rect area{grid.x + square.col() * step.width, grid.y + square.row() * step.height,
                    step.width - 1, scale};
    canvas.write({area.centre().x, origin.y}, label(scene, column_letters, square.col()), bold);
    canvas.write({origin.x, area.centre().y}, label(scene, row_letters, square.row()), bold);
    draw_square(canvas, area, scene, Cell::at(square.index()));
  }
}

// Nine boards. The scale is the height of a small board inside its frame, which is odd too.

/// From one square of a small board to the next. From scale 9 there is room for drawn marks.
Size square_step(int scale) {
  const int height = scale < 9 ? scale / 2 : (scale + 1) / 3;
  return {.width = std::min(scale, 2 * height + 3), .height = height};
}

int mark_height(int scale) { return scale < 9 ? 1 : square_step(scale).height - 1; }

Size frame_size(int scale) {
  return {.width = 3 * square_step(scale).width + 4, .height = scale + 2};
}

Size nine_boards_size(int scale) {
  return {.width = 2 + 3 * frame_size(scale).width, .height = 1 + 3 * frame_size(scale).height};
}

/// A board that may be played has a double frame, and a closed one says how it ended.
void draw_frame(Canvas& canvas, Rect frame, const Scene& scene, Square name, bool playable) {
  const State& state = *scene.view.state;
  const Game& game = state.position->game();
  const Look look = playable ? Look{.colour = colour_of(*state.turn), .bold = true} : dim;
  draw_box(canvas, frame, playable ? double_border : light_border, look);

  std::string title = scene.view.style == Style::letters ? " " + std::string(name.name()) : "";
  if (!game.is_open(name) && !game.holder(name)) title += " draw";
  if (is_in_winning_line(state, name)) title += " win";
  if (!title.empty()) canvas.write({frame.x + 1, frame.y}, title + " ", {.bold = playable});
}

void draw_small_board(Canvas& canvas, Rect frame, const Scene& scene, Square name) {
  const State& state = *scene.view.state;
  const Position& position = *state.position;
  const bool playable = position.turn() && position.game().is_playable(name);
  const Rect inside{frame.x + 1, frame.y + 1, frame.width - 2, frame.height - 2};
  const Size step = square_step(inside.height);
  const int height = mark_height(inside.height);
  const int reach = height == 1 ? 1 : height + 1;
  draw_frame(canvas, frame, scene, name, playable);

  const auto winner = position.game().holder(name);
  if (winner) {
    const bool wins = is_in_winning_line(state, name);
    const Look look{.colour = colour_of(*winner), .bold = !wins, .reverse = wins};
    canvas.fill(inside, " ", look);
    draw_mark(canvas, inside.centre(), inside.height - (inside.height < 9 ? 0 : 2), *winner, look);
  }
  for (const Square square : all_squares) {
    const Cell cell = Cell::of(name, square);
    const Point at{inside.centre().x + (square.col() - 1) * step.width,
                   inside.centre().y + (square.row() - 1) * step.height};
    if (const auto mark = position.game().mark_at(cell); mark && !winner) {
      const Look look{.colour = colour_of(*mark), .bold = true};
      draw_mark(canvas, at, height, *mark, look);
      if (position.last() == cell) flank(canvas, at, reach, "()", look);
    } else if (!winner) {
      canvas.write(at, "·", playable ? bold : dim);
    }
    if (scene.cursor == cell) flank(canvas, at, reach, "[]", {.bold = true, .reverse = true});
    canvas.set_target(
        {at.x - step.width / 2, at.y - (step.height - 1) / 2, step.width, step.height}, cell);
  }
}

void draw_nine_boards(Canvas& canvas, Point origin, const Scene& scene, int scale) {
  const Size size = frame_size(scale);
  const Size step = square_step(scale);
  for (const Square name : all_squares) {
    const Rect frame{origin.x + 2 + name.col() * size.width,
                     origin.y + 1 + name.row() * size.height, size.width, size.height};
    for (int i = 0; i < 3; ++i) {
      canvas.write({frame.centre().x + (i - 1) * step.width, origin.y},
                   label(scene, column_letters, 3 * name.col() + i));
      canvas.write({origin.x, frame.centre().y + (i - 1) * step.height},
                   label(scene, row_letters, 3 * name.row() + i));
    }
    draw_small_board(canvas, frame, scene, name);
  }
}

/// A way to draw a grid, at any odd scale from its smallest.
struct Drawing {
  Size (*size)(int scale);
  void (*draw)(Canvas& canvas, Point origin, const Scene& scene, int scale);
  int min_scale;

  int scale_for(Size room) const {
    int scale = min_scale;
    while (size(scale + 2).width <= room.width && size(scale + 2).height <= room.height) scale += 2;
    return scale;
  }
};

Drawing drawing_of(const Variant& variant) {
  return variant.has_one_board() ? Drawing{one_board_size, draw_one_board, 1}
                                 : Drawing{nine_boards_size, draw_nine_boards, 3};
}

/// The server's own picture of the board, for a variant that this client does not know.
std::vector<std::string> rendered_lines(const State& state) {
  std::vector<std::string> lines;
  std::istringstream rendering(state.rendering);
  for (std::string line; std::getline(rendering, line);) lines.push_back(line);
  return lines;
}

}  // namespace

Size board_size(const Scene& scene, Size room) {
  const State& state = *scene.view.state;
  if (!state.position) return room;
  const Drawing drawing = drawing_of(state.position->variant());
  return drawing.size(drawing.scale_for(room));
}

void draw_board(Canvas& canvas, Rect area, const Scene& scene) {
  const State& state = *scene.view.state;
  if (!state.position) {
    for (const std::string& line : rendered_lines(state)) canvas.write({area.x, area.y++}, line);
    return;
  }
  const Drawing drawing = drawing_of(state.position->variant());
  drawing.draw(canvas, {area.x, area.y}, scene, drawing.scale_for({area.width, area.height}));
}

}  // namespace ttt::client::screen
