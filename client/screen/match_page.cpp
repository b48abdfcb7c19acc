#include "client/screen/match_page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "client/play/narration.hpp"
#include "client/play/words.hpp"
#include "common/text/render.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client::screen {
namespace {

// How a friend gets in: a link with its QR code, and a command.

constexpr Look to_copy{.colour = Colour::x, .bold = true};

/// Draws the line above row `y`, and gives its first row. It has the whole width, so that it stays
/// in one piece for copying.
int draw_line_to_copy(Canvas& canvas, Rect area, int y, std::string_view label,
                      std::string_view text) {
  if (text.empty()) return y;
  const bool has_label = display_width(label) + display_width(text) <= area.width;
  y = draw_above(canvas, {area.x + (has_label ? display_width(label) : 0), y}, text, to_copy);
  if (has_label) canvas.write({area.x, y}, label);
  return y;
}

std::string advice_for(const View& view, bool shows_code, bool could_show_code) {
  if (view.link.empty()) return "Send your friend the command below.";
  if (shows_code) {
    return "Your friend scans this code with a phone on the same network, and plays in its "
           "browser.";
  }
  return std::string("Send your friend the link or the command below.") +
         (could_show_code ? " A larger window shows a QR code too." : "");
}

/// Fills the area while the other seat is empty. Gives the room that is left for the log.
Rect draw_invitation(Canvas& canvas, Rect area, const Scene& scene) {
  constexpr int min_words_width = 24;
  constexpr int max_height = 24;
  const View& view = scene.view;
  area = area.below(std::max(0, area.height - max_height) / 2);
  area.height = std::min(area.height, max_height);

  int bottom = area.bottom() + (area.height > 21 ? 0 : 1);
  // The link for spectators gives way to the code, and is also on the page of help.
  if (view.link.empty() || std::ssize(qr_rows(view.link)) + 3 <= bottom - area.y) {
    bottom = draw_line_to_copy(canvas, area, bottom, "To watch:      ", view.watch_link);
  }
  bottom = draw_line_to_copy(canvas, area, bottom, "In a terminal: ", view.invitation.front());
  bottom = draw_line_to_copy(canvas, area, bottom, "In a browser:  ", view.link);
  area.height = bottom - area.y;

  const Size code =
      draw_qr_code(canvas, {area.x, area.y, area.width - min_words_width, area.height}, view.link);
  const int indent = code.width > 0 ? code.width + 3 : 0;
  const int width = area.width - indent;
  Point at{area.x + indent, area.y + (code.height > 0 ? (area.height - code.height) / 2 : 0) + 1};
  const auto say = [&](std::string_view text, Look look) {
    at.y = draw_paragraph(canvas, at, width, text, look) + 1;
  };
  say("Waiting for an opponent...", bold);
  say(advice_for(view, code.width > 0, canvas.has_unicode()), {});
  say(rules_text(view.state->settings), dim);
  if (!scene.alert.empty()) say("! " + scene.alert, trouble);
  return {at.x, at.y, width, bottom - 1 - at.y};
}

/// A reminder once the match has begun: the command, and the link if one line holds both.
std::string way_in(const View& view, int width) {
  if (view.invitation.empty()) return "";
  std::string text = view.invitation.front();
  const auto fits_with = [&](const std::string& more) {
    return display_width(text + more) <= width;
  };
  if (!view.link.empty() && fits_with(" or " + view.link)) text += " or " + view.link;
  return fits_with("The way in: ") ? "The way in: " + text : text;
}

// What stands above and below the board.

using protocol::State;

constexpr int footer_height = 4;  // The headline, an alert, the line to type on, and the buttons.
constexpr int footer_width = 79;

std::string title_of(const View& view) {
  if (!view.state) return "";
  const State& state = *view.state;
  std::string title = fmt::format("{} · game {}", state.settings.variant, state.game);
  if (!state.room.empty()) title += " · room " + state.room;
  if (state.unrated) title += " · not rated";
  if (view.is_watching()) title += " · watching";
  return view.muted ? title + " · muted" : title;
}

std::string headline_of(const Scene& scene) {
  const View& view = scene.view;
  if (view.question() == Question::confirm) return view.prompt + " (Y/N)";
  if (!view.state) return scene.log.empty() ? "Connecting..." : "Waiting...";
  const auto sending = sending_text(view);
  if (!view.connected) {
    return "The connection is lost. Reconnecting..." + (sending ? " " + *sending : "");
  }
  const State& state = *view.state;
  if (state.status == Status::closed) {
    return state.result ? result_in_words(state) : "The match ended with no result.";
  }
  if (sending) return *sending;
  if (state.result) {
    const bool asked = view.question() == Question::again;
    return fmt::format(
        "{} {}", result_in_words(state),
        asked ? "Would you like to play again? (Y/N)" : "Waiting to hear about another game...");
  }
  if (!state.turn) return "Waiting for an opponent...";
  if (state.held) return waiting_for_maker(state);
  const auto where = where_to_play(state, view.style);
  const std::string mover = who(state, *state.turn);
  return fmt::format("{}{}.", view.mine[*state.turn] ? "Your move, " + mover : mover + " to move",
                     where ? ", " + *where : "");
}

/// A button for each word that is of use now. Its id is the word.
std::vector<Button> buttons_of(const Scene& scene) {
  const View& view = scene.view;
  if (scene.showing_help) return {{"back", "Enter", "Back to the game"}};
  if (view.question() == Question::confirm) return {{"y", "y", "Yes"}, {"n", "n", "No"}};

  std::vector<Button> buttons;
  const auto offer = [&](const std::string& word, bool is_of_use) {
    if (is_of_use) buttons.push_back({word, word, ""});
  };
  if (view.question() == Question::again) buttons = {{"y", "y", "Play again"}, {"n", "n", "Stop"}};
  const bool can_chat = !view.is_practice && !view.in_party && view.state && view.state->players.o;
  offer("help", true);
  offer("hint", view.is_practice && view.is_playing());
  offer("undo", view.is_practice && view.is_playing());
  offer("review", view.state && view.state->opener);
  offer("say", can_chat);
  offer(view.muted ? "unmute" : "mute", can_chat);
  offer("resign", view.is_playing());
  if (view.welcome.wanted && !view.in_party) {
    buttons.insert(buttons.end(), {{"name", "name", "Another name"}, {"me", "me", "That is me"}});
  }
  buttons.push_back(view.is_spectator ? Button{"quit", "q", "Leave"} : Button{"quit", "quit", ""});
  return buttons;
}

void draw_help(Canvas& canvas, Rect area, const View& view) {
  const std::string text = help_text(view) +
                           "\nMove with the arrow keys and Enter, or with a click.\n"
                           "Page Up, Page Down and the wheel scroll the messages.";
  for (bool was_in_list = false; const std::string& line : split_at(text, '\n')) {
    const bool is_in_list = line.starts_with(' ');  // The list of words stands apart.
    if (std::exchange(was_in_list, is_in_list) != is_in_list) ++area.y;
    area.y = draw_paragraph(canvas, {area.x, area.y}, area.width, line);
  }
  const auto add = [&](const std::string& label, const std::string& link) {
    if (!link.empty()) area.y = draw_paragraph(canvas, {area.x, area.y}, area.width, label + link);
  };
  ++area.y;
  add("In a browser: ", view.link);
  add("To watch:     ", view.watch_link);
}

void draw_typing(Canvas& canvas, Point at, const Scene& scene) {
  const View& view = scene.view;
  at.x = canvas.write(at, view.row ? fmt::format("Row {}, column> ", shorten(*view.row, 8)) : "> ",
                      bold);
  const int width = canvas.size().width - at.x;
  scene.typed.draw(canvas, at, width);
  const bool awaits_move = scene.typed.empty() && !view.row && view.question() == Question::move;
  if (!awaits_move || !view.state->position) return;
  const Position& position = *view.state->position;
  const std::string advice =
      fmt::format("Type a move ({}), click a square, or use the arrows and Enter",
                  move_label(position.variant(), position.legal().front(), view.style));
  if (display_width(advice) < width) canvas.write({at.x + 1, at.y}, advice, dim);
}

/// Draws a host's question above row `y`, and gives its first row.
int draw_claim(Canvas& canvas, Point at, const protocol::hosted::Claim& claim) {
  const int top = draw_above(canvas, {at.x, at.y}, "", {});
  const std::vector<Button> buttons{{"give", "Ctrl-G", "Give the name"}, {"ignore", "ignore", ""}};
  constexpr int buttons_width = 34;
  constexpr Look look{.colour = Colour::o, .bold = true};
  const std::string text = claim_text(claim);
  const int width = canvas.size().width - at.x;
  const bool is_one_row = display_width(text) + buttons_width <= width;
  const int x = is_one_row ? canvas.write({at.x, top}, text, look) + 2 : at.x;
  draw_buttons(canvas, {x, top}, canvas.size().width - x, buttons);
  return is_one_row ? top : draw_above(canvas, {at.x, top}, text, look);
}

/// Draws the buttons, the line to type on and any claim, and gives the first row that they take.
int draw_input(Canvas& canvas, int x, const Scene& scene) {
  const Size size = canvas.size();
  std::vector<Button> buttons = buttons_of(scene);
  keep_one_row(buttons, size.width - x);
  canvas.fill({0, size.height - 2, size.width, 2}, " ");
  draw_buttons(canvas, {x, size.height - 1}, size.width - x, buttons);
  draw_typing(canvas, {x, size.height - 2}, scene);
  const auto& claim = scene.view.claim;
  return claim ? draw_claim(canvas, {x, size.height - 2}, *claim) : size.height - 2;
}

/// Draws from the bottom up, so that a long line covers some of the board and is not lost.
void draw_footer(Canvas& canvas, int x, const Scene& scene) {
  int y = draw_input(canvas, x, scene);
  if (!scene.alert.empty() || !scene.view.claim) {  // A claim has the alert's empty row.
    y = draw_above(canvas, {x, y}, scene.alert.empty() ? "" : "! " + scene.alert, trouble);
  }
  y = draw_above(canvas, {x, y}, headline_of(scene), bold);
  const std::string reminder = way_in(scene.view, canvas.size().width - x);
  if (!reminder.empty()) draw_above(canvas, {x, y}, reminder, dim);
}

bool is_inviting(const View& view) {
  return view.state && view.state->status == Status::waiting && view.connected &&
         view.question() != Question::confirm && !view.invitation.empty();
}

constexpr std::size_t max_log = 1000;

/// The middle of the board that must be played, or of the whole grid.
Cell starting_point(const Position& position) {
  const int middle = position.variant().side / 2;
  const auto board = position.game().forced_board();
  return board ? Cell::of(*board, Square(1, 1)) : Cell{.row = middle, .col = middle};
}

}  // namespace

