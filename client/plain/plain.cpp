#include "client/plain/plain.hpp"

#include <iostream>

#include "client/plain/replay_lines.hpp"

namespace ttt::client::plain {
namespace {

class Dialogue {
 public:
  Dialogue(Loop& loop, Session& session, LineInput& input)
      : loop_(loop), session_(session), input_(input), transcript_(!input.is_terminal()) {}

  void run() {
    while (!session_.ended() && !loop_.is_interrupted() && std::cout) {
      catch_up();
      if (session_.ended()) break;
      transcript_.ask(session_.view());
      print(loop_, transcript_.take());

      if (const auto line = is_listening() ? input_.next() : std::nullopt) {
        transcript_.note_input(*line);
        transcript_.show(session_.enter(*line), session_.view());
      } else if (is_listening() && input_.has_ended()) {
        if (input_.is_terminal() && terminal_has_vanished()) break;
        session_.leave();
      } else {
        loop_.wait({.readable = is_listening() ? input_.descriptor() : -1});
      }
    }
    if (loop_.is_interrupted() && input_.is_terminal()) transcript_.note_interruption();
    transcript_.finish_line();
    print(loop_, transcript_.take());
  }

 private:
  /// A script waits for its turn. A person is heard at once, so that what they type out of turn is
  /// refused then, and never played later.
  bool is_listening() const {
    return !session_.is_leaving() &&
           (input_.is_terminal() || session_.view().question() != Question::none);
  }

  void catch_up() {
    while (const auto messages = session_.poll()) transcript_.show(*messages, session_.view());
    if (const auto game = session_.take_review()) {
      print(loop_, transcript_.take());
      print_review(loop_, input_, *game, session_.view().style);
    }
  }

  Loop& loop_;
  Session& session_;
  LineInput& input_;
  Transcript transcript_;
};

}  // namespace

void play(Loop& loop, Session& session, LineInput& input) { Dialogue(loop, session, input).run(); }

void print(Loop& loop, const std::vector<Text>& pieces) {
  if (pieces.empty()) return;
  loop.write([&] {
    for (const Text& piece : pieces) {
      (piece.is_error ? std::cerr : std::cout) << piece.text << std::flush;
    }
  });
  if (loop.is_interrupted()) std::cout.clear();  // A write that Ctrl-C broke is no failure.
}

}  // namespace ttt::client::plain
