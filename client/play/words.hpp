// What can be typed at a prompt besides a move.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "client/play/view.hpp"

namespace ttt::client {

enum class Word : std::uint8_t {
  help,
  resign,
  quit,
  say,
  mute,
  unmute,
  new_match,
  hint,
  undo,
  review,
  name,
  me,
  code,
  give,
  ignore
};

/// The word that the line is, in any case. Only `say`, `name` and `code` have text after them.
std::optional<Word> word_in(std::string_view line);
std::string_view text_after_word(std::string_view line);

/// Why this word means nothing at the view's kind of table, if it does not.
std::optional<std::string> why_unavailable(Word word, const View& view);

/// Yes or no, if the line is one of them.
std::optional<bool> answer_in(std::string_view line);

/// The row and the column that the text begins with, as in "1 2" or "1,2".
std::optional<Cell> leading_cell(std::string_view text);

/// Whether the line is prose rather than an attempt at a move.
bool is_prose(std::string_view line);

/// For prose that is no command: the nearest command, or else how to chat or get help.
std::string advice_on(std::string_view line, const View& view);

/// The rules, and what may be typed.
std::string help_text(const View& view);

}  // namespace ttt::client