LogFit draw_scene(Canvas& canvas, const Scene& scene) {
  const Size size = canvas.size();
  const Rect middle{
      .x = 1, .y = 1, .width = size.width - 2, .height = size.height - 2 - footer_height};
  draw_title_bar(canvas, title_of(scene.view));

  if (scene.showing_help) {
    draw_help(canvas, middle.below(1), scene.view);
    draw_input(canvas, 1, scene);
    return {};
  }
  if (is_inviting(scene.view)) {
    const int x = std::max(1, (size.width - footer_width) / 2);
    const int bottom = draw_input(canvas, x, scene);
    const Rect area{x, 1, size.width - 2 * x, bottom - 1};
    return draw_log(canvas, draw_invitation(canvas, area, scene), scene);
  }
  MatchLayout layout{.left = 1, .log = middle};
  if (scene.view.state) layout = draw_match(canvas, middle, scene);
  const LogFit fit = draw_log(canvas, layout.log, scene);
  draw_footer(canvas, std::clamp(size.width - footer_width, 1, layout.left), scene);
  return fit;
}

std::optional<Time> MatchPage::update(Time now) {
  while (const auto messages = session_.poll()) {
    const auto before = std::exchange(scene_.view, session_.view()).state;
    const auto& state = scene_.view.state;
    if (before && state && !before->is_same_turn(*state)) {
      scene_.cursor.reset();  // It shows only when asked for, so a stray Enter plays nothing.
      scene_.alert.clear();
    }
    take(*messages);
    if (state && state != before) note_change(*state, before);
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
  const bool means_back = key.is('q') || (key.kind == Kind::escape && scene_.scrolled_back == 0);
  if (means_back && scene_.typed.empty() && session_.view().is_spectator) {
    session_.leave();
    return;
  }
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
    case Kind::end_of_input: session_.quit(); break;
    case Kind::give: take(session_.give_name()); break;
    case Kind::enter: enter(); break;
    case Kind::click: click(key.clicked); break;
    case Kind::up: move_cursor(-1, 0); break;
    case Kind::down: move_cursor(1, 0); break;
    case Kind::left: move_cursor(0, -1); break;
    case Kind::right: move_cursor(0, 1); break;
    case Kind::page_up: scroll(page); break;
    case Kind::page_down: scroll(-page); break;
    case Kind::wheel_up: scroll(1); break;
    case Kind::wheel_down: scroll(-1); break;
    default: break;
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
  const auto& button = std::get<std::string>(target);
  const auto word = word_in(button);
  const View& view = session_.view();
  const bool loses_game = (word == Word::resign && view.is_playing()) ||
                          (word == Word::quit && view.would_lose_by_leaving());
  if (word == Word::say || word == Word::name) {
    const std::string start = button + ' ';
    if (!scene_.typed.text().starts_with(start)) {
      scene_.typed = LineEditor(start + scene_.typed.text());
    }
  } else if (loses_game && scene_.typed.text() != button) {
    scene_.typed = LineEditor(button);
    scene_.alert = fmt::format("To {}, click again or press Enter. Esc carries on.", button);
  } else {
    if (loses_game) scene_.typed = {};
    take(session_.enter(button));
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
      // The first command, and the links, have a place of their own.
      if (message.text != session_.view().invitation.front()) {
        log({Kind::invitation, "Or: " + message.text});
      }
    } else if (message.kind != Kind::link && message.kind != Kind::watch_link &&
               message.kind != Kind::waiting && message.kind != Kind::claim) {
      log(message);
    }
  }
}

/// Drops the other ways in once nobody is awaited. Logs each result, since the next game or match
/// soon takes its place on the screen.
void MatchPage::note_change(const protocol::State& state,
                            const std::optional<protocol::State>& before) {
  if (state.status != Status::waiting) {
    std::erase_if(scene_.log, [](const Message& line) {
      return line.kind == Message::Kind::invitation || line.kind == Message::Kind::other_link;
    });
  }
  if (!state.result || (scene_.view.in_party && !scene_.view.is_spectator)) return;
  if (state.status == Status::closed) {
    take({{Message::Kind::news, fmt::format("That match is over. {} {}.", result_in_words(state),
                                            score_in_words(state))}});
  } else if (before && !before->result) {
    take({{Message::Kind::news, fmt::format("Game {}: {}", state.game, result_in_words(state))}});
  }
}

}  // namespace ttt::client::screen
