#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ttt {

/// The word that someone who typed this most likely meant, or nothing if none is close.
std::optional<std::string> nearest_word(std::string_view typed,
                                        const std::vector<std::string>& words);

}  // namespace ttt
