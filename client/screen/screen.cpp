#include "client/screen/screen.hpp"

#include <fmt/core.h>

#include <iostream>

#include "client/play/narration.hpp"
#include "client/screen/controls.hpp"
#include "client/screen/panel.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client::screen {
namespace {

void run(Session& session, Controls& controls) {
  Terminal terminal;
  while (!session.ended()) {
    const auto now = Clock::now();
    const Scene scene = controls.scene(now);
    terminal.show(scene);
    const auto change = time_to_next_change(scene);
    if (!terminal.wait(session.descriptor(), change ? std::optional(now + *change) : std::nullopt))
      return;
    // A key is judged against the screen that was showing, so it comes before any waiting event.
    while (const auto key = terminal.next_key()) {
      controls.press(*key);
      if (key->kind == Key::Kind::enter) controls.catch_up();
    }
    controls.catch_up();
  }
}

void print_farewell(const Scene& scene) {
  if (!scene.view.state || !scene.view.state->players.o) return;
  const protocol::State& state = *scene.view.state;
  std::cout << board_text(state, scene.view.style) << '\n';
  for (const Mark mark : both_marks) {
    const bool left = state.status == Status::closed && !state.players[mark]->online;
    if (left && !scene.view.mine[mark]) std::cout << who(state, mark) << " left the match.\n";
  }
  if (state.result) std::cout << result_text(*state.result) << "\n\n";
  std::cout << scoreboard(state.score);
}

Scene scene_of(const Replay& replay, std::size_t step, Style style, bool has_more_games) {
  Scene scene{.view = {.style = style, .state = replay.steps[step].state}};
  for (std::size_t i = 1; i <= step; ++i) {
    scene.log.push_back({Message::Kind::news, replay.steps[i].move});
    if (!replay.steps[i].mistake.empty())
      scene.log.push_back({Message::Kind::warning, replay.steps[i].mistake});
  }
  scene.alert = replay.steps[step].mistake;
  const protocol::State& state = *scene.view.state;
  std::string headline = fmt::format("Move {} of {}.", step, replay.steps.size() - 1);
  if (const auto ending = explain_ending(state)) headline += " " + *ending;
  if (state.result) headline += " " + result_text(*state.result);
  scene.replay = {.title = replay.title,
                  .headline = headline,
                  .keys = fmt::format("Left, Right: step · Home, End · {}q: quit",
                                      has_more_games ? "Up, Down: other games · " : "")};
  return scene;
}

}  // namespace

void play(Session& session) {
  Controls controls(session);
  run(session, controls);
  print_farewell(controls.scene(Clock::now()));
}

void replay(const std::vector<protocol::GameRecord>& games, Style style) {
  using Kind = Key::Kind;
  std::size_t game = 0;
  std::size_t step = 0;
  Replay shown(games.front(), style);
  Terminal terminal;
  do {
    while (const auto key = terminal.next_key()) {
      const std::size_t last = shown.steps.size() - 1;
      const Kind kind = key->character == U' ' ? Kind::enter : key->kind;
      if (key->character == U'q' || key->character == U'Q' || kind == Kind::clear ||
          kind == Kind::end_of_input)
        return;
      if (kind == Kind::right || kind == Kind::enter) step = std::min(step + 1, last);
      if ((kind == Kind::left || kind == Kind::backspace) && step > 0) --step;
      if (kind == Kind::home) step = 0;
      if (kind == Kind::end) step = last;
      if ((kind == Kind::up && game > 0) || (kind == Kind::down && game + 1 < games.size())) {
        shown = Replay(games[kind == Kind::up ? --game : ++game], style);
        step = 0;
      }
    }
    terminal.show(scene_of(shown, step, style, games.size() > 1));
  } while (terminal.wait());
}

}  // namespace ttt::client::screen
