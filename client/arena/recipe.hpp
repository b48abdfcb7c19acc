// How each language is built and started.
#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "client/arena/bot.hpp"

namespace ttt::client {

/// What came of building one start of a hand-in.
struct Recipe {
  std::vector<Command> ways;  ///< To start it, the likeliest first.
  std::optional<std::string> missing_tool;
  std::optional<Forfeit> compile_error;
  std::string warnings;             ///< A line each.
  std::vector<std::string> unused;  ///< Sources that had to be left out.
};

/// `base` has the hand-in in its folder, and the limits. `start` is one of the `sources`.
Recipe follow_recipe(const std::filesystem::path& start, const NamedFiles& sources,
                     const Command& base, const std::stop_token& stop);

}  // namespace ttt::client
