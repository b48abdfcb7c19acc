#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "client/arena/forfeit.hpp"
#include "common/engine/review.hpp"
#include "common/engine/strategy.hpp"
#include "common/protocol/responses.hpp"

namespace ttt::client {

/// One game between two bots, as it went. X opens.
struct Bout {
  ByMark<std::size_t> bots;
  const Variant* variant = &default_variant();
  bool is_reviewed = false;
  protocol::GameRecord record;
  std::vector<Cell> moves;
  std::vector<engine::Mistake> mistakes;  ///< The referee finds them in classic alone.
  std::optional<Forfeit> forfeit;         ///< By the side that was to move next.

  bool has_moved(Mark mark) const { return moves.size() > (mark == Mark::X ? 0U : 1U); }
  bool is_forfeited_by(Mark mark) const { return forfeit && record.result.winner != mark; }
  Mark side_of(std::size_t bot) const { return bots.x == bot ? Mark::X : Mark::O; }

  std::vector<Position> positions() const {
    return positions_in(*variant, Mark::X, {moves.begin(), moves.end()});
  }
};

/// Plays one game. Gives nothing if it was stopped.
std::optional<Bout> referee(const Variant& variant, const ByMark<engine::Strategy*>& players,
                            const ByMark<std::string>& names, const std::stop_token& stop);

}  // namespace ttt::client
