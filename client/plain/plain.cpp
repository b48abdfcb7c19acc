#include "client/plain/plain.hpp"

#include <fmt/core.h>

#include <iostream>

#include "client/plain/transcript.hpp"
#include "client/play/narration.hpp"
#include "common/game/typing.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client::plain {

void play(Session& session, LineInput& input) {
  const Signals signals;
  Transcript transcript(std::cout, std::cerr, !input.is_terminal());
  const auto show_next_event = [&] {
    const auto messages = session.poll();
    if (messages) transcript.show(*messages, session.view());
    return messages.has_value();
  };

  while (!session.ended() && signals.take().empty() && std::cout) {
    // A script waits for its turn. A person is heard at once, so that what they type out of turn is
    // refused then, and never played later.
    const bool listening = !session.is_leaving() &&
                           (input.is_terminal() || session.view().question() != Question::none);
    if (const auto line = listening ? input.next() : std::nullopt) {
      transcript.note_input(*line);
      transcript.show(session.enter(*line), session.view());
      show_next_event();  // A local table has answered already, and the next line depends on it.
    } else if (listening && input.has_ended()) {
      if (input.is_terminal() && terminal_has_vanished()) break;
      session.quit();
    } else if (!show_next_event()) {
      wait_for({signals.descriptor(), session.descriptor(), listening ? input.descriptor() : -1});
    }
  }
  transcript.finish_line();
}

void print_replay(std::ostream& out, const Replay& replay, Style style) {
  out << replay.title << "\n\n";
  for (const Replay::Step& step : replay.steps) {
    if (step.move.empty()) continue;
    out << step.move << '\n';
    if (!step.mistake.empty()) out << step.mistake << '\n';
    out << '\n' << board_text(step.state, style) << '\n';
  }
  const protocol::State& last = replay.steps.back().state;
  if (const auto ending = explain_ending(last)) out << *ending << '\n';
  out << result_text(*last.result) << '\n';
}

std::optional<std::size_t> pick(const std::string& heading, const std::vector<std::string>& choices,
                                LineInput& input) {
  std::cout << heading << '\n';
  for (std::size_t i = 0; i < choices.size(); ++i) {
    std::cout << fmt::format("  {}. {}\n", i + 1, choices[i]);
  }
  while (true) {
    std::cout << fmt::format("Choose 1-{} (Enter for 1): ", choices.size()) << std::flush;
    auto line = input.next();
    for (; !line && !input.has_ended(); line = input.next()) wait_for({input.descriptor()});
    if (!line || !input.is_terminal()) std::cout << printable(line.value_or("")) << '\n';
    if (!line || lowercase(*line) == "quit") return std::nullopt;
    const int number = line->empty() ? 1 : parse_int(*line).value_or(0);
    if (number >= 1 && number <= std::ssize(choices)) return static_cast<std::size_t>(number - 1);
    std::cerr << "Type one of the numbers in the list, or quit.\n";
  }
}

}  // namespace ttt::client::plain
