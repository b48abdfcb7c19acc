#include "common/text/sentences.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ttt {

std::string result_text(const Result& result) {
  return result.winner ? fmt::format("{} wins!", name_of(*result.winner)) : "It's a draw!";
}

std::string scoreboard(const Score& score) {
  return fmt::format("Scoreboard:\n{}\n{}\n", to_string(Player(Mark::X, score.wins.x)),
                     to_string(Player(Mark::O, score.wins.o)));
}

std::string count_of(std::int64_t count, std::string_view noun) {
  const std::string_view plural = noun.ends_with("ch") ? "es" : "s";
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : plural);
}

std::string shell_word(std::string_view text) {
  const auto is_safe = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
           std::string_view("-_.:/").find(c) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_safe)) return std::string(text);
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? R"('\'')" : std::string(1, c);
  return quoted + "'";
}

}  // namespace ttt
