// Keeping other people's text harmless, and measuring it for a terminal.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ttt {

/// Why this text may not be shown to others ("is too long: ..."), or nothing if it may.
std::optional<std::string> text_fault(std::string_view text, std::size_t max_characters);

/// The first control character or direction override, such as "U+202E", if there is any.
std::optional<std::string> first_control(std::string_view text);

/// The text with `?` for each invalid byte, control character and direction override.
std::string printable(std::string_view text);

/// The same, for text whose line breaks are wanted.
std::string printable_lines(std::string_view text);

/// The same, for what a program wrote: a tab is a space, and CR or CRLF is a line break.
std::string printable_output(std::string_view text);

/// The text without spaces of any script at either end. Control characters stay.
std::string_view trim_spaces(std::string_view text);

/// A form that is equal for two texts that differ only in letter case or composition.
std::string fold_case(std::string_view text);

/// A form that is equal for two names, of people or of rooms, that read the same. Case, characters
/// that show nothing, spaces at either end and the shape of an apostrophe do not count. Any run of
/// spaces, of any kind, is one space.
std::string name_key(std::string_view name);

inline constexpr std::string_view guest_name = "Guest";

/// The name, or "Guest" if it shows nothing, as an accent with no letter does.
std::string name_or_guest(std::string_view name);

/// The first `count` characters.
std::string_view first_characters(std::string_view text, std::size_t count);

/// The bytes of the first character, or 0 if they are not UTF-8.
std::size_t first_character_size(std::string_view text);

constexpr bool is_ascii(char c) { return (c & 0x80) == 0; }

/// In ASCII, whatever the locale.
constexpr bool is_letter_or_digit(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
}

/// Whether bytes that should begin in ASCII are UTF-16: they have its mark, or a zero in each pair.
bool starts_as_utf16(std::string_view bytes);

/// A character with its combining marks, and the terminal columns that it fills: 1 or 2.
struct Glyph {
  std::string text;
  int width = 1;
};

/// Splits the printable form of the text.
std::vector<Glyph> glyphs(std::string_view text);

int display_width(std::string_view text);

using Row = std::vector<std::string>;

/// Lines up rows of text for a terminal. `first` aligns the first columns, with an `l` or an `r`
/// for each, and `rest` aligns the others.
std::string in_columns(const std::vector<Row>& rows, std::string_view first = "", char rest = 'l');

}  // namespace ttt
