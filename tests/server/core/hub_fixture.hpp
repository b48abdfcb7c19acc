// A Hub with pretend clients and a pretend clock.
#pragma once

#include <fmt/format.h>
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
    protocol::Joined joined;  ///< The last that it was sent, and likewise the others.
    protocol::Welcome welcome;
    protocol::Code code;
    protocol::State state;
    protocol::Chat chat;
    protocol::RoomList rooms;
    protocol::Recap recap;
    protocol::PartyOpened opened;
    protocol::PartyState party;
    protocol::FinishedParties finished;
    Refusal refusal;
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
    hub.emplace(policy, "the-server", [this] { return fmt::format("{:06}{:a<26}", ++count_, ""); });
  }

  Client& connect() {
    const ConnectionId id = clients_.size() + 1;
    clients_[id].id = id;
    hub->connect(id, address, now);
    return clients_[id];
  }

  /// A client that has said hello.
  Client& arrive(std::string_view name = "Sam") {
    Client& client = connect();
    EXPECT_EQ(ask(client, protocol::Hello{.name = std::string(name)}), "welcome");
    return client;
  }

  /// The same, from the device whose key is this digit over and over.
  Client& arrive(std::string_view name, char device) {
    Client& client = connect();
    const protocol::Hello hello{.name = std::string(name), .key = std::string(32, device)};
    EXPECT_EQ(ask(client, hello), "welcome");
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

  /// Gives the client's news. The request is encoded and decoded, as a real one would be.
  std::string ask(Client& client, const protocol::Request& request) {
    const auto decoded = protocol::decode_request(protocol::encode_request(request));
    carry_out(hub->receive(client.id, std::get<protocol::Request>(decoded), now));
    if (std::exchange(store_was_asked_, false)) client.note("from-the-store");
    return client.news();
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

  /// Ada and Lin, in a game that has begun: both have moved, and it is Ada's turn.
  Pair begin_game(const protocol::Join& join = {.room = "den"}) {
    const Pair pair = begin(join);
    play(pair, {"BL", "BR"});
    return pair;
  }

  void let_opener_win(const Pair& pair) { play(pair, {"TL", "CL", "TC", "CC", "TR"}); }

  void disconnect(const Client& client) { carry_out(hub->disconnect(client.id, now)); }

  /// Ticks only at the deadlines that the hub announces, as the real server does.
  void wait(Time::duration time) {
    const Time end = now + time;
    while (hub->next_deadline().value_or(Time::max()) <= end) {
      now = *hub->next_deadline();
      hub->start_clocks(now);
      carry_out(hub->tick(now));
    }
    now = end;
    carry_out(hub->tick(now));  // As each of the switchboard's turns does.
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

  /// A new server, with what was stored of the last match.
  void restart(Policy policy = {}) {
    start(policy);
    hub->restore({.matches = {{stored<MatchSetup>().back(), stored<MatchProgress>().back()}}}, now);
  }

  /// A new connection in this client's seat.
  Client& resume(const Client& client) { return enter(protocol::Resume{*client.joined.token}); }

  bool has_lost_seat(const Client& client) {
    return ask(arrive(), protocol::Resume{*client.joined.token}) == "bad_token";
  }

  Pair abandon(const Pair& pair) {
    disconnect(pair.x);
    disconnect(pair.o);
    return pair;
  }

  /// Has the operator forget a name.
  Hub::Forgotten forget(std::string_view name) {
    Hub::Forgotten found;
    carry_out(hub->forget(name, found, now));
    return found;
  }

  void carry_out(const Effects& effects) {
    changes_.insert(changes_.end(), effects.changes.begin(), effects.changes.end());
    for (const Send& send : effects.sends) {
      const std::string line = protocol::encode_response(send.response);
      for (const ConnectionId id : send.to) deliver(clients_.at(id), line, effects);
    }
    for (const ConnectionId id : effects.closes) clients_.at(id).note("hung-up");
    store_was_asked_ = effects.asks_store;
  }

  std::optional<Hub> hub;
  Time now;
  std::string address = "127.0.0.1";  ///< Of the clients that connect from now on.

 private:
  static void deliver(Client& client, const std::string& line, const Effects& effects) {
    client.transcript += line;
    std::visit(
        [&]<typename Message>(const Message& message) {
          if constexpr (std::same_as<Message, Refusal>) {
            client.note(message.code);
            client.refusal = message;
            check_refusal(message, effects);
          } else {
            client.note(Message::type);
          }
          if constexpr (std::same_as<Message, protocol::Joined>) client.joined = message;
          if constexpr (std::same_as<Message, protocol::Welcome>) client.welcome = message;
          if constexpr (std::same_as<Message, protocol::Code>) client.code = message;
          if constexpr (std::same_as<Message, protocol::FinishedParties>) client.finished = message;
          if constexpr (std::same_as<Message, protocol::State>) client.state = message;
          if constexpr (std::same_as<Message, protocol::Chat>) client.chat = message;
          if constexpr (std::same_as<Message, protocol::RoomList>) client.rooms = message;
          if constexpr (std::same_as<Message, protocol::Recap>) client.recap = message;
          if constexpr (std::same_as<Message, protocol::PartyOpened>) client.opened = message;
          if constexpr (std::same_as<Message, protocol::PartyState>) client.party = message;
        },
        protocol::decode_response(line).value());
  }

  /// This holds for every refusal in every test.
  static void check_refusal(const Refusal& refusal, const Effects& effects) {
    EXPECT_FALSE(refusal.text.empty()) << refusal.code;
    if (!effects.closes.empty() || refusal.unasked) return;
    EXPECT_TRUE(effects.changes.empty()) << refusal.code << " must store nothing.";
    EXPECT_TRUE(effects.sends.size() == 1 && effects.sends[0].to.size() == 1)
        << refusal.code << " must reach nobody else.";
  }

  QuietLog quiet_;
  std::map<ConnectionId, Client> clients_;
  std::vector<Change> changes_;
  bool store_was_asked_ = false;
  int count_ = 0;
};

}  // namespace ttt::server
