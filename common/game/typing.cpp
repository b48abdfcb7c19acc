#include "common/game/typing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "common/game/square.hpp"

namespace ttt {
namespace {

std::string shift_letters(std::string_view text, char from, char to) {
  std::string shifted(text);
  for (char& c : shifted) {
    if (c >= from && c <= from + ('z' - 'a')) c = static_cast<char>(c - from + to);
  }
  return shifted;
}

/// The square that a mistyped name most likely stands for: "ML", "LT", "C", "5" or "1 1".
std::optional<Square> guess_square(std::string_view typed) {
  std::string text;
  for (const std::string_view word : split_words(typed)) text += uppercase(word);
  std::ranges::replace(text, 'M', 'C');  // middle
  if (text == "C") return Square(1, 1);
  if (text.size() == 1 && text[0] >= '1' && text[0] <= '9') {
    return Square(static_cast<std::size_t>(text[0] - '1'));
  }
  if (text.size() != 2) return std::nullopt;
  if (Square::exists(text[0] - '0', text[1] - '0')) return Square(text[0] - '0', text[1] - '0');
  if (const auto square = Square::named(text)) return square;
  return Square::named(std::string{text[1], text[0]});
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string uppercase(std::string_view text) { return shift_letters(text, 'a', 'A'); }
std::string lowercase(std::string_view text) { return shift_letters(text, 'A', 'a'); }

std::vector<std::string_view> split_words(std::string_view text) {
  constexpr std::string_view separators = " \t\r\n,";
  std::vector<std::string_view> words;
  text = trim(text);
  for (auto start = text.find_first_not_of(separators); start != std::string_view::npos;) {
    const auto end = text.find_first_of(separators, start);
    words.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return words;
}

std::optional<int> parse_int(std::string_view text) {
  int number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::string square_advice(std::string_view typed) {
  constexpr std::string_view rule = "A square is a row (T, C or B) and then a column (L, C or R)";
  if (const auto guess = guess_square(typed)) {
    return fmt::format("{}. Did you mean {}?", rule, guess->name());
  }
  return fmt::format("{}, such as TL or CC.", rule);
}

}  // namespace ttt
