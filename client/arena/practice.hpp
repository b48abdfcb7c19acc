#pragma once

#include <filesystem>

#include "client/lobby/console.hpp"
#include "client/play/local_table.hpp"

namespace ttt::client {

/// The person plays the bot that a file is, or that a folder holds. The match is not saved, since
/// what a program remembers cannot be. Throws if there is no such bot, or if it does not compile.
void play_own_bot(Console& console, const std::filesystem::path& path, LocalMatch match,
                  ComputerOptions options);

}  // namespace ttt::client
