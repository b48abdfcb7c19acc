#include "client/play/view.hpp"

namespace ttt::client {

Question View::question() const {
  if (!prompt.empty()) return Question::confirm;
  if (!state || awaiting_answer) return Question::none;
  if (state->status == Status::playing && mine[*state->turn]) return Question::move;
  for (const Mark mark : both_marks) {
    if (state->status == Status::over && mine[mark] && !state->again[mark]) return Question::again;
  }
  return Question::none;
}

}  // namespace ttt::client
