#include <fmt/core.h>

#include <algorithm>

#include "client/play/narration.hpp"
#include "client/screen/screen.hpp"
#include "client/screen/terminal.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client::screen {
namespace {

Scene scene_of(const Replay& replay, std::size_t step, Style style, bool has_more_games) {
  Scene scene{.view = {.style = style, .state = replay.steps[step].state}};
  for (std::size_t i = 1; i <= step; ++i) {
    scene.log.push_back({Message::Kind::news, replay.steps[i].move});
    if (!replay.steps[i].mistake.empty()) {
      scene.log.push_back({Message::Kind::warning, replay.steps[i].mistake});
    }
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

bool quits(const Key& key) {
  return key.character == U'q' || key.character == U'Q' || key.kind == Key::Kind::clear ||
         key.kind == Key::Kind::end_of_input;
}

std::size_t step_after(const Key& key, std::size_t step, std::size_t last) {
  switch (key.character == U' ' ? Key::Kind::enter : key.kind) {
    case Key::Kind::right:
    case Key::Kind::enter:
      return std::min(step + 1, last);
    case Key::Kind::left:
    case Key::Kind::backspace:
      return step > 0 ? step - 1 : 0;
    case Key::Kind::home:
      return 0;
    case Key::Kind::end:
      return last;
    default:
      return step;
  }
}

}  // namespace

void replay(const std::vector<protocol::GameRecord>& games, Style style) {
  auto game = games.begin();
  Replay shown(*game, style);
  std::size_t step = 0;
  Terminal terminal;
  do {
    while (const auto key = terminal.next_key()) {
      if (quits(*key)) return;
      const auto before = game;
      if (key->kind == Key::Kind::up && game != games.begin()) --game;
      if (key->kind == Key::Kind::down && game + 1 != games.end()) ++game;
      if (game != before) shown = Replay(*game, style);
      step = game != before ? 0 : step_after(*key, step, shown.steps.size() - 1);
    }
    terminal.show(scene_of(shown, step, style, games.size() > 1));
  } while (terminal.wait());
}

}  // namespace ttt::client::screen
