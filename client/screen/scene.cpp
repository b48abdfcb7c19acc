#include "client/screen/scene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "client/play/narration.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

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
  const int mark_size = area.height - (area.height > 9 ? 4 : 2);
  const bool wins = is_in_winning_line(state, cell.square());
  Look look = bold;
  if (const auto mark = position.game().mark_at(cell)) {
    look = {.colour = colour_of(*mark), .bold = !wins, .reverse = wins};
    canvas.fill(area, " ", look);
    draw_mark(canvas, centre, mark_size, *mark, look);
  } else if (scene.view.cell_being_sent() == cell) {
    draw_mark(canvas, centre, mark_size, *state.turn, dim);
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
  const auto being_sent = scene.view.cell_being_sent();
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
    } else if (being_sent == cell) {
      draw_mark(canvas, at, height, *state.turn, dim);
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

/// The largest drawing of the scene's board that fits, with its labels; failing that, the smallest.
Size board_size(const Scene& scene, Size room) {
  const State& state = *scene.view.state;
  if (!state.position) return room;
  const Drawing drawing = drawing_of(state.position->variant());
  return drawing.size(drawing.scale_for(room));
}

/// Draws the board at the largest size that fits the area.
void draw_board(Canvas& canvas, Rect area, const Scene& scene) {
  const State& state = *scene.view.state;
  if (!state.position) {
    // The server's own picture, of a variant that this client does not know.
    for (const auto& line : split_at(state.rendering, '\n')) canvas.write({area.x, area.y++}, line);
    return;
  }
  const Drawing drawing = drawing_of(state.position->variant());
  drawing.draw(canvas, {area.x, area.y}, scene, drawing.scale_for({area.width, area.height}));
}

// What stands beside the board: the players, their score and countdowns, and the log.

std::string countdown(std::int64_t sent_ms, const Scene& scene) {
  using std::chrono::milliseconds;
  return minutes_and_seconds(std::max(milliseconds(0), milliseconds(sent_ms) - scene.age));
}

bool clock_runs(const State& state) {
  return state.clock_ms && state.turn && !state.held && !state.starting &&
         (state.players.x->online || state.players.o->online);
}

/// What a player's line says besides their name and score.
std::string remark_on(const Scene& scene, Mark mark) {
  const State& state = *scene.view.state;
  const auto& player = state.players[mark];
  std::string remark;
  if (player && !player->online) {
    remark = player->forfeit_ms ? "away " + countdown(*player->forfeit_ms, scene) : "away";
  } else if (state.again[mark]) {
    remark = "ready";
  }
  if (state.turn == mark && state.clock_ms && (state.starting || clock_runs(state))) {
    remark += remark.empty() ? "clock " : ", clock ";
    remark += state.starting ? "not begun" : countdown(*state.clock_ms, scene);
  }
  return remark;
}

void draw_player(Canvas& canvas, Rect line, const Scene& scene, Mark mark,
                 std::string_view remark) {
  const State& state = *scene.view.state;
  const bool is_you = scene.view.mine[mark] && !scene.view.mine[opponent(mark)];
  const std::string note =
      fmt::format("{}{}{}", is_you ? " (you)" : "", remark.empty() ? "" : " ", remark);
  const std::string wins = scene.shows_score ? std::to_string(state.score.wins[mark]) : "";
  const std::string name = state.players[mark] ? state.players[mark]->name : "...";

  if (state.turn == mark) canvas.write({line.x, line.y}, "▸", bold);
  int x =
      canvas.write({line.x + 2, line.y}, name_of(mark), {.colour = colour_of(mark), .bold = true});
  const int name_width = line.width - 5 - display_width(note) - display_width(wins);
  x = canvas.write({x + 1, line.y}, shorten(name, name_width), {.bold = state.turn == mark});
  canvas.write({x, line.y}, note);
  canvas.write({line.right() + 1 - display_width(wins), line.y}, wins, bold);
}

/// A line for each player, for a window too narrow for the panel.
void draw_players(Canvas& canvas, Rect area, const Scene& scene) {
  for (const Mark mark : both_marks) {
    draw_player(canvas, {area.x, area.y++, area.width, 1}, scene, mark, remark_on(scene, mark));
  }
}

/// The players, their score and the last move. Gives the room that is left below them.
Rect draw_panel(Canvas& canvas, Rect area, const Scene& scene) {
  const State& state = *scene.view.state;
  int y = area.y + 1;
  for (const Mark mark : both_marks) {
    draw_player(canvas, {area.x, y++, area.width, 1}, scene, mark, "");
    canvas.write({area.x + 4, y++}, remark_on(scene, mark), bold);
  }
  if (const auto last = last_move_label(state, scene.view.style)) {
    canvas.write({area.x + 2, y}, "Last: " + *last);
  }
  if (scene.shows_score) {
    const std::string draws = fmt::format("Draws {}", state.score.draws);
    canvas.write({area.right() + 1 - display_width(draws), y}, draws);
  }
  canvas.fill({area.x, ++y, area.width, 1}, "─", dim);
  return area.below(y + 1 - area.y);
}

struct LogLine {
  std::string text;
  Look look;
};

/// All but a message's first line are indented, so that chat cannot pass for news.
std::vector<LogLine> log_lines(const Message& message, int width) {
  const Look look{
      .colour = message.is_trouble() ? Colour::alert : Colour::none,
      .bold = message.kind == Message::Kind::chat || message.kind == Message::Kind::hint};
  std::vector<LogLine> lines;
  for (const std::string& line : wrap(message.text, width - 2)) {
    lines.push_back({lines.empty() ? line : "  " + line, look});
  }
  return lines;
}

}  // namespace

