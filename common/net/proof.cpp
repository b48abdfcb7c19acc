#include "common/net/proof.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nettle/eddsa.h>

#include <charconv>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace ttt::net {
namespace {

std::string to_hex(std::span<const std::uint8_t> bytes) {
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

/// False unless there are two hexadecimal digits for each byte.
bool from_hex(std::string_view digits, std::span<std::uint8_t> bytes) {
  if (digits.size() != 2 * bytes.size()) return false;
  const char* next = digits.data();
  for (std::uint8_t& byte : bytes) {
    if (std::from_chars(next, next + 2, byte, 16).ptr != next + 2) return false;
    next += 2;
  }
  return true;
}

std::vector<std::uint8_t> signed_text(const Address& reached, std::string_view challenge) {
  const std::string text = fmt::format("ttt {} {}", reached.with_port(), challenge);
  return {text.begin(), text.end()};
}

}  // namespace

Signer::Signer(std::string_view private_key) {
  if (!from_hex(private_key, private_key_)) {
    throw std::invalid_argument("the server's private key is not 64 hexadecimal digits");
  }
  ed25519_sha512_public_key(public_key_.data(), private_key_.data());
}

protocol::Proof Signer::prove(const Address& reached, std::string_view challenge) const {
  const std::vector<std::uint8_t> text = signed_text(reached, challenge);
  std::array<std::uint8_t, ED25519_SIGNATURE_SIZE> signature{};
  ed25519_sha512_sign(public_key_.data(), private_key_.data(), text.size(), text.data(),
                      signature.data());
  return {.public_key = to_hex(public_key_), .signature = to_hex(signature)};
}

bool is_valid(const protocol::Proof& proof, const Address& reached, std::string_view challenge) {
  const std::vector<std::uint8_t> text = signed_text(reached, challenge);
  std::array<std::uint8_t, ED25519_KEY_SIZE> public_key{};
  std::array<std::uint8_t, ED25519_SIGNATURE_SIZE> signature{};
  return from_hex(proof.public_key, public_key) && from_hex(proof.signature, signature) &&
         ed25519_sha512_verify(public_key.data(), text.size(), text.data(), signature.data()) == 1;
}

}  // namespace ttt::net
