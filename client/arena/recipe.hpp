// Making a hand-in ready to play. compiler.cpp follows the recipes that recipe.cpp writes.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "client/arena/bot.hpp"

namespace ttt::client {

/// How to run a hand-in, as shell commands.
struct Recipe {
  std::vector<std::string> tools;
  std::vector<std::string> compile;  ///< Ways to try in turn, until one works. None for a script.
  std::string run;                   ///< In the folder of its start, if it has a folder of its own.
};

/// `scratch` is a folder for this bot alone, which may get copies of its sources.
Recipe recipe_for(const HandIn& bot, const std::filesystem::path& scratch);

/// Gives a hand-in its command, compiling it in `scratch` if need be, and notes its warnings or why
/// it cannot play. If this machine lacks a tool for it, names that tool instead.
std::optional<std::string> prepare_hand_in(Bot& bot, const std::filesystem::path& scratch,
                                           const std::stop_token& stop);

}  // namespace ttt::client
