#include "common/text/sentences.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "common/game/typing.hpp"
#include "common/text/unicode.hpp"

namespace ttt {
namespace {

/// Whether a few slips turn one word into the other. A slip adds, drops or changes a letter, or
/// swaps two neighbours.
bool is_within(std::size_t slips, std::string_view a, std::string_view b) {
  const auto [rest_of_a, rest_of_b] = std::ranges::mismatch(a, b);
  a = {rest_of_a, a.end()};
  b = {rest_of_b, b.end()};
  if (a.empty() || b.empty()) return a.size() + b.size() <= slips;
  if (slips-- == 0) return false;
  const bool swapped = a.size() > 1 && b.size() > 1 && a[0] == b[1] && a[1] == b[0];
  return is_within(slips, a.substr(1), b) || is_within(slips, a, b.substr(1)) ||
         is_within(slips, a.substr(1), b.substr(1)) ||
         (swapped && is_within(slips, a.substr(2), b.substr(2)));
}

}  // namespace

std::vector<std::string> split_at(std::string_view text, char separator) {
  std::vector<std::string> pieces;
  for (std::size_t from = 0; from < text.size(); from += pieces.back().size() + 1) {
    pieces.emplace_back(text.substr(from, text.find(separator, from) - from));
  }
  return pieces;
}

std::string result_text(const Result& result) {
  return result.winner ? fmt::format("{} wins!", name_of(*result.winner)) : "It's a draw!";
}

std::string scoreboard(const Score& score) {
  return fmt::format("Scoreboard:\n{}\n{}\n", to_string(Player(Mark::X, score.wins.x)),
                     to_string(Player(Mark::O, score.wins.o)));
}

bool reads_before(const std::string& one, const std::string& other) {
  return ::strverscmp(fold_case(one).c_str(), fold_case(other).c_str()) < 0;
}

std::string shell_word(std::string_view text) {
  const auto is_safe = [](char c) { return is_letter_or_digit(c) || contains("-_.:/", {&c, 1}); };
  if (!text.empty() && std::ranges::all_of(text, is_safe)) return std::string(text);
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? R"('\'')" : std::string(1, c);
  return quoted + "'";
}

std::optional<std::string> nearest_word(std::string_view typed,
                                        const std::vector<std::string>& words) {
  const std::string word = lowercase(trim(typed));
  const std::size_t most_slips = std::min<std::size_t>(word.size() / 3, 2);
  for (std::size_t slips = 0; slips <= most_slips; ++slips) {
    for (const std::string& candidate : words) {
      if (is_within(slips, word, candidate)) return candidate;
    }
  }
  for (const std::string& candidate : words) {
    if (word.size() >= 3 && candidate.starts_with(word)) return candidate;
  }
  return std::nullopt;
}

}  // namespace ttt
