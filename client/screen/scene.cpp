#include "client/screen/scene.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "client/play/narration.hpp"
#include "client/screen/boards.hpp"
#include "client/screen/panel.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client::screen {
namespace {

using protocol::State;

constexpr int footer_height = 4;  // The headline, an alert, the line to type on, and the keys.
constexpr int min_panel_width = 26;
constexpr int max_panel_width = 48;
constexpr int gutter = 3;

std::string title_of(const Scene& scene) {
  if (scene.replay) return scene.replay->title;
  if (!scene.view.state) return "";
  const State& state = *scene.view.state;
  std::string title = fmt::format("{} · game {}", state.settings.variant, state.game);
  if (!state.room.empty()) title += " · room " + state.room;
  return scene.view.is_watching() ? title + " · watching" : title;
}

std::string headline_of(const Scene& scene) {
  const View& view = scene.view;
  if (scene.replay) return scene.replay->headline;
  if (!view.state) return "Connecting...";
  if (!view.link_up) return "The connection is lost. Reconnecting...";
  const State& state = *view.state;
  if (state.result) {
    const bool asked = view.question() == Question::again;
    return fmt::format(
        "{} {}", result_text(*state.result),
        asked ? "Would you like to play again? (Y/N)" : "Waiting to hear about another game...");
  }
  if (!state.turn) {
    return view.invitation.empty() ? "Waiting for an opponent..."
                                   : "Waiting for an opponent. A friend runs:";
  }
  const auto where = where_to_play(state, view.style);
  const std::string mover = who(state, *state.turn);
  return fmt::format("{}{}.", view.mine[*state.turn] ? "Your move, " + mover : mover + " to move",
                     where ? ", " + *where : "");
}

std::string keys_of(const Scene& scene, int width) {
  if (scene.replay) return scene.replay->keys;
  const View& view = scene.view;
  if (scene.showing_help) return "Enter goes back to the game.";
  if (view.is_watching()) return "say TEXT · help · quit";
  if (!view.state || !view.state->turn) {
    return view.question() == Question::again ? "y or n, then Enter · help · quit" : "help · quit";
  }
  const State& state = *view.state;
  const std::string commands =
      fmt::format("help · {} · resign · quit", state.room.empty() ? "hint" : "say");
  if (!state.position) return commands;
  const std::string all = fmt::format(
      "Type a move ({}) · arrows + Enter · click · {}",
      move_label(*state.variant(), state.position->legal().front(), view.style), commands);
  return display_width(all) <= width ? all : commands;
}

/// The board with the panel beside it or, if there is no room, between the players and the log.
/// Gives the left edge of what it drew.
int draw_match(Canvas& canvas, Rect area, const Scene& scene) {
  const int beside_panel = area.width - min_panel_width - gutter;
  const Size size = board_size(scene, {beside_panel, area.height});
  if (size.width <= beside_panel && area.height >= 10) {
    const int panel_width = std::min(max_panel_width, area.width - size.width - gutter);
    const int x = area.x + (area.width - size.width - gutter - panel_width) / 2;
    const int height = std::min(area.height, std::max(size.height, 18));
    const int y = area.y + (area.height - height) / 2;
    draw_board(canvas, {x, y + (height - size.height) / 2, size.width, size.height}, scene);
    draw_panel(canvas, {x + size.width + gutter, y, panel_width, height}, scene);
    return x;
  }
  draw_players(canvas, area, scene);
  area.y += 2;
  area.height -= 2;
  const Size small = board_size(scene, {area.width, area.height - 2});
  if (small.width > area.width || small.height > area.height) {
    canvas.write({area.x, area.y + area.height / 2}, "Enlarge the window to see the board.", dim);
    return area.x;
  }
  draw_board(canvas, {area.x + (area.width - small.width) / 2, area.y, small.width, small.height},
             scene);
  draw_log(canvas, {area.x, area.y + small.height, area.width, area.height - small.height},
           scene.log);
  return area.x;
}

void draw_help(Canvas& canvas, Rect area, const View& view) {
  const std::string text =
      help_text(view) + "\nYou can also move with the arrow keys and Enter, or with a click.\n";
  int y = area.y + 1;
  for (std::size_t start = 0, end = 0; (end = text.find('\n', start)) != std::string::npos;
       start = end + 1) {
    for (const std::string& line : wrap(text.substr(start, end - start), area.width)) {
      canvas.write({area.x, y++}, line);
    }
  }
}

void draw_typing(Canvas& canvas, Point at, const Scene& scene) {
  const auto& row = scene.view.row;
  at.x = canvas.write(at, row ? fmt::format("Row {}, column> ", shorten(*row, 8)) : "> ", bold);
  // The end of a long line stays in view.
  int excess = at.x + display_width(scene.typed) + 1 - canvas.size().width;
  for (const Glyph& glyph : glyphs(scene.typed)) {
    if (excess <= 0) at.x = canvas.write(at, glyph.text);
    excess -= glyph.width;
  }
  canvas.caret = at;
}

/// From the bottom up, so that a long line takes room from the board rather than being lost.
void draw_footer(Canvas& canvas, int x, const Scene& scene) {
  const int width = canvas.size().width - x;
  int y = canvas.size().height;
  const auto stack = [&](std::string_view text, Look look) {
    std::vector<std::string> lines = wrap(text, width);
    if (lines.empty()) lines.emplace_back();
    y -= static_cast<int>(lines.size());
    canvas.fill({0, y, canvas.size().width, static_cast<int>(lines.size())}, " ");
    for (int i = 0; i < std::ssize(lines); ++i) canvas.write({x, y + i}, lines[i], look);
  };
  stack(shorten(keys_of(scene, width), width), dim);
  stack("", {});
  if (!scene.replay) draw_typing(canvas, {x, y}, scene);
  const View& view = scene.view;
  const bool inviting =
      view.state && view.state->status == Status::waiting && !view.invitation.empty();
  if (!scene.alert.empty() || !inviting) {
    stack(scene.alert.empty() ? "" : "! " + scene.alert, {.colour = Colour::alert, .bold = true});
  }
  if (inviting) stack("  " + view.invitation.front(), {.colour = Colour::x, .bold = true});
  stack(headline_of(scene), bold);
}

}  // namespace

Canvas draw(const Scene& scene, Size size, bool unicode) {
  Canvas canvas(size, unicode);
  canvas.fill({0, 0, size.width, 1}, " ", {.reverse = true});
  const int x = canvas.write({1, 0}, "ttt", {.bold = true, .reverse = true}) + 2;
  canvas.write({x, 0}, shorten(title_of(scene), size.width - x), {.reverse = true});

  const Rect middle{
      .x = 1, .y = 1, .width = size.width - 2, .height = size.height - 2 - footer_height};
  int left = middle.x;
  if (scene.showing_help) {
    draw_help(canvas, middle, scene.view);
  } else if (scene.view.state) {
    left = draw_match(canvas, middle, scene);
  }
  constexpr int footer_width = 79;
  draw_footer(canvas, std::clamp(size.width - footer_width, 1, left), scene);
  return canvas;
}

}  // namespace ttt::client::screen
