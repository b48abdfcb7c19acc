// A client's side of a WebSocket, written out by hand so that it shares nothing with the server's.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ttt::test {

/// Has the key from the example in RFC 6455.
inline std::string websocket_request(const std::string& headers = "Host: 127.0.0.1\r\n") {
  return "GET /ws HTTP/1.1\r\nConnection: keep-alive, Upgrade\r\nUpgrade: websocket\r\n"
         "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n" +
         headers + "\r\n";
}

enum class Opcode : std::uint8_t { more = 0, text = 1, binary = 2, close = 8, ping = 9, pong = 10 };

struct Frame {
  Opcode opcode = Opcode::text;
  std::string payload;
  bool is_last = true;
  bool operator==(const Frame&) const = default;

  /// As a client sends it. The payload must be under 64 KiB.
  std::string masked() const {
    constexpr std::string_view mask = "MASK";
    const std::size_t size = payload.size();
    std::string bytes{static_cast<char>((is_last ? 0x80 : 0) | static_cast<int>(opcode)),
                      static_cast<char>(0x80 | (size < 126 ? size : 126))};
    if (size >= 126) bytes += {static_cast<char>(size >> 8), static_cast<char>(size)};
    bytes += mask;
    for (std::size_t i = 0; i < size; ++i) bytes += static_cast<char>(payload[i] ^ mask[i % 4]);
    return bytes;
  }

  /// Takes a server's frame from the front of the bytes, if all of it is there.
  static std::optional<Frame> take(std::string& bytes) {
    const auto byte = [&](std::size_t i) { return static_cast<std::uint8_t>(bytes[i]); };
    if (bytes.size() < 2) return std::nullopt;
    const std::size_t head = 2 + (byte(1) == 126 ? 2 : 0) + (byte(1) == 127 ? 8 : 0);
    if (bytes.size() < head) return std::nullopt;
    std::size_t size = head == 2 ? byte(1) : 0;
    for (std::size_t i = 2; i < head; ++i) size = size << 8 | byte(i);
    if (bytes.size() < head + size) return std::nullopt;
    Frame frame{.opcode = static_cast<Opcode>(byte(0) & 0x0F),
                .payload = bytes.substr(head, size),
                .is_last = byte(0) >= 0x80};
    bytes.erase(0, head + size);
    return frame;
  }
};

}  // namespace ttt::test
