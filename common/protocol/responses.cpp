#include "common/protocol/responses.hpp"

namespace ttt::protocol {

GameRecord record_of(const Match& match, ByMark<std::string> names) {
  return {.variant = std::string(match.variant().name),
          .players = std::move(names),
          .first = match.opener(),
          .moves = match.progress().moves,
          .result = match.result().value()};
}

}  // namespace ttt::protocol
