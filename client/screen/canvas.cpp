#include "client/screen/canvas.hpp"

#include <algorithm>
#include <utility>

#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client::screen {
namespace {

char nearest_ascii(std::string_view glyph) {
  constexpr std::string_view lookalikes =
      "─- │| ┼+ ┌+ ┐+ └+ ┘+ ═= ║# ╔# ╗# ╚# ╝# ·. …~ ▸> →> ←< █# ●* ↑^ ↓v –-";
  if (is_ascii(glyph.front())) return glyph.front();
  const std::size_t at = lookalikes.find(glyph);
  return at == std::string_view::npos ? '?' : lookalikes[at + glyph.size()];
}

}  // namespace

Canvas::Canvas(Size size, bool unicode)
    : size_(size), unicode_(unicode), tiles_(static_cast<std::size_t>(size.width) * size.height) {}

int Canvas::write(Point at, std::string_view text, Look look) {
  for (const Glyph& glyph : glyphs(text)) {
    const Point last{.x = at.x + glyph.width - 1, .y = at.y};
    if (contains(at) && contains(last)) {
      const std::string ascii(1, nearest_ascii(glyph.text));
      put(at, unicode_ ? glyph.text : ascii, look);
      if (glyph.width > 1) put(last, unicode_ ? "" : ascii, look);
    }
    at.x += glyph.width;
  }
  return at.x;
}

void Canvas::fill(Rect area, std::string_view glyph, Look look) {
  std::string row;
  for (int x = 0; x < area.width; ++x) row += glyph;
  for (int y = area.y; y <= area.bottom(); ++y) write({.x = area.x, .y = y}, row, look);
}

void Canvas::set_target(Rect area, const Target& target) {
  for (int y = area.y; y <= area.bottom(); ++y) {
    for (int x = area.x; x <= area.right(); ++x) {
      if (contains({x, y})) tiles_[index_of({x, y})].target = target;
    }
  }
}

Target Canvas::target_at(Point point) const {
  return contains(point) ? at(point).target : Target();
}

std::string Canvas::to_string() const {
  std::string text;
  for (int y = 0; y < size_.height; ++y) {
    for (int x = 0; x < size_.width; ++x) text += at({x, y}).text;
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

bool Canvas::contains(Point point) const {
  return point.x >= 0 && point.x < size_.width && point.y >= 0 && point.y < size_.height;
}

std::size_t Canvas::index_of(Point point) const {
  return static_cast<std::size_t>(point.y) * size_.width + point.x;
}

void Canvas::put(Point point, std::string text, Look look) {
  const std::size_t index = index_of(point);
  // Writing over one half of a wide character blanks the other.
  if (tiles_[index].text.empty()) tiles_[index - 1].text = " ";
  if (point.x + 1 < size_.width && tiles_[index + 1].text.empty()) tiles_[index + 1].text = " ";
  tiles_[index].text = std::move(text);
  tiles_[index].look = look;
}

std::string shorten(std::string_view text, int width) {
  if (display_width(text) <= width) return std::string(text);
  std::string kept;
  for (const Glyph& glyph : glyphs(text)) {
    width -= glyph.width;
    if (width < 1) break;
    kept += glyph.text;
  }
  return kept + "…";
}

std::vector<std::string> wrap(std::string_view text, int width) {
  std::vector<std::string> lines;
  std::string line;
  int used = 0;
  for (const Glyph& glyph : glyphs(text)) {
    line += glyph.text;
    used += glyph.width;
    if (used <= width || used == glyph.width) continue;
    const auto space = line.rfind(' ');
    const bool at_space = space != std::string::npos && space > 0;
    const auto cut = at_space ? space : line.size() - glyph.text.size();
    lines.push_back(line.substr(0, cut));
    line.erase(0, at_space ? cut + 1 : cut);
    used = display_width(line);
  }
  if (!line.empty()) lines.push_back(line);
  return lines;
}

}  // namespace ttt::client::screen
