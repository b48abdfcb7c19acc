#include "client/screen/match_page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "client/play/narration.hpp"
#include "client/screen/panel.hpp"

namespace ttt::client::screen {
namespace {

constexpr std::size_t max_log = 1000;

/// The middle of the board that must be played, or of the whole grid.
Cell starting_point(const Position& position) {
  const int middle = position.variant().side / 2;
  const auto board = position.game().forced_board();
  return board ? Cell::of(*board, Square(1, 1)) : Cell{.row = middle, .col = middle};
}

}  // namespace

std::optional<Time> MatchPage::update(Time now) {
  while (const auto messages = session_.poll()) {
    const auto before = std::exchange(scene_.view, session_.view()).state;
    const auto& state = scene_.view.state;
    if (before && state && !same_moment(*before, *state)) {
      scene_.cursor.reset();  // It shows only when asked for, so a stray Enter plays nothing.
      scene_.alert.clear();
    }
    if (state && state != before) note_change(*state, before);
    take(*messages);
  }
  scene_.view = session_.view();
  scene_.age =
      std::max(std::chrono::milliseconds(0),
               std::chrono::floor<std::chrono::milliseconds>(now - session_.state_received()));
  const auto change = time_to_next_change(scene_);
  return change ? std::optional(now + *change) : std::nullopt;
}

void MatchPage::press(const Key& key) {
  using Kind = Key::Kind;
  scene_.alert.clear();
  if (std::exchange(scene_.showing_help, false) && key.kind != Kind::character) return;
  // While there is text, the arrows and the other editing keys edit it.
  if ((!scene_.typed.empty() || key.kind == Kind::character) && scene_.typed.press(key)) return;

  const auto page = std::max<std::ptrdiff_t>(1, static_cast<std::ptrdiff_t>(log_fit_.shown) - 2);
  switch (key.kind) {
    case Kind::escape:
    case Kind::erase_to_start:
      scene_.typed = {};
      scene_.cursor.reset();
      scene_.scrolled_back = 0;
      session_.forget_row();
      break;
    case Kind::end_of_input:
      session_.quit();
      break;
    case Kind::enter:
      enter();
      break;
    case Kind::click:
      click(key.clicked);
      break;
    case Kind::up:
    case Kind::down:
      move_cursor(key.kind == Kind::up ? -1 : 1, 0);
      break;
    case Kind::left:
    case Kind::right:
      move_cursor(0, key.kind == Kind::left ? -1 : 1);
      break;
    case Kind::page_up:
    case Kind::page_down:
      scroll(key.kind == Kind::page_up ? page : -page);
      break;
    case Kind::wheel_up:
    case Kind::wheel_down:
      scroll(key.kind == Kind::wheel_up ? 1 : -1);
      break;
    default:
      break;
  }
}

void MatchPage::enter() {
  if (!scene_.typed.empty()) {
    // Erasing the text, or sending it, must not leave a square under the next Enter.
    scene_.cursor.reset();
    scene_.scrolled_back = 0;
    take(session_.enter(scene_.typed.take()));
  } else if (session_.view().question() == Question::move && !scene_.cursor) {
    move_cursor(0, 0);
  } else if (scene_.cursor && session_.view().question() != Question::confirm) {
    take(session_.choose(*scene_.cursor));
  } else {
    take(session_.enter(""));
  }
}

/// A button does what typing its word would.
void MatchPage::click(const Target& target) {
  if (const auto* cell = std::get_if<Cell>(&target)) {
    take(session_.choose(*cell));
    return;
  }
  const auto& word = std::get<std::string>(target);
  const View& view = session_.view();
  const bool loses_game =
      (word == "resign" || word == "quit") && view.state && view.state->turn && !view.is_watching();
  if (word == "say") {
    if (!scene_.typed.text().starts_with("say ")) {
      scene_.typed = LineEditor("say " + scene_.typed.text());
    }
  } else if (loses_game && scene_.typed.text() != word) {
    scene_.typed = LineEditor(word);
    scene_.alert = fmt::format("To {}, click again or press Enter. Esc carries on.", word);
  } else {
    if (loses_game) scene_.typed = {};
    take(session_.enter(word));
  }
}

void MatchPage::move_cursor(int rows, int columns) {
  const View& view = session_.view();
  if (!scene_.typed.empty() || view.is_watching()) return;
  if (!view.state || !view.state->turn || !view.state->position) return;
  const Position& position = *view.state->position;
  const Cell from = scene_.cursor.value_or(starting_point(position));
  const int last = position.variant().side - 1;
  scene_.cursor = Cell{.row = std::clamp(from.row + rows, 0, last),
                       .col = std::clamp(from.col + columns, 0, last)};
}

void MatchPage::scroll(std::ptrdiff_t messages_back) {
  const auto most = static_cast<std::ptrdiff_t>(log_fit_.max_scrolled_back);
  const auto from = std::min(static_cast<std::ptrdiff_t>(scene_.scrolled_back), most);
  scene_.scrolled_back =
      static_cast<std::size_t>(std::clamp<std::ptrdiff_t>(from + messages_back, 0, most));
}

void MatchPage::take(const Messages& messages) {
  using Kind = Message::Kind;
  const auto log = [this](Message message) {
    if (scene_.log.size() == max_log) scene_.log.erase(scene_.log.begin());
    scene_.log.push_back(std::move(message));
    if (scene_.scrolled_back > 0) ++scene_.scrolled_back;  // What is being read stays in place.
  };
  for (const Message& message : messages) {
    if (message.kind == Kind::help) {
      scene_.showing_help = true;
    } else if (message.kind == Kind::bad_move || message.kind == Kind::refusal) {
      scene_.alert = message.text;
    } else if (message.kind == Kind::invitation) {
      // The first command, and the link, have a place of their own.
      if (message.text != session_.view().invitation.front()) {
        log({Kind::news, "Or: " + message.text});
      }
    } else if (message.kind != Kind::link && message.text != "Waiting for an opponent...") {
      log(message);
    }
  }
}

/// Logs each result, since the next game or match soon takes its place on the screen.
void MatchPage::note_change(const protocol::State& state,
                            const std::optional<protocol::State>& before) {
  if (!state.result) return;
  if (state.status == Status::closed) {
    take({{Message::Kind::news, fmt::format("That match is over. {} {}.", result_in_words(state),
                                            score_in_words(state))}});
  } else if (before && !before->result) {
    take({{Message::Kind::news, fmt::format("Game {}: {}", state.game, result_in_words(state))}});
  }
}

}  // namespace ttt::client::screen
