#include "client/screen/controls.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client::screen {
namespace {

constexpr std::size_t max_typed = 256;
constexpr std::size_t max_log = 200;

std::string utf8_of(const std::u32string& text) {
  std::string bytes;
  for (const char32_t character : text) bytes += to_utf8(character);
  return bytes;
}

/// The middle of the board that must be played, or of the whole grid.
Cell starting_point(const protocol::State& state, const Variant& variant) {
  const Square centre(1, 1);
  if (variant.has_one_board()) return Cell::at(centre.index());
  return Cell::of(state.position->game().forced_board().value_or(centre), centre);
}

}  // namespace

void Controls::press(const Key& key) {
  using Kind = Key::Kind;
  scene_.alert.clear();
  if (std::exchange(scene_.showing_help, false) && key.kind != Kind::character) return;
  switch (key.kind) {
    case Kind::character:
      if (typed_.size() < max_typed) typed_ += key.character;
      break;
    case Kind::backspace:
      if (!typed_.empty()) typed_.pop_back();
      break;
    case Kind::clear:
      typed_.clear();
      session_.forget_row();
      scene_.cursor.reset();
      break;
    case Kind::end_of_input:
      if (typed_.empty()) session_.quit();
      break;
    case Kind::enter:
      enter();
      break;
    case Kind::click:
      take(session_.choose(*key.clicked));
      break;
    case Kind::up:
      move_cursor(-1, 0);
      break;
    case Kind::down:
      move_cursor(1, 0);
      break;
    case Kind::left:
      move_cursor(0, -1);
      break;
    case Kind::right:
      move_cursor(0, 1);
      break;
    case Kind::home:
    case Kind::end:
      break;
  }
}

void Controls::catch_up() {
  while (const auto messages = session_.poll()) {
    const auto& now = session_.view().state;
    const auto before = std::exchange(last_state_, now);
    take(*messages);
    if (now && now != before && now->status == Status::closed && now->result) {
      // A match from an earlier run is on the screen for only a moment before a new one.
      take({{Message::Kind::news,
             fmt::format("That match is over. {} X won {}, and O {}.", result_text(*now->result),
                         now->score.wins.x, now->score.wins.o)}});
    }
    if (!before || !now || same_moment(*before, *now)) continue;
    // The cursor shows only when asked for, so that a stray Enter never plays a move.
    scene_.cursor.reset();
    scene_.alert.clear();
    if (now->result && !before->result) {
      take({{Message::Kind::news,
             fmt::format("Game {}: {}", now->game, result_text(*now->result))}});
    }
  }
}

Scene Controls::scene(Clock::time_point now) const {
  Scene scene = scene_;
  scene.view = session_.view();
  scene.typed = utf8_of(typed_);
  scene.age = std::chrono::floor<std::chrono::milliseconds>(now - session_.state_received());
  return scene;
}

void Controls::enter() {
  if (!typed_.empty()) {
    take(session_.enter(utf8_of(std::exchange(typed_, {}))));
  } else if (scene_.cursor) {
    take(session_.choose(*scene_.cursor));
  } else if (session_.view().question() == Question::move) {
    move_cursor(0, 0);
  } else {
    take(session_.enter(""));
  }
}

void Controls::move_cursor(int rows, int columns) {
  const auto& state = session_.view().state;
  const Variant* variant = state && state->turn ? state->variant() : nullptr;
  if (!variant || session_.view().is_watching()) return;
  const Cell from = scene_.cursor.value_or(starting_point(*state, *variant));
  scene_.cursor = Cell{.row = std::clamp(from.row + rows, 0, variant->side - 1),
                       .col = std::clamp(from.col + columns, 0, variant->side - 1)};
}

void Controls::take(const Messages& messages) {
  using Kind = Message::Kind;
  for (const Message& message : messages) {
    if (message.kind == Kind::help) {
      scene_.showing_help = true;
    } else if (message.kind == Kind::bad_move || message.kind == Kind::refusal) {
      scene_.alert = message.text;
    } else if (message.kind != Kind::invitation) {
      scene_.log.push_back(message);
    } else if (message.text != session_.view().invitation.front()) {  // That one is in the footer.
      scene_.log.push_back({Kind::news, "Or: " + message.text});
    }
  }
  while (scene_.log.size() > max_log) scene_.log.erase(scene_.log.begin());
}

}  // namespace ttt::client::screen
