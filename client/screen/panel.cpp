#include "client/screen/panel.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "client/play/narration.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client::screen {
namespace {

using protocol::State;

/// "1:05", rounded up so that 0:00 means that time has run out.
std::string countdown(std::int64_t sent_ms, const Scene& scene) {
  const std::int64_t seconds =
      (std::max<std::int64_t>(0, sent_ms - scene.age.count()) + 999) / 1000;
  return fmt::format("{}:{:02}", seconds / 60, seconds % 60);
}

bool clock_runs(const State& state) {
  return state.clock_ms && state.turn && (state.players.x->online || state.players.o->online);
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

void draw_players(Canvas& canvas, Rect area, const Scene& scene) {
  for (const Mark mark : both_marks) {
    draw_player(canvas, {area.x, area.y++, area.width, 1}, scene, mark, remark_on(scene, mark));
  }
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
