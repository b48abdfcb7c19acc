// What the programs take from the system around them.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace ttt {

/// An environment variable, unless it is unset or empty.
std::optional<std::string> environment(const char* name);

/// $XDG_STATE_HOME/ttt, by default ~/.local/state/ttt. It may not exist yet.
std::filesystem::path state_folder();

/// Makes the folder and its parents; those that are new are for the owner alone.
void make_private_folder(const std::filesystem::path& folder);

/// How this user starts the client: "ttt", or "./run" in a checkout.
std::string client_command();

/// 128 bits from the system's generator, as 32 hexadecimal digits.
std::string random_token();

}  // namespace ttt
