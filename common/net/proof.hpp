// How a server proves which one it is, so that a client's key for it reaches no other.
//
// A server's id is public, and anyone can copy it. So the server signs the client's challenge, and
// with it the address that the client reached. An impostor can pass the challenge on to the real
// server, but the signature that comes back is then for the wrong address.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "common/net/address.hpp"
#include "common/protocol/responses.hpp"

namespace ttt::net {

/// A server's Ed25519 keys.
class Signer {
 public:
  /// Throws std::invalid_argument unless it is given 64 hexadecimal digits.
  explicit Signer(std::string_view private_key);

  protocol::Proof prove(const Address& reached, std::string_view challenge) const;

 private:
  std::array<std::uint8_t, 32> private_key_{};
  std::array<std::uint8_t, 32> public_key_{};
};

/// Whether the owner of the proof's public key made it, at that address and for that challenge.
bool is_valid(const protocol::Proof& proof, const Address& reached, std::string_view challenge);

}  // namespace ttt::net
