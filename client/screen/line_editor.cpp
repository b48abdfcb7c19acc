#include "client/screen/line_editor.hpp"

#include <algorithm>

#include "common/text/unicode.hpp"

namespace ttt::client::screen {
namespace {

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

bool LineEditor::press(const Key& key) {
  switch (key.kind) {
    case Key::Kind::character:
      if (before_.size() + after_.size() < max_typed_bytes) before_ += key.text;
      break;
    case Key::Kind::left:
      move_left(last_glyph(before_));
      break;
    case Key::Kind::right:
      move_right(first_glyph(after_));
      break;
    case Key::Kind::word_left:
      move_left(last_word(before_));
      break;
    case Key::Kind::word_right:
      move_right(first_word(after_));
      break;
    case Key::Kind::home:
      move_left(before_.size());
      break;
    case Key::Kind::end:
      move_right(after_.size());
      break;
    case Key::Kind::backspace:
      before_.resize(before_.size() - last_glyph(before_));
      break;
    case Key::Kind::erase_next:
    case Key::Kind::end_of_input:
      after_.erase(0, first_glyph(after_));
      break;
    case Key::Kind::erase_word:
      before_.resize(before_.size() - last_word(before_));
      break;
    case Key::Kind::erase_to_start:
      before_.clear();
      break;
    case Key::Kind::erase_to_end:
      after_.clear();
      break;
    default:
      return false;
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
