// Boards as lines of plain text.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>

#include "common/game/board.hpp"
#include "common/game/position.hpp"

namespace ttt {

/// How squares are labelled and typed: `TL`, or a row and a column.
enum class Style : std::uint8_t { letters, grid };

std::string render(const Board& board, Style style);

std::string render(const Position& position, Style style);

/// Writes the `letters` style.
std::ostream& operator<<(std::ostream& out, const Board& board);

}  // namespace ttt
