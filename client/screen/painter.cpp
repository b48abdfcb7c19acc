#include "client/screen/painter.hpp"

#include <unistd.h>

#include <utility>

// term.h declares these too, but with hundreds of macros named like `lines`, `tab` and `columns`.
extern "C" {
int setupterm(const char* name, int descriptor, int* error);
char* tigetstr(const char* capability);
int tigetnum(const char* capability);
char* tiparm(const char* sequence, ...);
}

namespace ttt::client::screen {
namespace {

/// The terminal's sequence for a capability, or nothing if it has none.
std::string capability(const char* name, int first = 0, int second = 0) {
  const char* pattern = tigetstr(name);
  const char* filled = pattern ? tiparm(pattern, first, second) : nullptr;
  std::string bytes = filled ? filled : "";
  // "$<5>" asks for a delay that only hardware terminals needed.
  for (auto at = bytes.find("$<"); at != std::string::npos; at = bytes.find("$<")) {
    bytes.erase(at, bytes.find('>', at) - at + 1);
  }
  return bytes;
}

/// One colour, as terminals with 8, 256 and 16 million colours number it.
struct Shade {
  int of_8;
  int of_256;
  int rgb;

  int number() const {
    const int colours = tigetnum("colors");
    if (colours > 256) return rgb;
    return colours == 256 ? of_256 : of_8;
  }
};

/// The marks are mid-tones, which read on light and dark backgrounds alike.
Shade shade_of(Colour colour) {
  if (colour == Colour::x) return {6, 32, 0x0087D7};
  if (colour == Colour::o) return {5, 166, 0xD75F00};
  return {1, 197, 0xFF005F};
}

constexpr Shade black{0, 16, 0x080808};  // Direct colour keeps the numbers below 8 for the palette.
constexpr Shade white{7, 231, 0xFFFFFF};

bool load_terminfo(const std::string& name) {
  int error = 0;
  return setupterm(name.c_str(), STDOUT_FILENO, &error) == 0;
}

}  // namespace

std::optional<Painter> Painter::for_terminal(const std::string& name, bool wants_colour) {
  const bool is_known = load_terminfo(name) || load_terminfo("xterm-256color");
  if (!is_known || capability("cup").empty()) return std::nullopt;
  return Painter(wants_colour);
}

// Mode 1000 reports clicks. Mode 1006 numbers them in decimal, without which they end at column
// 223.
std::string Painter::enter() {
  const bool has_mouse = tigetstr("kmous") != nullptr;
  return capability("smcup") + capability("rmam") + (has_mouse ? "\033[?1000h\033[?1006h" : "");
}

std::string Painter::leave() {
  const bool has_mouse = tigetstr("kmous") != nullptr;
  return (has_mouse ? "\033[?1006l\033[?1000l" : "") + capability("sgr0") + capability("smam") +
         capability("cnorm") + capability(tigetstr("rmcup") ? "rmcup" : "clear");
}

std::string Painter::paint(const Canvas& canvas) {
  std::string bytes;
  if (std::ssize(rows_) != canvas.size().height) {
    rows_.assign(static_cast<std::size_t>(canvas.size().height), "");
    bytes = capability("sgr0") + capability("cup") + capability("ed");
  }
  for (int y = 0; y < canvas.size().height; ++y) {
    std::string row = row_of(canvas, y);
    if (row == rows_[y]) continue;
    bytes += capability("cup", y) + row;
    rows_[y] = std::move(row);
  }
  const std::string caret =
      canvas.caret ? capability("cup", canvas.caret->y, canvas.caret->x) + capability("cnorm") : "";
  if (std::exchange(caret_, caret) == caret && bytes.empty()) return "";
  return capability("civis") + bytes + caret;
}

std::string Painter::sequence_for(const Look& look) const {
  std::string bytes = capability("sgr0");
  if (look.bold) bytes += capability("bold");
  if (look.dim) bytes += capability("dim");
  if (look.reverse) bytes += capability("rev");
  if (look.colour == Colour::black_on_white) {  // A camera needs it, whatever NO_COLOR says.
    bytes += capability("setaf", black.number()) + capability("setab", white.number());
  } else if (look.colour != Colour::none && wants_colour_) {
    bytes += capability("setaf", shade_of(look.colour).number());
  }
  return bytes;
}

std::string Painter::row_of(const Canvas& canvas, int y) const {
  const auto is_blank = [](const Canvas::Tile& tile) {
    return tile.text == " " && tile.look == Look();
  };
  int end = canvas.size().width;
  while (end > 0 && is_blank(canvas.at({end - 1, y}))) --end;

  std::string bytes;
  Look look;
  for (int x = 0; x < end; ++x) {
    const Canvas::Tile& tile = canvas.at({x, y});
    if (std::exchange(look, tile.look) != tile.look) bytes += sequence_for(look);
    bytes += tile.text;
  }
  if (look != Look()) bytes += sequence_for({});
  return end < canvas.size().width ? bytes + capability("el") : bytes;
}

}  // namespace ttt::client::screen
