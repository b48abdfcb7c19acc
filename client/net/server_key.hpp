// The key by which a server knows that a name is this user's.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace ttt::client {

/// The file of the secret from which every key is derived. It is made on first use.
std::filesystem::path secret_file();

/// This user's key for that server, which tells nothing of their key for any other. There is none
/// if the secret cannot be saved: a name played under a key that is then lost would be lost too.
std::optional<std::string> key_for_server(std::string_view server_id);

}  // namespace ttt::client
