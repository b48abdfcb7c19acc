// A Hub with pretend clients and a pretend clock.
#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <map>

#include "common/protocol/codec.hpp"
#include "server/core/hub.hpp"
#include "tests/server/quiet_log.hpp"

namespace ttt::server {

using namespace std::chrono_literals;

class HubTest : public testing::Test {
 protected:
  struct Client {
    ConnectionId id = 0;
    protocol::Joined joined;  ///< The last that it was sent, and likewise the next three.
    protocol::State state;
    protocol::Chat chat;
    protocol::RoomList rooms;
    std::string transcript;  ///< Every line.
    std::string unread;

    /// What has come since the last call: "joined state", or an error's code, or "hung-up".
    std::string news() { return std::exchange(unread, {}); }
    void note(std::string_view word) { unread.append(unread.empty() ? "" : " ").append(word); }
  };

  struct Pair {
    Client& x;
    Client& o;
  };

  HubTest() { start({}); }

  /// Starts a new server, which knows of no earlier match.
  void start(Policy policy) {
    hub.emplace(policy, "the-server", [this] { return fmt::format("{:06}-secret-key", ++count_); });
  }

  Client& connect(std::optional<std::string> address = std::nullopt) {
    const ConnectionId id = clients_.size() + 1;
    clients_[id].id = id;
    carry_out(hub->connect(id, std::move(address), now));
    return clients_[id];
  }

  /// A client that has said hello.
  Client& arrive(std::string_view name = "Sam") {
    Client& client = connect();
    EXPECT_EQ(ask(client, protocol::Hello{.name = std::string(name)}), "welcome");
    return client;
  }

  /// A client that has entered a room by this request.
  Client& enter(const protocol::Request& request, std::string_view name = "Sam") {
    Client& client = arrive(name);
    EXPECT_EQ(ask(client, request), "joined state");
    return client;
  }

  /// Ada and Lin, at the start of a match.
  Pair begin(const protocol::Join& join = {.room = "den"}) {
    const Pair pair{.x = enter(join, "Ada"), .o = enter(join, "Lin")};
    EXPECT_EQ(pair.x.news(), "state");
    return pair;
  }

  /// Sends a line, and gives the client's news.
  std::string type(Client& client, std::string line) {
    const Effects effects = hub->receive(client.id, {.text = std::move(line)}, now);
    carry_out(effects);
    return client.news();
  }

  std::string ask(Client& client, const protocol::Request& request) {
    return type(client, protocol::encode_request(request));
  }

  std::string move(Client& client, const std::string& square) {
    return ask(client, protocol::Play{.move = square});
  }

  /// Plays these squares in turn, and reads the players' news.
  void play(const Pair& pair, const std::vector<std::string>& squares) {
    for (const std::string& square : squares) {
      const bool x_moves = pair.x.state.turn == Mark::X;
      EXPECT_EQ(move(x_moves ? pair.x : pair.o, square), "state") << square;
      EXPECT_EQ((x_moves ? pair.o : pair.x).news(), "state") << square;
    }
  }

  void let_opener_win(const Pair& pair) { play(pair, {"TL", "CL", "TC", "CC", "TR"}); }

  void disconnect(const Client& client) { carry_out(hub->disconnect(client.id, now)); }

  /// Ticks only at the deadlines that the hub announces, as the real server does.
  void wait(Time::duration time) {
    const Time end = now + time;
    while (hub->next_deadline().value_or(Time::max()) <= end) {
      now = *hub->next_deadline();
      carry_out(hub->tick(now));
    }
    now = end;
  }

  /// The changes of one kind that the store has been given.
  template <typename Kind>
  std::vector<Kind> stored() const {
    std::vector<Kind> found;
    for (const Change& change : changes_) {
      if (const auto* one = std::get_if<Kind>(&change)) found.push_back(*one);
    }
    return found;
  }

  void carry_out(const Effects& effects) {
    for (const Effect& effect : effects) {
      if (const auto* send = std::get_if<Send>(&effect)) {
        deliver(clients_.at(send->to), *send->line, effects);
      } else if (const auto* history = std::get_if<SendHistory>(&effect)) {
        clients_.at(history->to).note("history");
      } else if (const auto* close = std::get_if<Close>(&effect)) {
        clients_.at(close->connection).note("hung-up");
      } else {
        changes_.push_back(std::get<Change>(effect));
      }
    }
  }

  std::optional<Hub> hub;
  Time now;

 private:
  static void deliver(Client& client, const std::string& line, const Effects& effects) {
    client.transcript += line;
    std::visit(
        [&]<typename Message>(const Message& message) {
          if constexpr (std::same_as<Message, Refusal>) {
            client.note(message.code);
            check_refusal(message, effects);
          } else {
            client.note(Message::type);
          }
          if constexpr (std::same_as<Message, protocol::Joined>) client.joined = message;
          if constexpr (std::same_as<Message, protocol::State>) client.state = message;
          if constexpr (std::same_as<Message, protocol::Chat>) client.chat = message;
          if constexpr (std::same_as<Message, protocol::RoomList>) client.rooms = message;
        },
        protocol::decode_response(line).value());
  }

  /// This holds for every refusal in every test.
  static void check_refusal(const Refusal& refusal, const Effects& effects) {
    EXPECT_FALSE(refusal.text.empty()) << refusal.code;
    for (const Effect& effect : effects) {
      if (std::holds_alternative<Close>(effect)) return;
    }
    EXPECT_EQ(effects.size(), 1) << refusal.code << " must reach nobody else, and store nothing.";
  }

  QuietLog quiet_;
  std::map<ConnectionId, Client> clients_;
  std::vector<Change> changes_;
  int count_ = 0;
};

}  // namespace ttt::server
