#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/game/mark.hpp"
#include "common/game/square.hpp"

namespace ttt {

/// The ways that a game ends. They are text, because a client must carry ones it does not know.
namespace reason {
inline constexpr std::string_view line = "line";
inline constexpr std::string_view full = "full";
inline constexpr std::string_view majority = "majority";
inline constexpr std::string_view resign = "resign";
inline constexpr std::string_view left = "left";
inline constexpr std::string_view timeout = "timeout";
inline constexpr std::string_view forfeit = "forfeit";  ///< A bot program broke the arena's rules.
}  // namespace reason

struct Result {
  std::optional<Mark> winner;  ///< Nobody, in a draw.
  std::string reason;
  std::vector<std::string> line;  ///< The three squares (or boards) that won, if a line did.

  static Result of(std::optional<Mark> winner, std::string_view reason) {
    return {.winner = winner, .reason = std::string(reason), .line = {}};
  }

  static Result by_line(Mark winner, const Line& line) {
    Result result = of(winner, reason::line);
    for (const Square square : line) result.line.emplace_back(square.name());
    return result;
  }

  bool operator==(const Result&) const = default;
};

}  // namespace ttt
