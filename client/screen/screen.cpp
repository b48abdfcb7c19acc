#include "client/screen/screen.hpp"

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
    if (!terminal.wait(session.descriptor(),
                       change ? std::optional(now + *change) : std::nullopt)) {
      return;
    }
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

}  // namespace

void play(Session& session) {
  Controls controls(session);
  run(session, controls);
  print_farewell(controls.scene(Clock::now()));
}

}  // namespace ttt::client::screen
