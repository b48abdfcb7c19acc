#include "common/text/qr.hpp"

#include <qrencode.h>

#include <array>
#include <cerrno>
#include <memory>
#include <system_error>

#include "common/text/unicode.hpp"

namespace ttt {
namespace {

/// In many fonts a block stops short of its cell's top, and the white line that is left defeats a
/// scanner. The background fills the whole cell, so a black top is drawn in reverse video.
std::string without_gap(const std::string& block) {
  if (block == "█") return "\x1b[7m \x1b[27m";
  if (block == "▀") return "\x1b[7m▄\x1b[27m";
  return block;
}

}  // namespace

std::vector<std::string> qr_rows(const std::string& text) {
  // A screen is never torn or dirty, so the least error correction will do, and gives a small code.
  const std::unique_ptr<QRcode, decltype(&QRcode_free)> code(
      QRcode_encodeString(text.c_str(), 0, QR_ECLEVEL_L, QR_MODE_8, 1), &QRcode_free);
  if (!code) throw std::system_error(errno, std::generic_category(), "Cannot make a QR code");

  const int width = code->width;
  const auto is_black = [&](int x, int y) {
    return x >= 0 && x < width && y >= 0 && y < width && (code->data[y * width + x] & 1) != 0;
  };
  constexpr int margin = 2;  // Half of the standard's, so that an invitation fits 24 rows.
  constexpr std::array blocks{" ", "▄", "▀", "█"};
  std::vector<std::string> rows;
  for (int y = -margin; y < width + margin; y += 2) {
    std::string& row = rows.emplace_back();
    for (int x = -margin; x < width + margin; ++x) {
      row += blocks.at((is_black(x, y) ? 2 : 0) + (is_black(x, y + 1) ? 1 : 0));
    }
  }
  return rows;
}

std::string qr_lines(const std::string& text) {
  std::string lines;
  // Colours 16 and 231 are pure black and white; themes change only the first sixteen.
  for (const std::string& row : qr_rows(text)) {
    lines += "\x1b[38;5;16;48;5;231m";
    for (const Glyph& block : glyphs(row)) lines += without_gap(block.text);
    lines += "\x1b[0m\n";
  }
  return lines;
}

}  // namespace ttt
