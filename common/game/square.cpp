#include "common/game/square.hpp"

#include "common/game/typing.hpp"

namespace ttt {

std::optional<Square> Square::named(std::string_view text) {
  const std::string name = uppercase(trim(text));
  for (const Square square : all_squares) {
    if (square.name() == name) return square;
  }
  return std::nullopt;
}

}  // namespace ttt
