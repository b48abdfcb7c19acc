#include "client/screen/screen.hpp"

#include <csignal>
#include <iostream>

#include "client/play/narration.hpp"
#include "client/screen/match_page.hpp"
#include "client/screen/menu_page.hpp"
#include "client/screen/replay_page.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client::screen {

/// Shows the page until it is done. False if a signal or a vanished terminal ends it first.
bool Screen::run(Page& page) {
  Terminal& terminal = take_over();
  terminal.turn_page();
  for (auto deadline = page.update(Clock::now()); !page.is_done();
       deadline = page.update(Clock::now())) {
    Canvas canvas = terminal.blank();
    page.draw(canvas);
    terminal.show(std::move(canvas));

    const auto key_deadline = terminal.key_deadline();
    if (key_deadline && (!deadline || key_deadline < deadline)) deadline = key_deadline;
    loop_.wait({.readable = terminal.descriptor(),
                .writable = terminal.is_behind() ? terminal.descriptor() : -1,
                .deadline = deadline});
    if (loop_.is_interrupted() || terminal.has_vanished()) return false;
    if (loop_.take_signal(SIGTSTP)) terminal.suspend();
    if (loop_.take_signal(SIGWINCH)) terminal.repaint();

    // A key is judged against the screen that was showing, so it comes before any waiting event.
    for (const Key& key : terminal.read_keys(Clock::now())) {
      if (page.is_done()) break;
      page.press(key);
      if (key.kind == Key::Kind::enter) page.update(Clock::now());
    }
  }
  return true;
}

void Screen::play(Session& session) {
  const View& view = session.view();
  for (MatchPage match(session); run(match) && session.has_review();) {
    const auto game = session.take_review();
    ReplayPage review(loop_, std::span(&*game, 1), {.style = view.style});
    if (!run(review)) break;
  }
  give_back();
  if (!view.has_match()) return;
  loop_.write([&] {
    std::cout << board_text(*view.state, view.style) << '\n'
              << summary_of(view) << "\n\n"
              << scoreboard(view.state->score) << std::flush;
  });
}

std::function<void()> Screen::choose(const MenuSource& source, Visit& visit) {
  MenuPage page(source, visit);
  if (!run(page)) throw Interrupted();
  return page.action();
}

std::optional<std::string> Screen::ask(const Prompt& prompt) {
  PromptPage page(prompt);
  if (!run(page)) throw Interrupted();
  return page.answer();
}

void Screen::replay(std::span<const protocol::GameRecord> games, std::size_t index,
                    const ReplayOptions& options) {
  ReplayPage page(loop_, games, options, index);
  if (!run(page)) throw Interrupted();
}

Terminal& Screen::take_over() {
  if (terminal_) return *terminal_;
  terminal_.emplace();
  for (const int signal : {SIGWINCH, SIGTSTP}) loop_.catch_signal(signal);
  return *terminal_;
}

void Screen::give_back() {
  if (!terminal_) return;
  for (const int signal : {SIGWINCH, SIGTSTP}) loop_.release_signal(signal);
  terminal_.reset();
}

}  // namespace ttt::client::screen
