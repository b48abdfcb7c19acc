// Questions that need no seat: asked once, or polled.
#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

#include "client/net/connection.hpp"

namespace ttt::client {

/// As Connection::send, but the answer to `rooms` or `standings` has every page of its list.
void send_for_all_pages(Connection& connection, const protocol::Request& request,
                        Connection::OnReply on_reply);

template <typename Answer>
void send_query(Connection& connection, const protocol::Request& request,
                Connection::OnReply on_reply) {
  if (std::is_same_v<Answer, protocol::RoomList> || std::is_same_v<Answer, protocol::Standings>) {
    send_for_all_pages(connection, request, std::move(on_reply));
  } else {
    connection.send<Answer>(request, std::move(on_reply));
  }
}

struct RefusalError : std::runtime_error {
  explicit RefusalError(const Refusal& refusal)
      : std::runtime_error(refusal.text), code(refusal.code) {}
  std::string code;
};

/// Runs the loop until the server has said what this connection is called. Throws as `ask` does.
const protocol::Welcome& await_welcome(Connection& connection);

/// Runs the loop until the answer has come. Throws RefusalError, or Interrupted.
template <typename Answer>
Answer ask(Connection& connection, const protocol::Request& request) {
  const auto reply = std::make_shared<std::optional<protocol::Response>>();
  connection.open();
  send_query<Answer>(connection, request, [reply](const auto& message) { *reply = message; });
  connection.loop().wait_until([&] { return reply->has_value(); });
  if (const auto* refusal = std::get_if<Refusal>(&**reply)) throw RefusalError(*refusal);
  return std::get<Answer>(std::move(**reply));
}

/// The same, on a connection that is made for it.
template <typename Answer>
Answer ask(Loop& loop, const net::Address& server, const protocol::Request& request) {
  Connection connection(loop, server);
  return ask<Answer>(connection, request);
}

/// The latest that is known of something which keeps changing.
template <typename Answer>
struct Latest {
  std::optional<Answer> answer;  ///< Nothing before the first one, and after a failure.
  std::string failure;           ///< In a player's words.
  std::optional<Time> due;       ///< When to look again. Until then, any news wakes the loop.

  bool is_loading() const { return !answer && failure.empty(); }

  /// What a list of it with nothing in it should say.
  std::string if_empty(const std::string& when_known) const {
    if (answer) return when_known;
    return is_loading() ? "Asking..." : "Not known.";
  }
};

/// Keeps the answer to a question fresh, for as long as somebody looks at it.
template <typename Answer>
class Poll {
 public:
  Poll(Connection& connection, std::chrono::seconds period)
      : connection_(connection), period_(period) {}

  /// Never waits. It asks if the answer is a period old, or the question is not the last one.
  const Latest<Answer>& latest(const protocol::Request& question) {
    if (std::exchange(question_, question) != question) {
      latest_ = std::make_shared<Latest<Answer>>(Latest<Answer>{.due = Time()});
    }
    if (!latest_->due || latest_->due > Clock::now()) return *latest_;
    latest_->due.reset();
    connection_.open();
    send_query<Answer>(connection_, question, [latest = latest_, period = period_](auto& reply) {
      *latest = {.due = Clock::now() + period};
      if (const auto* answer = std::get_if<Answer>(&reply)) latest->answer = *answer;
      if (const auto* refusal = std::get_if<Refusal>(&reply)) latest->failure = refusal->text;
    });
    return *latest_;
  }

 private:
  Connection& connection_;
  std::chrono::seconds period_;
  std::optional<protocol::Request> question_;
  std::shared_ptr<Latest<Answer>> latest_;  ///< Shared with the reply, which may outlive the poll.
};

}  // namespace ttt::client
