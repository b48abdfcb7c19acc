// The key by which a server knows that a name is this user's.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace ttt::client {

/// The file of the secret from which every key is derived. It is made on first use.
std::filesystem::path secret_file();

/// False if the secret can be neither read nor made.
bool has_secret();

/// This user's key for the server that is known by this text. It tells nothing of their key for any
/// other. There is none without a saved secret: a name whose key is lost would be lost too.
std::optional<std::string> key_for_server(std::string_view server);

}  // namespace ttt::client
