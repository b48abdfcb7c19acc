#include "client/screen/invitation.hpp"

#include <algorithm>

#include "client/lobby/wording.hpp"
#include "client/screen/widgets.hpp"
#include "common/text/render.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client::screen {
namespace {

constexpr Look to_copy{.colour = Colour::x, .bold = true};

/// Draws the line above row `y`, and gives its first row. It has the whole width, so that it stays
/// in one piece for copying.
int draw_line_to_copy(Canvas& canvas, Rect area, int y, std::string_view label,
                      std::string_view text) {
  if (text.empty()) return y;
  const bool has_label = display_width(label) + display_width(text) <= area.width;
  y = draw_above(canvas, {area.x + (has_label ? display_width(label) : 0), y}, text, to_copy);
  if (has_label) canvas.write({area.x, y}, label);
  return y;
}

/// Draws the code at the left of the area, and gives its size: nothing, if it does not fit whole.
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

std::string advice_for(const View& view, bool shows_code, bool could_show_code) {
  if (view.link.empty()) return "Send your friend the command below.";
  if (shows_code) {
    return "Your friend scans this code with a phone on the same network, and plays in its "
           "browser.";
  }
  return std::string("Send your friend the link or the command below.") +
         (could_show_code ? " A larger window shows a QR code too." : "");
}

}  // namespace

Rect draw_invitation(Canvas& canvas, Rect area, const Scene& scene) {
  constexpr int min_words_width = 24;
  constexpr int max_height = 24;
  const View& view = scene.view;
  area = area.below(std::max(0, area.height - max_height) / 2);
  area.height = std::min(area.height, max_height);

  int bottom = area.bottom() + (area.height > 21 ? 0 : 1);
  bottom = draw_line_to_copy(canvas, area, bottom, "In a terminal: ", view.invitation.front());
  bottom = draw_line_to_copy(canvas, area, bottom, "In a browser:  ", view.link);
  area.height = bottom - area.y;

  const Size code =
      draw_qr_code(canvas, {area.x, area.y, area.width - min_words_width, area.height}, view.link);
  const int indent = code.width > 0 ? code.width + 3 : 0;
  const int width = area.width - indent;
  Point at{area.x + indent, area.y + (code.height > 0 ? (area.height - code.height) / 2 : 0) + 1};
  const auto say = [&](std::string_view text, Look look) {
    at.y = draw_paragraph(canvas, at, width, text, look) + 1;
  };
  say("Waiting for an opponent...", bold);
  say(advice_for(view, code.width > 0, canvas.has_unicode()), {});
  say(lobby::rules_text(view.state->settings), dim);
  if (!scene.alert.empty()) say("! " + scene.alert, trouble);
  return {at.x, at.y, width, bottom - 1 - at.y};
}

std::string way_in(const View& view, int width) {
  if (view.invitation.empty()) return "";
  std::string text = view.invitation.front();
  const auto fits_with = [&](const std::string& more) {
    return display_width(text + more) <= width;
  };
  if (!view.link.empty() && fits_with(" or " + view.link)) text += " or " + view.link;
  return fits_with("The way in: ") ? "The way in: " + text : text;
}

}  // namespace ttt::client::screen
