#include "client/plain/replay_lines.hpp"

#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <utility>

#include "client/plain/plain.hpp"
#include "client/play/narration.hpp"
#include "client/play/reviewing.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client::plain {
namespace {

std::string move_lines(const Replay& replay, const Replay::Step& step) {
  std::string text = step.move;
  if (replay.has_estimates() && !step.state.result) {
    text += ' ' + chances_text(step.assessment, step.state);
  }
  return text + '\n' + (step.mistake.empty() ? "" : step.mistake + '\n');
}

}  // namespace

void print_replay(Loop& loop, const Replay& replay, const ReplayOptions& options) {
  std::string text = replay.title() + "\n\n";
  for (const Replay::Step& step : replay.steps()) {
    if (step.move.empty()) continue;
    if (options.plays_itself) {
      print(loop, {{.text = std::exchange(text, "")}});
      if (std::cout) loop.sleep_until(Clock::now() + options.step_time);
      if (!std::cout || loop.is_interrupted()) return;
    }
    text += move_lines(replay, step) + '\n' + board_text(step.state, options.style) + '\n';
  }
  for (const std::string& line : replay.ending()) text += line + '\n';
  print(loop, {{.text = text + result_text(*replay.steps().back().state.result) + '\n'}});
}

void review_thoroughly(Loop& loop, LineInput& input, Replay& replay) {
  if (!replay.has_estimates()) return;
  const bool is_watched = ::isatty(STDERR_FILENO) == 1;
  const bool can_stop =
      is_watched && input.is_terminal() && ::tcgetpgrp(STDIN_FILENO) == ::getpgrp();
  const auto tell = [&](const std::string& text) {
    if (is_watched) std::cerr << text;
  };
  tell(can_stop ? "Reviewing (Enter stops it):" : "Reviewing:");

  // The progress comes in quarters, which a screen reader can keep up with.
  Reviewing reviewing(loop, replay);
  for (int quarters = 0; !reviewing.is_ready();) {
    if (loop.is_interrupted() || (can_stop && input.next())) {
      tell("Stopped, so these estimates are rough.\n");
      return;
    }
    if (reviewing.percent() / 25 > quarters) tell(' ' + std::to_string(25 * ++quarters) + '%');
    loop.wait({.readable = can_stop ? input.descriptor() : -1});
  }
  tell("\n");
  replay.annotate(reviewing.take());
}

void print_review(Loop& loop, LineInput& input, const protocol::GameRecord& game, Style style) {
  Replay replay(game, style);
  review_thoroughly(loop, input, replay);
  std::string text;
  for (const Replay::Step& step : replay.steps()) {
    if (!step.move.empty()) text += move_lines(replay, step);
  }
  if (std::ranges::all_of(replay.steps(), &std::string::empty, &Replay::Step::mistake)) {
    text +=
        replay.has_estimates() ? "No single move decided this game.\n" : "Nobody made a mistake.\n";
  }
  print(loop, {{.text = text}});
}

}  // namespace ttt::client::plain
