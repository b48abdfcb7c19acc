#include "common/text/nearest.hpp"

#include <algorithm>

#include "common/game/typing.hpp"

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
