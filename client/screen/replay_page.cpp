#include "client/screen/replay_page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "client/play/narration.hpp"
#include "client/screen/scene.hpp"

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

/// A chart of the chances move by move, at the top of the area: X's lead rises from the middle, and
/// O's hangs below it. Gives the rest of the area.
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

/// What a key asks for, by the id of the button that does the same.
std::string_view command_of(const Key& key) {
  using enum Key::Kind;
  if (const auto* button = std::get_if<std::string>(&key.clicked)) return *button;
  const Key::Kind kind = key.kind;
  if (kind == right || kind == enter || kind == wheel_down || key.is(' ')) return "forward";
  if (kind == left || kind == backspace || kind == wheel_up) return "back";
  if (kind == escape || kind == end_of_input || key.is('q')) return "close";
  if (kind == home) return "start";
  if (kind == end) return "end";
  if (kind == up) return "previous";
  if (kind == down) return "next";
  if (key.is('p')) return "play";
  if (key.is('m')) return "mistake";
  return key.is('w') ? "worst" : "";
}

Scene scene_at(const Replay& replay, std::size_t step, Style style) {
  const std::vector<Replay::Step>& steps = replay.steps();
  Scene scene{.view = {.style = style, .state = steps[step].state},
              .cursor = steps[step].better,
              .shows_score = false};
  for (std::size_t i = 1; i <= step; ++i) {
    scene.log.push_back({Message::Kind::news, steps[i].move});
    if (!steps[i].mistake.empty()) scene.log.push_back({Message::Kind::warning, steps[i].mistake});
  }
  if (step + 1 == steps.size()) {
    for (const std::string& line : replay.ending()) {
      scene.log.push_back({Message::Kind::hint, line});
    }
  }
  return scene;
}

}  // namespace

ReplayPage::ReplayPage(Loop& loop, std::span<const protocol::GameRecord> games,
                       ReplayOptions options, std::size_t first_game)
    : loop_(loop),
      games_(games),
      options_(options),
      game_(first_game),
      replay_(games[first_game], options.style) {
  start_review();
}

std::optional<Time> ReplayPage::update(Time now) {
  if (reviewing_ && reviewing_->is_ready()) {
    replay_.annotate(reviewing_->get().value());
    reviewing_.reset();
  }
  if (options_.plays_itself && next_step_at_ && now >= *next_step_at_) {
    next_step_at_.reset();
    if (step_ < last_step()) {
      ++step_;
    } else {
      open(game_ + 1);
    }
  }
  if (step_ == last_step() && !has_next_game()) options_.plays_itself = false;
  if (!options_.plays_itself) return std::nullopt;

  constexpr int steps_to_see_a_result = 3;
  if (!next_step_at_) {
    next_step_at_ = now + options_.step_time * (step_ == last_step() ? steps_to_see_a_result : 1);
  }
  return next_step_at_;
}

void ReplayPage::draw(Canvas& canvas) {
  const Size size = canvas.size();
  const std::string place =
      games_.size() > 1 ? fmt::format(" · {} of {}", game_ + 1, games_.size()) : "";
  draw_title_bar(canvas, replay_.title() + place);

  const Scene scene = scene_at(replay_, step_, options_.style);
  MatchLayout layout = draw_match(canvas, {1, 1, size.width - 2, size.height - 5}, scene);
  if (replay_.has_estimates()) layout.log = draw_chances(canvas, layout.log, replay_, step_);
  draw_log(canvas, layout.log, scene);
  draw_footer(canvas, std::clamp(size.width - 79, 1, layout.left));
}

void ReplayPage::draw_footer(Canvas& canvas, int x) const {
  const Replay::Step& step = replay_.steps()[step_];

  std::vector<Button> buttons{{"back", "←", ""},
                              {"forward", "→", "Step"},
                              {"play", "p", options_.plays_itself ? "Pause" : "Play"}};
  if (!std::ranges::all_of(replay_.steps(), &std::string::empty, &Replay::Step::mistake)) {
    buttons.push_back({"mistake", "m", "Mistakes"});
  }
  if (std::ranges::any_of(replay_.steps(), &Replay::Step::is_worst)) {
    buttons.push_back({"worst", "w", "Worst"});
  }
  if (games_.size() > 1) {
    buttons.insert(buttons.end(), {{"previous", "↑", ""}, {"next", "↓", "Games"}});
  }
  buttons.insert(buttons.end(),
                 {{"start", "Home", ""}, {"end", "End", ""}, {"close", "q", "Close"}});
  const int width = canvas.size().width - x;
  keep_one_row(buttons, width);
  int y = draw_buttons(canvas, {x, canvas.size().height - 1}, width, buttons);

  if (reviewing_) {
    y = draw_above(canvas, {x, y}, "Reviewing...", {});
  } else {
    y = draw_above(canvas, {x, y}, step.mistake, trouble);
  }
  std::string headline = fmt::format("Move {} of {}.", step_, last_step());
  if (step.state.result) {
    if (!replay_.ending().empty()) headline += ' ' + replay_.ending().front();
    headline += ' ' + result_in_words(step.state);
  } else if (replay_.has_estimates()) {
    headline += ' ' + chances_text(step.assessment, step.state);
  }
  draw_above(canvas, {x, y}, headline, bold);
}

void ReplayPage::press(const Key& key) { obey(command_of(key)); }

void ReplayPage::obey(std::string_view command) {
  if (command.empty()) return;
  next_step_at_.reset();
  if (command == "play") {
    options_.plays_itself = !options_.plays_itself;
    if (options_.plays_itself && step_ == last_step()) step_ = 0;
  } else if (command == "next" || command == "previous") {
    if (command == "next" ? has_next_game() : game_ > 0) {
      open(command == "next" ? game_ + 1 : game_ - 1);
    }
  } else {
    options_.plays_itself = false;
  }
  if (command == "forward" && step_ < last_step()) ++step_;
  if (command == "back" && step_ > 0) --step_;
  if (command == "start") step_ = 0;
  if (command == "end") step_ = last_step();
  if (command == "mistake" || command == "worst") go_to_next_mistake(command == "worst");
  if (command == "close") done_ = true;
}

void ReplayPage::open(std::size_t game) {
  reviewing_.reset();
  replay_ = Replay(games_[game], options_.style);
  game_ = game;
  step_ = 0;
  start_review();
}

void ReplayPage::start_review() {
  if (!replay_.has_estimates()) return;
  reviewing_.emplace(loop_, [replay = replay_](const std::stop_token& stop) {
    return replay.review_thoroughly(stop);
  });
}

/// After the last one comes the first again.
void ReplayPage::go_to_next_mistake(bool worst_only) {
  const std::vector<Replay::Step>& steps = replay_.steps();
  for (std::size_t ahead = 1; ahead <= steps.size(); ++ahead) {
    const std::size_t step = (step_ + ahead) % steps.size();
    if (steps[step].mistake.empty() || (worst_only && !steps[step].is_worst)) continue;
    step_ = step;
    return;
  }
}

}  // namespace ttt::client::screen
