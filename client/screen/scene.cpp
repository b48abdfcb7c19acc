#include "client/screen/scene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "client/play/narration.hpp"
#include "client/play/words.hpp"
#include "client/screen/boards.hpp"
#include "client/screen/invitation.hpp"
#include "client/screen/panel.hpp"
#include "client/screen/widgets.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client::screen {
namespace {

using protocol::State;

constexpr int footer_height = 4;  // The headline, an alert, the line to type on, and the buttons.
constexpr int footer_width = 79;

std::string title_of(const View& view) {
  if (!view.state) return "";
  const State& state = *view.state;
  std::string title = fmt::format("{} · game {}", state.settings.variant, state.game);
  if (!state.room.empty()) title += " · room " + state.room;
  if (view.is_watching()) title += " · watching";
  return view.muted ? title + " · muted" : title;
}

std::string headline_of(const Scene& scene) {
  const View& view = scene.view;
  if (view.question() == Question::confirm) return view.prompt + " (Y/N)";
  if (!view.state) return scene.log.empty() ? "Connecting..." : "Waiting...";
  if (!view.connected) return "The connection is lost. Reconnecting...";
  const State& state = *view.state;
  if (state.result) {
    const bool asked = view.question() == Question::again;
    return fmt::format(
        "{} {}", result_in_words(state),
        asked ? "Would you like to play again? (Y/N)" : "Waiting to hear about another game...");
  }
  if (!state.turn) return "Waiting for an opponent...";
  const auto where = where_to_play(state, view.style);
  const std::string mover = who(state, *state.turn);
  return fmt::format("{}{}.", view.mine[*state.turn] ? "Your move, " + mover : mover + " to move",
                     where ? ", " + *where : "");
}

/// A button for each word that is of use now. Its id is the word.
std::vector<Button> buttons_of(const Scene& scene) {
  const View& view = scene.view;
  if (scene.showing_help) return {{"back", "Enter", "Back to the game"}};
  if (view.question() == Question::confirm) return {{"y", "y", "Yes"}, {"n", "n", "No"}};

  std::vector<Button> buttons;
  const auto offer = [&](const std::string& word, bool is_of_use) {
    if (is_of_use) buttons.push_back({word, word, ""});
  };
  if (view.question() == Question::again) buttons = {{"y", "y", "Play again"}, {"n", "n", "Stop"}};
  const bool is_playing = view.state && view.state->turn && !view.is_watching();
  const bool can_chat = !view.is_local && view.state && view.state->players.o;
  offer("help", true);
  offer("hint", view.is_local && is_playing);
  offer("undo", view.is_local && is_playing);
  offer("review", view.is_local && !is_playing);
  offer("say", can_chat);
  offer(view.muted ? "unmute" : "mute", can_chat);
  offer("resign", is_playing);
  offer("quit", true);
  return buttons;
}

void draw_help(Canvas& canvas, Rect area, const View& view) {
  std::istringstream text(help_text(view) +
                          "\nMove with the arrow keys and Enter, or with a click.\n"
                          "Page Up, Page Down and the wheel scroll the messages.");
  bool was_in_list = false;
  for (std::string line; std::getline(text, line);) {
    const bool is_in_list = line.starts_with(' ');  // The list of words stands apart.
    if (std::exchange(was_in_list, is_in_list) != is_in_list) ++area.y;
    area.y = draw_paragraph(canvas, {area.x, area.y}, area.width, line);
  }
  if (view.link.empty()) return;
  draw_paragraph(canvas, {area.x, area.y + 1}, area.width, "In a browser: " + view.link);
}

void draw_typing(Canvas& canvas, Point at, const Scene& scene) {
  const View& view = scene.view;
  at.x = canvas.write(at, view.row ? fmt::format("Row {}, column> ", shorten(*view.row, 8)) : "> ",
                      bold);
  const int width = canvas.size().width - at.x;
  scene.typed.draw(canvas, at, width);
  const bool awaits_move = scene.typed.empty() && !view.row && view.question() == Question::move;
  if (!awaits_move || !view.state->position) return;
  const Position& position = *view.state->position;
  const std::string advice =
      fmt::format("Type a move ({}), click a square, or use the arrows and Enter",
                  move_label(position.variant(), position.legal().front(), view.style));
  if (display_width(advice) < width) canvas.write({at.x + 1, at.y}, advice, dim);
}

/// Draws the buttons and the line to type on, and gives the row of that line.
int draw_input(Canvas& canvas, int x, const Scene& scene) {
  const Size size = canvas.size();
  std::vector<Button> buttons = buttons_of(scene);
  keep_one_row(buttons, size.width - x);
  canvas.fill({0, size.height - 2, size.width, 2}, " ");
  draw_buttons(canvas, {x, size.height - 1}, size.width - x, buttons);
  draw_typing(canvas, {x, size.height - 2}, scene);
  return size.height - 2;
}

/// Draws from the bottom up, so that a long line covers some of the board and is not lost.
void draw_footer(Canvas& canvas, int x, const Scene& scene) {
  int y = draw_input(canvas, x, scene);
  y = draw_above(canvas, {x, y}, scene.alert.empty() ? "" : "! " + scene.alert, trouble);
  y = draw_above(canvas, {x, y}, headline_of(scene), bold);
  const std::string reminder = way_in(scene.view, canvas.size().width - x);
  if (!reminder.empty()) draw_above(canvas, {x, y}, reminder, dim);
}

bool is_inviting(const View& view) {
  return view.state && view.state->status == Status::waiting && view.connected &&
         view.question() != Question::confirm && !view.invitation.empty();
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

LogFit draw_scene(Canvas& canvas, const Scene& scene) {
  const Size size = canvas.size();
  const Rect middle{
      .x = 1, .y = 1, .width = size.width - 2, .height = size.height - 2 - footer_height};
  draw_title_bar(canvas, title_of(scene.view));

  if (scene.showing_help) {
    draw_help(canvas, middle.below(1), scene.view);
    draw_input(canvas, 1, scene);
    return {};
  }
  if (is_inviting(scene.view)) {
    const int x = std::max(1, (size.width - footer_width) / 2);
    const int bottom = draw_input(canvas, x, scene);
    const Rect area{x, 1, size.width - 2 * x, bottom - 1};
    return draw_log(canvas, draw_invitation(canvas, area, scene), scene);
  }
  MatchLayout layout{.left = 1, .log = middle};
  if (scene.view.state) layout = draw_match(canvas, middle, scene);
  const LogFit fit = draw_log(canvas, layout.log, scene);
  draw_footer(canvas, std::clamp(size.width - footer_width, 1, layout.left), scene);
  return fit;
}

}  // namespace ttt::client::screen
