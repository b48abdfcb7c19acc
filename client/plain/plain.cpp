#include "client/plain/plain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <utility>

#include "client/play/narration.hpp"
#include "common/game/typing.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client::plain {
namespace {

bool goes_back(const std::string& line) {
  const std::string word = lowercase(line);
  return word == "q" || word == "quit" || word == "exit" || word == "back";
}

void show_what_is_being_sent(Transcript& transcript, const View& view) {
  if (const auto sending = sending_text(view)) transcript.show({{.text = *sending}}, view);
}

std::string move_lines(const Replay& replay, const Replay::Step& step) {
  std::string text = step.move;
  if (replay.has_estimates() && !step.state.result) {
    text += ' ' + chances_text(step.assessment, step.state);
  }
  return text + '\n' + (step.mistake.empty() ? "" : step.mistake + '\n');
}

}  // namespace

void print(Loop& loop, const std::vector<Text>& pieces) {
  if (pieces.empty()) return;
  loop.write([&] {
    for (const Text& piece : pieces) {
      (piece.is_error ? std::cerr : std::cout) << piece.text << std::flush;
    }
  });
  if (loop.is_interrupted()) std::cout.clear();  // A write that Ctrl-C broke is no failure.
}

// A match.

void LineInterface::play(Session& session) {
  Transcript transcript(!input_.is_terminal());
  std::optional<Time> reply_due;  // After it, a person is told that their line is still on its way.
  while (!session.ended() && !loop_.is_interrupted() && std::cout) {
    show_news(transcript, session);
    if (session.ended()) break;
    if (reply_due && Clock::now() >= *reply_due) {
      reply_due.reset();
      show_what_is_being_sent(transcript, session.view());
    }
    print_and_ask(transcript, session.view());

    const bool listens = listens_in(session);
    if (const auto line = listens ? input_.next() : std::nullopt) {
      if (input_.is_terminal()) reply_due = Clock::now() + std::chrono::seconds(1);
      transcript.note_input(*line);
      transcript.show(session.enter(*line), session.view());
    } else if (listens && input_.has_ended()) {
      if (input_.is_terminal() && terminal_has_vanished()) break;
      session.leave();
    } else {
      loop_.wait({.readable = listens ? input_.descriptor() : -1, .deadline = reply_due});
    }
  }
  if (loop_.is_interrupted() && input_.is_terminal()) transcript.note_interruption();
  transcript.finish_line();
  print(loop_, transcript.take());
}

/// A script waits for its turn. A person is heard at once, so that what they type out of turn is
/// refused then, and never played later.
bool LineInterface::listens_in(const Session& session) const {
  return !session.is_leaving() &&
         (input_.is_terminal() || session.view().question() != Question::none);
}

void LineInterface::show_news(Transcript& transcript, Session& session) {
  while (const auto messages = session.poll()) transcript.show(*messages, session.view());
  if (const auto game = session.take_review()) {
    print(loop_, transcript.take());
    print_review(*game, session.view().style);
  }
}

void LineInterface::print_and_ask(Transcript& transcript, const View& view) {
  transcript.ask(view);
  if (transcript.has_untaken()) transcript.repeat_typing(view, input_.take_over_line());
  print(loop_, transcript.take());
}

// Menus.

std::function<void()> LineInterface::choose(const MenuSource& source, Visit& visit) {
  tell_outcome(visit);
  if (input_.has_ended() && !outlasts_input(source())) return {};

  Menu menu = loaded(source);
  if (menu.skip_to) return menu.skip_to;

  MenuLines lines;
  say('\n' + lines.list(menu) + prompt_of(menu));
  while (true) {
    const auto line = listens_at(menu) ? take_line() : std::nullopt;
    if (line ? goes_back(*line) : input_.has_ended() && !outlasts_input(menu)) return {};
    const Item* item = line ? lines.find(menu, *line) : nullptr;
    if (item && item->action) return item->action;

    if (item) change(*item->setting);
    if (!line) wait(menu.refresh_at, listens_at(menu));
    menu = source();
    if (menu.skip_to) break;
    if (item || line == "") {
      say('\n' + lines.list(menu) + prompt_of(menu));
      continue;
    }
    tell_changes(lines.changes(menu), menu, line.has_value());
  }
  say("\n");
  return menu.skip_to;
}

void LineInterface::tell_outcome(const Visit& visit) {
  if (!visit.failure.empty()) std::cerr << visit.failure << '\n';
  if (!visit.news.empty()) say(visit.news + '\n');
}

void LineInterface::tell_changes(const std::string& changes, const Menu& menu, bool after_a_miss) {
  if (after_a_miss) {
    std::cerr << "That is not in the list, or it has gone.\n";
    say(changes + prompt_of(menu));
  } else if (!changes.empty()) {
    say((listens_at(menu) ? "\n" : "") + changes + prompt_of(menu) + input_.take_over_line());
  }
}

