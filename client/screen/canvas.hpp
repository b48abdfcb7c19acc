#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "common/game/mark.hpp"
#include "common/game/square.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client::screen {

struct Point {
  int x = 0;
  int y = 0;
  bool operator==(const Point&) const = default;
};

struct Size {
  int width = 0;
  int height = 0;
};

struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  Point centre() const { return {.x = x + width / 2, .y = y + height / 2}; }
  int right() const { return x + width - 1; }
  int bottom() const { return y + height - 1; }

  /// What is left without this many rows at the top.
  Rect below(int rows) const { return {x, y + rows, width, height - rows}; }
};

enum class Colour : std::uint8_t { none, x, o, alert, black_on_white };

constexpr Colour colour_of(Mark mark) { return mark == Mark::X ? Colour::x : Colour::o; }

struct Look {
  Colour colour = Colour::none;
  bool bold = false;
  bool dim = false;
  bool reverse = false;
  bool operator==(const Look&) const = default;
};

inline constexpr Look bold{.bold = true};
inline constexpr Look dim{.dim = true};
inline constexpr Look trouble{.colour = Colour::alert, .bold = true};

/// What a click means: nothing, a square of the board, or the button or line with this name.
using Target = std::variant<std::monostate, Cell, std::string>;

/// A screen in memory. Whatever falls outside it is cut off, so any size will do.
class Canvas {
 public:
  struct Tile {
    std::string text = " ";  ///< Empty for the right half of a wide character.
    Look look;
    Target target;
  };

  /// Without `unicode`, each character is replaced by the nearest one in ASCII.
  Canvas(Size size, bool unicode);

  Size size() const { return size_; }
  bool has_unicode() const { return unicode_; }

  /// Gives the column after the text.
  int write(Point at, std::string_view text, Look look = {});
  void fill(Rect area, std::string_view glyph, Look look = {});
  void set_target(Rect area, const Target& target);

  const Tile& at(Point point) const { return tiles_[index_of(point)]; }
  Target target_at(Point point) const;

  /// The text alone, without spaces at the ends of lines.
  std::string to_string() const;

  std::optional<Point> caret;  ///< Where the terminal's cursor shows, if it does.

 private:
  bool contains(Point point) const;
  std::size_t index_of(Point point) const;
  void put(Point point, std::string text, Look look);

  Size size_;
  bool unicode_;
  std::vector<Tile> tiles_;
};

/// The text cut to this many columns, ending in an ellipsis if any was lost.
std::string shorten(std::string_view text, int width);

/// The text in lines of at most this many columns, broken at spaces where it can be.
std::vector<std::string> wrap(std::string_view text, int width);

}  // namespace ttt::client::screen
