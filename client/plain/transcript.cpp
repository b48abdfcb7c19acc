#include "client/plain/transcript.hpp"

#include <fmt/format.h>

#include "client/play/narration.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client::plain {

void Transcript::show(const Messages& messages, const View& view) {
  inviting_ = false;
  for (const Message& message : messages) show(message, view);
  if (view.has_match()) {
    show_changes(view);
  } else {
    shown_.reset();
  }
}

void Transcript::repeat_typing(const View& view, std::string_view typed) {
  if (typed.empty()) return;
  if (!untaken_.front().text.starts_with('\n')) untaken_.insert(untaken_.begin(), {.text = "\n"});
  if (newlines_at_end_ > 0) asked_ = Question::none;
  ask(view);
  write(printable(typed));
}

void Transcript::note_input(std::string_view line) {
  if (echo_) {
    write(printable(line) + '\n');
  } else {
    newlines_at_end_ = 1;
  }
  asked_ = Question::none;
}

void Transcript::finish_line() {
  if (newlines_at_end_ == 0) write("\n");
}

void Transcript::show(const Message& message, const View& view) {
  finish_line();
  if (message.is_trouble()) {
    untaken_.push_back({.is_error = true, .text = message.text + '\n'});
  } else if (message.kind == Message::Kind::invitation) {
    write(std::exchange(inviting_, true) ? "or:\n" : "To play you, a friend runs:\n");
    write(fmt::format("  {}\n", message.text));
  } else if (message.kind == Message::Kind::link) {
    write(
        fmt::format("or opens this in a browser, with nothing to install:\n  {}\n", message.text));
  } else if (message.kind == Message::Kind::watch_link) {
    write(fmt::format("Anyone else can watch at:\n  {}\n", message.text));
  } else {
    write(message.text + '\n');
  }
  if (message.kind == Message::Kind::bad_move && view.uses_grid()) {
    write("Invalid move, try again\n");
    write_paragraph(board_text(*view.state, view.style));
  }
}

void Transcript::show_changes(const View& view) {
  const protocol::State& state = *view.state;
  const auto before = std::exchange(shown_, state);
  const bool new_game = !before || before->game != state.game;
  if (new_game || !before->is_same_turn(state)) asked_ = Question::none;

  if (new_game || before->ply != state.ply) {
    write_paragraph(board_text(state, view.style));
    if (state.turn && !view.mine[*state.turn]) {
      write(fmt::format("Waiting for {} to move...\n", who(state, *state.turn)));
    }
  }
  if (state.result && (new_game || !before->result)) {
    write_paragraph(result_text(*state.result) + '\n');
    write_paragraph(scoreboard(state.score));
  }
  for (const Mark mark : both_marks) {
    const bool just_agreed = state.again[mark] && (new_game || !before->again[mark]);
    if (view.mine[mark] && just_agreed && state.status == Status::over) {
      write(fmt::format("Waiting for {} to answer...\n", who(state, opponent(mark))));
    }
  }
}

void Transcript::ask(const View& view) {
  if (view.question() == Question::none || view.question() == asked_) return;
  asked_ = view.question();
  const protocol::State& state = *view.state;
  finish_line();
  if (asked_ == Question::confirm) {
    write(view.prompt + " (Y/N) ");
  } else if (asked_ == Question::again) {
    write("Would you like to play again? (Y/N) ");
  } else if (view.row) {
    write(fmt::format("Enter column (0-{}): ", state.variant()->side - 1));
  } else {
    if (const auto where = where_to_play(state, view.style)) {
      write(fmt::format("Play {}.\n", *where));
    }
    write(view.uses_grid()
              ? fmt::format("Player {}'s turn:\nEnter row (0-{}): ", name_of(*state.turn),
                            state.variant()->side - 1)
              : fmt::format("Enter move for {}: ", name_of(*state.turn)));
  }
}

void Transcript::write(std::string_view text) {
  if (untaken_.empty() || untaken_.back().is_error) untaken_.emplace_back();
  untaken_.back().text += text;
  for (const char c : text) newlines_at_end_ = c == '\n' ? newlines_at_end_ + 1 : 0;
}

/// Whole lines, with one blank line before and after.
void Transcript::write_paragraph(std::string_view text) {
  while (newlines_at_end_ < 2) write("\n");
  write(text);
  write("\n");
}

}  // namespace ttt::client::plain
