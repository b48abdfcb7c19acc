// It goes by words and does not parse, since the lines that matter most are the broken ones.
#include "common/protocol/trace.hpp"

#include <algorithm>

#include "common/game/typing.hpp"
#include "common/protocol/limits.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::protocol {
namespace {

constexpr std::string_view word_characters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";

bool has_only(std::string_view text, std::string_view characters) {
  return text.find_first_not_of(characters) == std::string_view::npos;
}

/// Removes the text's first bytes, or all of them for `npos`, and gives them.
std::string_view take_front(std::string_view& text, std::size_t size) {
  const std::string_view front = text.substr(0, size);
  text.remove_prefix(front.size());
  return front;
}

/// Whether this stands between a name and its value, as in "key": "..." and #code=...
bool is_assignment(std::string_view gap) {
  return gap.find_first_of(":=") != std::string_view::npos && !contains(gap, ",");
}

bool is_secret(const std::string& name, std::string_view value, bool in_an_error) {
  const bool is_public =
      name == "server_id" || name == "challenge" || name == "public_key" || name == "signature";
  if (is_public || value == "null") return false;
  if (name == "code") return !in_an_error || !has_only(value, "abcdefghijklmnopqrstuvwxyz_");
  const bool looks_like_token =
      value.size() >= token_digits && has_only(value, "0123456789abcdefABCDEF");
  return name == "token" || name == "key" || looks_like_token;
}

}  // namespace

std::string redact(std::string_view line) {
  const bool is_error = contains(line, "error") && contains(line, "text");
  std::string shown;
  std::string last_word;
  while (!line.empty()) {
    const std::string_view gap = take_front(line, line.find_first_of(word_characters));
    const std::string_view word = take_front(line, line.find_first_not_of(word_characters));
    const std::string name = is_assignment(gap) ? lowercase(last_word) : "";
    shown += gap;
    last_word = word;
    if (word.empty() || !is_secret(name, word, is_error)) {
      shown += word;
      continue;
    }
    shown += "***";
    // A code may be typed with spaces, and another server's token may be any string.
    const std::size_t quote = gap.find_first_of("\"'", gap.find_first_of(":="));
    if (!name.empty() && quote != std::string_view::npos) take_front(line, line.find(gap[quote]));
  }
  return printable(shown);
}

}  // namespace ttt::protocol
