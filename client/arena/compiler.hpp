#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>

#include "client/arena/bot.hpp"

namespace ttt::client {

/// Gives a hand-in its command, compiling it in `scratch` if need be, and notes its warnings or why
/// it cannot play. If this machine lacks a tool for it, names that tool instead.
std::optional<std::string> prepare_hand_in(Bot& bot, const std::filesystem::path& scratch,
                                           const std::stop_token& stop);

}  // namespace ttt::client
