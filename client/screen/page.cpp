#include "client/screen/page.hpp"

#include <algorithm>

#include "common/text/render.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client::screen {
namespace {

int width_of(const Button& button) {
  return display_width(button.key) + 2 +
         (button.label.empty() ? 0 : display_width(button.label) + 1);
}

int gap_after(const Button& button) { return button.label.empty() ? 1 : 2; }

void draw_button(Canvas& canvas, Point at, const Button& button, bool is_selected) {
  canvas.set_target({at.x, at.y, width_of(button), 1}, button.id);
  const Look bracket{.dim = !is_selected, .reverse = is_selected};
  at.x = canvas.write(at, "[", bracket);
  at.x = canvas.write(at, button.key, {.bold = true, .reverse = is_selected});
  at.x = canvas.write(at, "]", bracket);
  if (!button.label.empty()) canvas.write(at, " " + button.label, {.reverse = is_selected});
}

/// Room for the longest chat line in any script. It bounds a paste.
constexpr std::size_t max_typed_bytes = 1024;

// Each of these gives a length in bytes. A glyph is a character with its accents.

std::size_t first_glyph(std::string_view text) {
  const auto all = glyphs(text);
  return all.empty() ? text.size() : all.front().text.size();
}

std::size_t last_glyph(std::string_view text) {
  const auto all = glyphs(text);
  return all.empty() ? text.size() : all.back().text.size();
}

std::size_t first_word(std::string_view text) {
  return std::min(text.find(' ', text.find_first_not_of(' ')), text.size());
}

std::size_t last_word(std::string_view text) {
  const auto space = text.rfind(' ', text.find_last_not_of(' '));
  return space == std::string_view::npos ? text.size()
                                         : std::max<std::size_t>(text.size() - space - 1, 1);
}

}  // namespace

void draw_title_bar(Canvas& canvas, std::string_view title) {
  const int width = canvas.size().width;
  canvas.fill({0, 0, width, 1}, " ", {.reverse = true});
  const int x = canvas.write({1, 0}, "ttt", {.bold = true, .reverse = true}) + 2;
  canvas.write({x, 0}, shorten(title, width - x), {.reverse = true});
}

int draw_paragraph(Canvas& canvas, Point at, int width, std::string_view text, Look look) {
  for (const std::string& line : wrap(text, width)) canvas.write({at.x, at.y++}, line, look);
  return at.y;
}

int draw_above(Canvas& canvas, Point at, std::string_view text, Look look) {
  const int width = canvas.size().width - at.x;
  const int rows = std::max(1, static_cast<int>(wrap(text, width).size()));
  at.y -= rows;
  canvas.fill({0, at.y, canvas.size().width, rows}, " ");
  draw_paragraph(canvas, at, width, text, look);
  return at.y;
}

Size draw_qr_code(Canvas& canvas, Rect area, const std::string& link) {
  if (link.empty() || !canvas.has_unicode()) return {};
  const auto rows = qr_rows(link);
  const Size size{static_cast<int>(rows.front().size()), static_cast<int>(rows.size())};
  if (size.width > area.width || size.height > area.height) return {};
  int y = area.y + (area.height - size.height) / 2;
  for (const std::vector<QrBlock>& row : rows) {
    int x = area.x;
    for (const auto [glyph, reverse] : row) {
      x = canvas.write({x, y}, glyph, {.colour = Colour::black_on_white, .reverse = reverse});
    }
    ++y;
  }
  return size;
}

int draw_buttons(Canvas& canvas, Point at, int width, const std::vector<Button>& buttons,
                 std::string_view selected) {
  std::vector<Point> places;
  Point next;
  for (const Button& button : buttons) {
    if (next.x > 0 && next.x + width_of(button) > width) next = {.x = 0, .y = next.y + 1};
    places.push_back(next);
    next.x += width_of(button) + gap_after(button);
  }
  const int top = at.y - next.y;
  for (std::size_t i = 0; i < buttons.size(); ++i) {
    draw_button(canvas, {at.x + places[i].x, top + places[i].y}, buttons[i],
                buttons[i].id == selected);
  }
  return top;
}

void keep_one_row(std::vector<Button>& buttons, int width) {
  int needed = -gap_after(buttons.back());
  for (const Button& button : buttons) needed += width_of(button) + gap_after(button);
  while (needed > width && buttons.size() > 1) {
    const auto dropped = buttons.end() - 2;
    needed -= width_of(*dropped) + gap_after(*dropped);
    buttons.erase(dropped);
  }
}

bool LineEditor::press(const Key& key) {
  using enum Key::Kind;
  if (key.kind == character && text().size() >= max_typed_bytes) return true;
  switch (key.kind) {
    case character: before_ += key.text; break;
    case left: move_left(last_glyph(before_)); break;
    case right: move_right(first_glyph(after_)); break;
    case word_left: move_left(last_word(before_)); break;
    case word_right: move_right(first_word(after_)); break;
    case home: move_left(before_.size()); break;
    case end: move_right(after_.size()); break;
    case backspace: before_.resize(before_.size() - last_glyph(before_)); break;
    case erase_next:
    case end_of_input: after_.erase(0, first_glyph(after_)); break;
    case erase_word: before_.resize(before_.size() - last_word(before_)); break;
    case erase_to_start: before_.clear(); break;
    case erase_to_end: after_.clear(); break;
    default: return false;
  }
  return true;
}

void LineEditor::draw(Canvas& canvas, Point at, int width) const {
  const int end = at.x + width;
  int excess = display_width(before_) + 1 - width;
  for (const Glyph& glyph : glyphs(before_)) {
    if (excess <= 0) at.x = canvas.write(at, glyph.text);
    excess -= glyph.width;
  }
  canvas.caret = at;
  canvas.write(at, shorten(after_, end - at.x));
}

void LineEditor::move_left(std::size_t bytes) {
  after_.insert(0, before_, before_.size() - bytes);
  before_.resize(before_.size() - bytes);
}

void LineEditor::move_right(std::size_t bytes) {
  before_.append(after_, 0, bytes);
  after_.erase(0, bytes);
}

}  // namespace ttt::client::screen
