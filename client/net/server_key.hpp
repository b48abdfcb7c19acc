// The key by which a server knows that a name is this user's, and which server a saved token is
// for.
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

/// What is saved beside a token: the server's id, and its public key if it has proved one.
std::string server_identity(std::string_view id, const std::optional<std::string>& public_key);

/// Whether a token that was saved for one identity may be sent to another. If the server proved its
/// public key then, it must have done so again.
bool is_same_server(const std::string& saved, const std::string& present);

}  // namespace ttt::client
