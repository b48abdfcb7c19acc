#include "client/screen/screen.hpp"

#include <csignal>
#include <iostream>

#include "client/play/narration.hpp"
#include "client/screen/match_page.hpp"
#include "client/screen/replay_page.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client::screen {
namespace {

void run_match(Loop& loop, Session& session) {
  Screen screen(loop);
  MatchPage match(session);
  while (screen.run(match)) {
    const auto game = session.take_review();
    if (!game) return;
    ReplayPage review(loop, std::span(&*game, 1), {.style = session.view().style});
    if (!screen.run(review)) return;
  }
}

}  // namespace

Screen::Screen(Loop& loop) : loop_(loop) {
  for (const int signal : {SIGWINCH, SIGTSTP}) loop_.catch_signal(signal);
}

Screen::~Screen() {
  for (const int signal : {SIGWINCH, SIGTSTP}) loop_.release_signal(signal);
}

bool Screen::run(Page& page) {
  for (auto deadline = page.update(Clock::now()); !page.is_done();
       deadline = page.update(Clock::now())) {
    Canvas canvas = terminal_.blank();
    page.draw(canvas);
    terminal_.show(std::move(canvas));

    const auto key_deadline = terminal_.key_deadline();
    if (key_deadline && (!deadline || key_deadline < deadline)) deadline = key_deadline;
    loop_.wait({.readable = terminal_.descriptor(),
                .writable = terminal_.is_behind() ? terminal_.descriptor() : -1,
                .deadline = deadline});
    if (loop_.is_interrupted() || terminal_.has_vanished()) return false;
    if (loop_.take_signal(SIGTSTP)) terminal_.suspend();
    if (loop_.take_signal(SIGWINCH)) terminal_.repaint();

    // A key is judged against the screen that was showing, so it comes before any waiting event.
    for (const Key& key : terminal_.read_keys(Clock::now())) {
      if (page.is_done()) break;
      page.press(key);
      if (key.kind == Key::Kind::enter) page.update(Clock::now());
    }
  }
  return true;
}

void play(Loop& loop, Session& session) {
  run_match(loop, session);
  const View& view = session.view();
  if (!view.state || !view.state->players.o) return;
  loop.write([&] {
    std::cout << board_text(*view.state, view.style) << '\n'
              << summary_of(view) << "\n\n"
              << scoreboard(view.state->score) << std::flush;
  });
}

}  // namespace ttt::client::screen
