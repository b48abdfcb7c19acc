#pragma once

#include <string>
#include <vector>

#include "common/protocol/responses.hpp"
#include "common/text/render.hpp"

namespace ttt::client {

/// A finished game, position by position.
struct Replay {
  struct Step {
    protocol::State state;
    std::string move;     ///< "3. Ada (X) played TL.", or nothing for the empty board.
    std::string mistake;  ///< What that move threw away, and a better one, if it was a mistake.
  };

  /// Throws std::runtime_error if the record breaks the rules.
  Replay(const protocol::GameRecord& game, Style style);

  std::string title;
  std::vector<Step> steps;  ///< The last one holds the result.
};

}  // namespace ttt::client
