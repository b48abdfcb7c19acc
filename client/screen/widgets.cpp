#include "client/screen/widgets.hpp"

#include <algorithm>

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

}  // namespace ttt::client::screen
