#include "common/protocol/state.hpp"

#include "common/text/render.hpp"

namespace ttt::protocol {

State state_of(const Match& match, const ByMark<std::string_view>& names) {
  const Variant& variant = match.variant();
  State state;
  state.settings.variant = variant.name;
  state.settings.first = match.first();
  state.game = match.game_number();
  state.ply = std::ssize(match.moves());
  state.status = match.status();
  for (const Mark mark : both_marks) {
    state.players[mark] = Occupant{.name = std::string(names[mark])};
  }
  state.board = match.game().cells();
  if (!match.moves().empty()) state.last = variant.name_of(match.moves().back());
  if (state.status == Status::playing) {
    state.turn = match.turn();
    const std::vector<Cell> legal = match.game().legal();
    state.legal.reserve(legal.size());
    for (const Cell cell : legal) state.legal.push_back(variant.name_of(cell));
  }
  state.again = match.again();
  state.rendering = render(state.board, Style::letters);
  state.result = match.result();
  state.score = match.score();
  return state;
}

}  // namespace ttt::protocol
