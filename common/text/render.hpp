// Pictures made of text: boards, and QR codes.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

#include "common/game/board.hpp"
#include "common/game/position.hpp"

namespace ttt {

/// How squares are labelled and typed: `TL`, or a row and a column.
enum class Style : std::uint8_t { letters, grid };

std::string render(const Board& board, Style style);

std::string render(const Position& position, Style style);

/// Writes the `letters` style.
std::ostream& operator<<(std::ostream& out, const Board& board);

/// A QR code without its margin: a string for each row, with `#` for black and `.` for white.
std::vector<std::string> qr_squares(const std::string& text);

/// Two squares of a QR code, one above the other, as one character that is black on white.
///
/// In many fonts a block stops short of its cell's top, and the white line that is left defeats a
/// scanner. The background fills the whole cell, so a black top is drawn in reverse video.
struct QrBlock {
  std::string_view glyph;
  bool reverse = false;
  bool operator==(const QrBlock&) const = default;
};

/// Draw the rows black on white whatever the terminal's own colours, since many scanners do not
/// read an inverted code. They include a white margin. Up to 53 bytes of text take at most 33
/// columns by 17 rows, and up to 78 bytes 37 by 19. Throws if the text is too long for any code.
std::vector<std::vector<QrBlock>> qr_rows(const std::string& text);

/// The escape sequence for black on white, whatever the terminal's theme.
std::string_view black_on_white();

/// The same rows as lines to print, with the escape sequences that make them black on white.
std::string qr_lines(const std::string& text);

}  // namespace ttt
