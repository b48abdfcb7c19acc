#include "client/net/server_key.hpp"

#include <fmt/format.h>
#include <nettle/hmac.h>

#include <array>
#include <cstdint>
#include <fstream>
#include <span>
#include <stdexcept>
#include <system_error>
#include <vector>

#include "client/system/saved_file.hpp"
#include "common/protocol/limits.hpp"

namespace ttt::client {
namespace {

std::optional<std::string> read_secret() {
  std::string secret;
  std::ifstream(secret_file()) >> secret;
  return secret.size() >= protocol::token_digits ? std::optional(secret) : std::nullopt;
}

/// A link, unlike a rename, never replaces a file. So two clients that start at once both use the
/// secret of whichever is first.
void make_secret() {
  const std::filesystem::path path = secret_file();
  const std::filesystem::path draft = path.string() + '.' + random_token().substr(0, 16);
  replace_file(draft, random_token() + '\n');
  std::error_code is_there_already;
  create_hard_link(draft, path, is_there_already);
  // Some disks have no links. A secret that is cut short is replaced, but never a whole one.
  if (!exists(path) || file_size(path) < protocol::token_digits) rename(draft, path);
  remove(draft);
  sync_folder_of(path);
}

std::optional<std::string> own_secret() try {
  if (!read_secret()) make_secret();
  return read_secret();
} catch (const std::runtime_error&) {
  return std::nullopt;
}

}  // namespace

std::filesystem::path secret_file() { return state_folder() / "secret"; }

bool has_secret() { return own_secret().has_value(); }

std::optional<std::string> key_for_server(std::string_view server) {
  const auto secret = own_secret();
  if (!secret) return std::nullopt;

  const std::vector<std::uint8_t> secret_bytes(secret->begin(), secret->end());
  const std::vector<std::uint8_t> server_bytes(server.begin(), server.end());
  std::array<std::uint8_t, SHA256_DIGEST_SIZE> digest{};
  hmac_sha256_ctx hmac{};
  hmac_sha256_set_key(&hmac, secret_bytes.size(), secret_bytes.data());
  hmac_sha256_update(&hmac, server_bytes.size(), server_bytes.data());
  hmac_sha256_digest(&hmac, digest.size(), digest.data());

  std::string key;
  for (const std::uint8_t byte : std::span(digest).first(protocol::token_digits / 2)) {
    key += fmt::format("{:02x}", byte);
  }
  return key;
}

/// The id is cut at any tab, or a server could put another's public key in it.
std::string server_identity(std::string_view id, const std::optional<std::string>& public_key) {
  return std::string(id.substr(0, id.find('\t'))) + (public_key ? '\t' + *public_key : "");
}

bool is_same_server(const std::string& saved, const std::string& present) {
  return present == saved || present.starts_with(saved + '\t');
}

}  // namespace ttt::client
