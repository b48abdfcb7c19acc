#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "common/engine/solver.hpp"
#include "common/engine/strategy.hpp"
#include "common/protocol/responses.hpp"

namespace ttt::client {

/// One game between two strategies, as it went.
struct Bout {
  struct Slip {
    Mark by;
    Board before;
    Square played;
    engine::Mistake mistake;
  };

  protocol::GameRecord record;
  std::vector<Slip> slips;     ///< In classic alone.
  std::string forfeit_report;  ///< Empty unless the loser forfeited.
};

/// Plays one game, which X opens. Gives nothing if it was stopped.
std::optional<Bout> referee(const Variant& variant, const ByMark<engine::Strategy*>& players,
                            const ByMark<std::string>& names, const std::stop_token& stop);

}  // namespace ttt::client
