// Putting text together and taking it apart, and the wording that the server and the client share.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/game/match.hpp"

namespace ttt {

/// The parts as one text. fmt::join would have each unit compile all of fmt's formatting again.
std::string join_with(const auto& parts, std::string_view separator) {
  std::string text;
  for (std::string_view before; const auto& part : parts) {
    text.append(std::exchange(before, separator)).append(part);
  }
  return text;
}

/// The pieces between the separators. One at the very end starts no further piece.
std::vector<std::string> split_at(std::string_view text, char separator);

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// "X wins!" or "It's a draw!"
std::string result_text(const Result& result);

/// "Scoreboard:", and a line for each player.
std::string scoreboard(const Score& score);

/// "1 game" or "2 games"
std::string count_of(std::integral auto count, std::string_view noun) {
  const std::string_view plural = noun.ends_with("ch") ? "es" : "s";
  return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : plural);
}

/// The order of names in a list: case does not count, and "room 2" comes before "room 10".
bool reads_before(const std::string& one, const std::string& other);

/// The text as one word of a shell command, in quotes if it needs them.
std::string shell_word(std::string_view text);

/// The word that someone who typed this most likely meant, or nothing if none is close.
std::optional<std::string> nearest_word(std::string_view typed,
                                        const std::vector<std::string>& words);

}  // namespace ttt