bool LineInterface::outlasts_input(const Menu& menu) const {
  return menu.runs_by_itself && !input_.is_terminal();
}

bool LineInterface::listens_at(const Menu& menu) const {
  return !outlasts_input(menu) || (!input_.has_ended() && !menu.choices().empty());
}

std::string LineInterface::prompt_of(const Menu& menu) const {
  if (!listens_at(menu)) return "";
  return fmt::format("Choose a number or a letter (Enter {}, q {}): ",
                     menu.on_enter.empty() ? "lists them again" : "starts",
                     menu.is_home ? "quits" : "goes back");
}

std::optional<std::string> LineInterface::ask(const Prompt& prompt) {
  const std::string usual =
      prompt.suggestion.empty() ? "" : fmt::format(" (Enter for {})", prompt.suggestion);
  while (const auto line = await_line(prompt.text + usual + "\n> ")) {
    std::string answer(line->empty() ? prompt.suggestion : trim_spaces(*line));
    const auto fault = prompt.fault_of(answer);
    if (!fault) return answer;
    if (answer.empty()) break;
    std::cerr << printable(*fault) << '\n';
  }
  return std::nullopt;
}

/// A script's answer must not be read before the list that it answers is there.
Menu LineInterface::loaded(const MenuSource& source) {
  while (true) {
    Menu menu = source();
    if (!menu.is_loading || menu.skip_to) return menu;
    wait(menu.refresh_at, false);
  }
}

/// Once nobody reads the output, there is no reason to go on.
void LineInterface::say(const std::string& text) {
  print(loop_, {{.text = printable_lines(text)}});
  if (!std::cout) throw Interrupted();
}

void LineInterface::wait(std::optional<Time> deadline, bool for_input) {
  if (!loop_.is_interrupted()) {
    loop_.wait({.readable = for_input ? input_.descriptor() : -1, .deadline = deadline});
  }
  if (loop_.is_interrupted()) throw Interrupted();
}

/// A script's lines are echoed, as a terminal would echo a person's.
std::optional<std::string> LineInterface::take_line() {
  auto line = input_.next();
  if (line ? !input_.is_terminal() : input_.has_ended()) say(line.value_or("") + '\n');
  return line;
}

std::optional<std::string> LineInterface::await_line(const std::string& prompt) {
  say(prompt);
  auto line = take_line();
  for (; !line && !input_.has_ended(); line = take_line()) wait(std::nullopt, true);
  return line;
}

void LineInterface::change(Setting& setting) {
  Section options;
  for (std::size_t i = 0; i < setting.options.size(); ++i) {
    const Setting::Option& option = setting.options[i];
    options.items.push_back({.id = option.name,
                             .cells = {option.name, option.meaning},
                             .action = [&setting, i] { setting.chosen = i; }});
  }
  Visit visit;
  const auto action =
      choose([&] { return Menu{.title = setting.label, .sections = {options}}; }, visit);
  if (action) action();
}

// Replays.

void LineInterface::replay(std::span<const protocol::GameRecord> games, std::size_t index,
                           const ReplayOptions& options) {
  Replay replay(games[index], options.style);
  if (!options.is_one_of_many) replay.annotate(replay.review_thoroughly().value());
  std::string text = replay.title() + "\n\n";
  for (const Replay::Step& step : replay.steps()) {
    if (step.move.empty()) continue;
    if (options.plays_itself) {
      print(loop_, {{.text = std::exchange(text, "")}});
      if (std::cout) loop_.sleep_until(Clock::now() + options.step_time);
      if (!std::cout || loop_.is_interrupted()) return;
    }
    text += move_lines(replay, step) + '\n' + board_text(step.state, options.style) + '\n';
  }
  for (const std::string& line : replay.ending()) text += line + '\n';
  print(loop_, {{.text = text + result_text(*replay.steps().back().state.result) + '\n'}});
}

/// Reviews a game that has just been played, and prints the moves without their boards.
void LineInterface::print_review(const protocol::GameRecord& game, Style style) {
  Replay replay(game, style);
  replay.annotate(replay.review_thoroughly().value());
  std::string text;
  for (const Replay::Step& step : replay.steps()) {
    if (!step.move.empty()) text += move_lines(replay, step);
  }
  if (std::ranges::all_of(replay.steps(), &std::string::empty, &Replay::Step::mistake)) {
    text +=
        replay.has_estimates() ? "No single move decided this game.\n" : "Nobody made a mistake.\n";
  }
  print(loop_, {{.text = text}});
}

}  // namespace ttt::client::plain
