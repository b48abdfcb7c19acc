#include "client/play/replay.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "client/play/narration.hpp"
#include "common/engine/solver.hpp"

namespace ttt::client {
namespace {

std::string criticise(const protocol::State& before, Cell played, Style style) {
  if (!before.variant()->is_classic()) return "";
  const auto mistake =
      engine::find_mistake(Board(before.position->game().cells()), *before.turn, played.square());
  if (!mistake) return "";
  return fmt::format("Mistake: that threw away a {}. {} was better.",
                     mistake->thrown_away == engine::Outcome::win ? "win" : "draw",
                     move_label(*before.variant(), Cell::at(mistake->better.index()), style));
}

}  // namespace

Replay::Replay(const protocol::GameRecord& game, Style style) {
  const Variant* variant = find_variant(game.variant);
  if (!variant) {
    throw std::runtime_error(
        fmt::format("Game {} is of a variant, {}, that needs a newer ttt.", game.id, game.variant));
  }
  // O opens the second game of an alternating match.
  Match match(*variant, First::alternate, Progress{.game = game.first == Mark::X ? 1 : 2});
  const auto state = [&] {
    return protocol::state_of(match, {.x = game.players.x, .o = game.players.o});
  };

  steps.push_back({.state = state()});
  for (const std::string& move : game.moves) {
    const protocol::State before = steps.back().state;
    if (const Refused refused = match.play(match.turn(), move)) {
      throw std::runtime_error(fmt::format("Game {} cannot be replayed past move {}: {}", game.id,
                                           steps.size() - 1, refused->text));
    }
    const protocol::State after = state();
    steps.push_back({.state = after,
                     .move = fmt::format("{}. {} played {}.", after.ply, who(after, *before.turn),
                                         *last_move_label(after, style)),
                     .mistake = criticise(before, match.moves().back(), style)});
  }

  protocol::State& last = steps.back().state;
  if (!last.result) last.result = game.result;
  last.status = Status::over;
  last.halt();
  title = fmt::format("Game {}: {} against {}, {}", game.id, who(last, Mark::X), who(last, Mark::O),
                      game.variant);
}

}  // namespace ttt::client