MatchLayout draw_match(Canvas& canvas, Rect area, const Scene& scene) {
  constexpr int min_panel_width = 26;
  constexpr int max_panel_width = 48;
  constexpr int gutter = 3;
  const int beside_panel = area.width - min_panel_width - gutter;
  const Size size = board_size(scene, {beside_panel, area.height});
  if (size.width <= beside_panel && area.height >= 10) {
    const int panel_width = std::min(max_panel_width, area.width - size.width - gutter);
    const int x = area.x + (area.width - size.width - gutter - panel_width) / 2;
    const int height = std::min(area.height, std::max(size.height, 18));
    const int y = area.y + (area.height - height) / 2;
    draw_board(canvas, {x, y + (height - size.height) / 2, size.width, size.height}, scene);
    return {x, draw_panel(canvas, {x + size.width + gutter, y, panel_width, height}, scene)};
  }

  // A narrow window has the players above the board, and the log below it.
  draw_players(canvas, area, scene);
  area = area.below(2);
  const Size small = board_size(scene, {area.width, area.height - 2});
  if (small.width > area.width || small.height > area.height) {
    canvas.write({area.x, area.y + area.height / 2}, "Enlarge the window to see the board.", dim);
    return {area.x, {}};
  }
  draw_board(canvas, {area.x + (area.width - small.width) / 2, area.y, small.width, small.height},
             scene);
  return {area.x, area.below(small.height)};
}

LogFit draw_log(Canvas& canvas, Rect area, const Scene& scene) {
  const Messages& log = scene.log;
  if (area.height <= 0) return {};

  // The log scrolls back until its first message is at the top.
  LogFit fit{.max_scrolled_back = log.size()};
  std::ptrdiff_t rows = 0;
  for (const Message& message : log) {
    rows += std::ssize(log_lines(message, area.width));
    if (rows > area.height - 1 && fit.max_scrolled_back < log.size()) break;
    --fit.max_scrolled_back;
  }
  const std::size_t hidden = std::min(scene.scrolled_back, fit.max_scrolled_back);
  if (hidden > 0) {
    canvas.write({area.x, area.bottom()},
                 shorten(fmt::format("↓ {} more (Page Down)", hidden), area.width), dim);
    --area.height;
  }

  std::vector<LogLine> lines;
  for (std::size_t i = log.size() - hidden; i > 0 && std::ssize(lines) < area.height;
       --i, ++fit.shown) {
    const auto older = log_lines(log[i - 1], area.width);
    lines.insert(lines.begin(), older.begin(), older.end());
  }
  const int skipped = std::max(0, static_cast<int>(lines.size()) - area.height);
  for (int i = skipped; i < std::ssize(lines); ++i) {
    canvas.write({area.x, area.y + i - skipped}, lines[i].text, lines[i].look);
  }
  return fit;
}

std::optional<std::chrono::milliseconds> time_to_next_change(const Scene& scene) {
  if (!scene.view.state) return std::nullopt;
  const State& state = *scene.view.state;
  std::optional<std::chrono::milliseconds> soonest;
  const auto consider = [&](std::optional<std::int64_t> sent_ms) {
    const std::int64_t left = sent_ms.value_or(0) - scene.age.count();
    if (left <= 0) return;
    const auto wait = time_to_next_second(std::chrono::milliseconds(left));
    soonest = std::min(wait, soonest.value_or(wait));
  };
  if (clock_runs(state)) consider(state.clock_ms);
  for (const Mark mark : both_marks) {
    if (state.players[mark]) consider(state.players[mark]->forfeit_ms);
  }
  return soonest;
}

}  // namespace ttt::client::screen
