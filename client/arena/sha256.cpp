#include "client/arena/sha256.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <nettle/sha2.h>

#include <array>
#include <cstdint>

#include "common/system/os.hpp"

namespace ttt::client {
namespace {

class Sha256 {
 public:
  Sha256() { ::sha256_init(&state_); }

  void add(std::string_view bytes) {
    ::sha256_update(&state_, bytes.size(), reinterpret_cast<const std::uint8_t*>(bytes.data()));
  }

  std::string finish() {
    std::array<std::uint8_t, SHA256_DIGEST_SIZE> digest{};
    ::sha256_digest(&state_, digest.size(), digest.data());
    std::string digits;
    for (const std::uint8_t byte : digest) digits += fmt::format("{:02x}", byte);
    return digits;
  }

 private:
  sha256_ctx state_{};
};

}  // namespace

std::string sha256_of(std::string_view text) {
  Sha256 hash;
  hash.add(text);
  return hash.finish();
}

std::string sha256_of_file(const std::filesystem::path& file) {
  const Descriptor opened(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
  Sha256 hash;
  for (std::string piece; !(piece = read_some(opened.get())).empty();) hash.add(piece);
  return hash.finish();
}

}  // namespace ttt::client
