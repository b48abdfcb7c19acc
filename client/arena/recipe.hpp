#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "client/arena/hand_in.hpp"

namespace ttt::client {

/// How to run a hand-in, as shell commands.
struct Recipe {
  std::vector<std::string> tools;
  std::vector<std::string> compile;  ///< Ways to try in turn, until one works. None for a script.
  std::string run;                   ///< In the folder of its start, if it has a folder of its own.
};

/// `scratch` is a folder for this bot alone, which may get copies of its sources.
Recipe recipe_for(const HandIn& bot, const std::filesystem::path& scratch);

}  // namespace ttt::client
