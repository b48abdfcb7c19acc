#include "common/text/unicode.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <utility>

#include "common/game/typing.hpp"

namespace ttt {
namespace {

using CodePoint = utf8proc_int32_t;
constexpr CodePoint invalid = -1;

struct Character {
  CodePoint code;
  std::string_view bytes;
};

const utf8proc_uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

/// Each byte that is not part of valid UTF-8 comes out as one `invalid` character.
Character first_of(std::string_view text) {
  CodePoint code = invalid;
  const auto size = utf8proc_iterate(bytes_of(text), std::ssize(text), &code);
  if (size <= 0) return {.code = invalid, .bytes = text.substr(0, 1)};
  return {.code = code, .bytes = text.substr(0, static_cast<std::size_t>(size))};
}

std::vector<Character> decode(std::string_view text) {
  std::vector<Character> characters;
  characters.reserve(text.size());
  while (!text.empty()) text.remove_prefix(characters.emplace_back(first_of(text)).bytes.size());
  return characters;
}

/// Whether a terminal or a log reader would obey this character instead of showing it.
bool is_control(CodePoint code) {
  const auto category = utf8proc_category(code);
  const bool sets_direction = (code >= 0x202A && code <= 0x202E) ||
                              (code >= 0x2066 && code <= 0x2069) || code == 0x200E ||
                              code == 0x200F || code == 0x061C;
  return sets_direction || category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_ZL ||
         category == UTF8PROC_CATEGORY_ZP;
}

bool is_in(CodePoint code, utf8proc_category_t category) {
  return code != invalid && utf8proc_category(code) == category;
}

bool shows_nothing(CodePoint code) {
  constexpr CodePoint blank_braille_cell = 0x2800;
  return code != invalid && (utf8proc_get_property(code)->ignorable || code == blank_braille_cell);
}

std::string replace_controls(std::string_view text, bool keep_line_breaks) {
  std::string clean;
  for (const auto [code, bytes] : decode(text)) {
    const bool kept = code != invalid && (!is_control(code) || (keep_line_breaks && code == '\n'));
    clean += kept ? bytes : "?";
  }
  return clean;
}

}  // namespace

std::optional<std::string> first_control(std::string_view text) {
  for (const Character& character : decode(text)) {
    if (character.code != invalid && is_control(character.code)) {
      return fmt::format("U+{:04X}", character.code);
    }
  }
  return std::nullopt;
}

std::optional<std::string> text_fault(std::string_view text, std::size_t max_characters) {
  const auto characters = decode(text);
  if (std::ranges::count(characters, invalid, &Character::code) > 0) return "is not valid UTF-8";
  if (const auto control = first_control(text)) {
    return fmt::format("holds a control or direction character ({})", *control);
  }
  if (characters.size() <= max_characters) return std::nullopt;
  return fmt::format("has {} characters, and the limit is {}", characters.size(), max_characters);
}

std::string printable(std::string_view text) { return replace_controls(text, false); }
std::string printable_lines(std::string_view text) { return replace_controls(text, true); }

std::string printable_output(std::string_view text) {
  std::string clean;
  for (char before = 0; const char c : text) {
    const bool ends_crlf = std::exchange(before, c) == '\r' && c == '\n';
    if (!ends_crlf) clean += c == '\r' ? '\n' : c;
  }
  std::ranges::replace(clean, '\t', ' ');
  return printable_lines(clean);
}

std::string_view trim_spaces(std::string_view text) {
  const auto is_space = [](const Character& character) {
    return character.code == 0xFEFF || is_in(character.code, UTF8PROC_CATEGORY_ZS);
  };
  const auto characters = decode(text);
  for (auto at = characters.begin(); at != characters.end() && is_space(*at); ++at) {
    text.remove_prefix(at->bytes.size());
  }
  for (auto at = characters.rbegin(); !text.empty() && is_space(*at); ++at) {
    text.remove_suffix(at->bytes.size());
  }
  return text;
}

std::string fold_case(std::string_view text) {
  utf8proc_uint8_t* folded = nullptr;
  const auto size =
      utf8proc_map(bytes_of(text), std::ssize(text), &folded,
                   static_cast<utf8proc_option_t>(UTF8PROC_CASEFOLD | UTF8PROC_COMPOSE));  // NOLINT
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(folded, &std::free);
  return size < 0 ? std::string(text) : std::string(folded, folded + size);
}

std::string name_key(std::string_view name) {
  // Each stored game needs two keys, and most names need none of Unicode's tables.
  const auto is_plain = [](char byte) { return byte >= ' ' && byte <= '~'; };
  if (std::ranges::all_of(name, is_plain) && name.find("  ") == std::string_view::npos) {
    return lowercase(trim(name));
  }
  std::string shown;
  for (const auto [code, bytes] : decode(name)) {
    if (is_in(code, UTF8PROC_CATEGORY_ZS)) {
      if (!shown.ends_with(' ')) shown += ' ';
    } else if (!shows_nothing(code)) {
      shown += bytes == "’" ? "'" : bytes;
    }
  }
  return fold_case(trim_spaces(shown));
}

std::string name_or_guest(std::string_view name) {
  const auto shows = [](const Character& character) {
    const CodePoint code = character.code;
    const bool is_accent = is_in(code, UTF8PROC_CATEGORY_MN) || is_in(code, UTF8PROC_CATEGORY_ME);
    return !is_accent && !is_in(code, UTF8PROC_CATEGORY_ZS) && !shows_nothing(code);
  };
  return std::string(std::ranges::any_of(decode(name), shows) ? name : guest_name);
}

std::string_view first_characters(std::string_view text, std::size_t count) {
  std::size_t size = 0;
  for (const Character& character : decode(text)) {
    if (count-- == 0) break;
    size += character.bytes.size();
  }
  return text.substr(0, size);
}

std::size_t first_character_size(std::string_view text) {
  const Character first = first_of(text);
  return first.code == invalid ? 0 : first.bytes.size();
}

bool starts_as_utf16(std::string_view bytes) {
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF") ||
         (bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0));
}

std::vector<Glyph> glyphs(std::string_view text) {
  const std::string clean = printable(text);
  std::vector<Glyph> all;
  for (const auto [code, bytes] : decode(clean)) {
    if (const int width = utf8proc_charwidth(code); width > 0) {
      all.push_back({.text = std::string(bytes), .width = width});
    } else if (!all.empty()) {
      all.back().text += bytes;
    }
  }
  return all;
}

int display_width(std::string_view text) {
  int width = 0;
  for (const Glyph& glyph : glyphs(text)) width += glyph.width;
  return width;
}

std::string in_columns(const std::vector<Row>& rows, std::string_view first, char rest) {
  std::vector<int> widths;
  for (const Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], display_width(row[i]));
    }
  }
  std::string text;
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(static_cast<std::size_t>(widths[i] - display_width(row[i])), ' ');
      const bool to_the_right = (i < first.size() ? first[i] : rest) == 'r';
      text += (to_the_right ? padding + row[i] : row[i] + padding) + "  ";
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace ttt
