// The wording that the server and the client share.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/game/match.hpp"

namespace ttt {

/// "X wins!" or "It's a draw!"
std::string result_text(const Result& result);

/// "Scoreboard:", and a line for each player.
std::string scoreboard(const Score& score);

/// "1 game" or "2 games"
std::string count_of(std::int64_t count, std::string_view noun);

/// The order of names in a list: case does not count, and "room 2" comes before "room 10".
bool reads_before(const std::string& one, const std::string& other);

/// The text as one word of a shell command, in quotes if it needs them.
std::string shell_word(std::string_view text);

/// The word that someone who typed this most likely meant, or nothing if none is close.
std::optional<std::string> nearest_word(std::string_view typed,
                                        const std::vector<std::string>& words);

}  // namespace ttt
