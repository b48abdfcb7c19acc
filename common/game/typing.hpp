// Reading text the way people type it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ttt {

/// The text without a leading byte-order mark, and without white space at either end.
std::string_view trim(std::string_view text);

/// These two change ASCII letters alone, whatever the locale.
std::string uppercase(std::string_view text);
std::string lowercase(std::string_view text);

/// The words of the text, which white space or commas separate.
std::vector<std::string_view> split_words(std::string_view text);

/// The decimal number that the whole text spells, if it spells one.
std::optional<int> parse_int(std::string_view text);

/// Advice for someone who typed this in place of a square's name.
std::string square_advice(std::string_view typed);

}  // namespace ttt
