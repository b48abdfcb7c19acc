#include "client/screen/scene.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "client/play/narration.hpp"
#include "client/screen/boards.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client::screen {
namespace {

using protocol::State;

constexpr int footer_height = 4;  // The headline, an alert, the line to type on, and the keys.
constexpr int min_panel_width = 26;
constexpr int max_panel_width = 48;
constexpr int gutter = 3;

/// "1:05", rounded up so that 0:00 means that time has run out.
std::string countdown(std::int64_t sent_ms, const Scene& scene) {
  const std::int64_t seconds =
      (std::max<std::int64_t>(0, sent_ms - scene.age.count()) + 999) / 1000;
  return fmt::format("{}:{:02}", seconds / 60, seconds % 60);
}

bool clock_runs(const State& state) {
  return state.clock_ms && state.turn && (state.players.x->online || state.players.o->online);
}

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
  if (scene.showing_help) return "Any key goes back to the game.";
  if (view.is_watching()) return "say TEXT · help · quit";
  if (!view.state || !view.state->turn)
    return view.question() == Question::again ? "y or n, then Enter · help · quit" : "help · quit";
  const State& state = *view.state;
  const std::string commands =
      fmt::format("help · {} · resign · quit", state.room.empty() ? "hint" : "say");
  const std::string all = fmt::format("Type {} + Enter · arrows + Enter · click · {}",
                                      move_label(state, state.legal.front(), view.style), commands);
  return display_width(all) <= width ? all : commands;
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
  if (state.turn == mark && clock_runs(state)) {
    remark += (remark.empty() ? "clock " : ", clock ") + countdown(*state.clock_ms, scene);
  }
  return remark;
}

void draw_player(Canvas& canvas, Rect line, const Scene& scene, Mark mark,
                 std::string_view remark) {
  const State& state = *scene.view.state;
  const bool is_you = scene.view.mine[mark] && !scene.view.mine[opponent(mark)];
  const std::string note =
      fmt::format("{}{}{}", is_you ? " (you)" : "", remark.empty() ? "" : " ", remark);
  const std::string wins = scene.replay ? "" : std::to_string(state.score.wins[mark]);
  const std::string name = state.players[mark] ? state.players[mark]->name : "...";

  if (state.turn == mark) canvas.write({line.x, line.y}, "▸", bold);
  int x =
      canvas.write({line.x + 2, line.y}, name_of(mark), {.colour = colour_of(mark), .bold = true});
  const int name_width = line.width - 5 - display_width(note) - display_width(wins);
  x = canvas.write({x + 1, line.y}, shorten(name, name_width), {.bold = state.turn == mark});
  canvas.write({x, line.y}, note);
  canvas.write({line.right() + 1 - display_width(wins), line.y}, wins, bold);
}

void draw_log(Canvas& canvas, Rect area, const Messages& log) {
  std::vector<std::pair<std::string, Look>> lines;
  for (const Message& message : log) {
    const Look look{
        .colour = message.is_trouble() ? Colour::alert : Colour::none,
        .bold = message.kind == Message::Kind::chat || message.kind == Message::Kind::hint};
    // The indent shows where a message goes on, so a chat line cannot pass for news.
    std::string_view indent;
    for (const std::string& line : wrap(message.text, area.width - 2)) {
      lines.emplace_back(std::string(std::exchange(indent, "  ")) + line, look);
    }
  }
  const int skipped = std::max(0, static_cast<int>(lines.size()) - area.height);
  for (int i = skipped; i < std::ssize(lines); ++i) {
    canvas.write({area.x, area.y + i - skipped}, lines[i].first, lines[i].second);
  }
}

void draw_panel(Canvas& canvas, Rect area, const Scene& scene) {
  const State& state = *scene.view.state;
  int y = area.y + 1;
  for (const Mark mark : both_marks) {
    draw_player(canvas, {area.x, y++, area.width, 1}, scene, mark, "");
    canvas.write({area.x + 4, y++}, remark_on(scene, mark), bold);
  }
  if (state.last)
    canvas.write({area.x + 2, y}, "Last: " + move_label(state, *state.last, scene.view.style));
  if (!scene.replay) {
    const std::string draws = fmt::format("Draws {}", state.score.draws);
    canvas.write({area.right() + 1 - display_width(draws), y}, draws);
  }
  canvas.fill({area.x, ++y, area.width, 1}, "─", dim);
  draw_log(canvas, {area.x, y + 1, area.width, area.bottom() - y}, scene.log);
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
  for (const Mark mark : both_marks) {
    draw_player(canvas, {area.x, area.y++, area.width, 1}, scene, mark, remark_on(scene, mark));
  }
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
    for (const std::string& line : wrap(text.substr(start, end - start), area.width))
      canvas.write({area.x, y++}, line);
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

std::optional<std::chrono::milliseconds> time_to_next_change(const Scene& scene) {
  if (!scene.view.state) return std::nullopt;
  const State& state = *scene.view.state;
  std::optional<std::chrono::milliseconds> soonest;
  const auto consider = [&](std::optional<std::int64_t> sent_ms) {
    const std::int64_t left = sent_ms.value_or(0) - scene.age.count();
    if (left <= 0) return;
    const std::chrono::milliseconds wait((left - 1) % 1000 + 1);
    soonest = std::min(wait, soonest.value_or(wait));
  };
  if (clock_runs(state)) consider(state.clock_ms);
  for (const Mark mark : both_marks) {
    if (state.players[mark]) consider(state.players[mark]->forfeit_ms);
  }
  return soonest;
}

}  // namespace ttt::client::screen
