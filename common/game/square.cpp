#include "common/game/square.hpp"

#include "common/game/typing.hpp"

namespace ttt {

std::optional<Square> Square::named(std::string_view text) {
  const std::string name = uppercase(trim(text));
  if (name.size() != 2) return std::nullopt;
  const std::size_t row = row_letters.find(name[0]);
  const std::size_t col = column_letters.find(name[1]);
  return row < 3 && col < 3 ? std::optional(Square((3 * row) + col)) : std::nullopt;
}

}  // namespace ttt
