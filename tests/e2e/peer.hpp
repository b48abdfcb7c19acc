#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "common/protocol/codec.hpp"
#include "common/protocol/framing.hpp"
#include "tests/support/loopback.hpp"

namespace ttt::test {

/// A client that speaks the protocol itself, and does only what the test tells it to.
class Peer {
 public:
  explicit Peer(std::uint16_t port) : socket_(connect_to(port)) {}

  /// Says hello and enters a room, or a quick match.
  Peer(std::uint16_t port, const std::string& name, std::optional<std::string> room) : Peer(port) {
    send(protocol::Hello{.name = name});
    send(protocol::Join{.room = std::move(room)});
    token = *await<protocol::Joined>().token;
  }

  int descriptor() const { return socket_.get(); }
  void send_bytes(std::string_view bytes) const { send_all(socket_, bytes); }
  void send(const protocol::Request& request) const {
    send_bytes(protocol::encode_request(request));
  }
  void play(const std::string& square) const { send(protocol::Play{.move = square}); }

  /// Nothing once the connection has ended.
  std::optional<protocol::Response> next() {
    while (true) {
      if (const auto line = lines_.next()) return protocol::decode_response(line->text);
      errno = 0;
      const std::string bytes = read_some(socket_.get());
      if (bytes.empty() && errno == EAGAIN) throw std::runtime_error("The server says nothing.");
      if (bytes.empty()) return std::nullopt;
      lines_.feed(bytes);
    }
  }

  /// Skips messages of other types.
  template <typename Message>
  Message await() {
    while (const auto response = next()) {
      if (const auto* message = std::get_if<Message>(&*response)) return *message;
    }
    throw std::runtime_error("The server closed the connection.");
  }

  protocol::State await_ply(int ply) {
    auto state = await<protocol::State>();
    while (state.ply != ply || state.status == Status::waiting) state = await<protocol::State>();
    return state;
  }

  protocol::State await_status(Status status) {
    auto state = await<protocol::State>();
    while (state.status != status) state = await<protocol::State>();
    return state;
  }

  std::string token;

 private:
  Descriptor socket_;
  protocol::LineFramer lines_{protocol::unsent_bytes_to_close};
};

/// Ada and Lin, at the start of a game.
struct Pair {
  Pair(std::uint16_t port, const std::string& room) : x(port, "Ada", room), o(port, "Lin", room) {}

  /// Gives the state after the last of the moves.
  protocol::State play(const std::vector<std::string>& moves) {
    protocol::State state;
    for (const std::string& move : moves) {
      (ply % 2 == 0 ? x : o).play(move);
      x.await_ply(++ply);
      state = o.await_ply(ply);
    }
    return state;
  }

  Peer x;
  Peer o;
  int ply = 0;
};

}  // namespace ttt::test
