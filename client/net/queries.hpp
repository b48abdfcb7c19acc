// What can be asked without a seat: which servers there are, and what each of them knows.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/system/loop.hpp"
#include "common/net/address.hpp"
#include "common/protocol/responses.hpp"

namespace ttt::client {

// Only declared, to keep Asio out of the files that ask.
class Connection;
class Task;

/// The latest that is known of a question which is asked again and again.
template <typename Answer>
struct Latest {
  std::optional<Answer> answer;  ///< Nothing before the first one, and after a failure.
  std::string failure;           ///< In a player's words.
  std::optional<Time> due;       ///< When to look again. Until then, any news wakes the loop.

  bool is_loading() const { return !answer && failure.empty(); }

  template <typename Message>
  const Message* as() const {
    return answer ? std::get_if<Message>(&*answer) : nullptr;
  }

  /// What a list of it with nothing in it should say.
  std::string if_empty(const std::string& when_known) const {
    if (answer) return when_known;
    return is_loading() ? "Asking..." : "Not known.";
  }
};

/// Runs the loop until `look` gives a Latest with an answer. Throws std::runtime_error if it has a
/// failure instead; or Interrupted.
auto await_answer(Loop& loop, const auto& look) {
  for (; !loop.is_interrupted(); loop.wait()) {
    const auto latest = look();
    if (latest.answer) return *latest.answer;
    if (!latest.is_loading()) throw std::runtime_error(latest.failure);
  }
  throw Interrupted();
}

/// Asks one server for its rooms, standings, games or rivalries, with every page of the first two.
/// The questions take turns on one connection, which is kept. `ask` also takes a hello, and a
/// request about a party. A `follow` must be the last, since news of the party keeps coming.
class Queries {
 public:
  using Reply = Latest<protocol::Response>;

  Queries(Loop& loop, net::Address server) : loop_(loop), server_(std::move(server)) {}

  /// Never waits. It asks again if the last answer is `period` old.
  const Reply& latest(const protocol::Request& question, std::chrono::seconds period);

  /// Waits, and throws, as `await_answer` does.
  template <typename Answer>
  Answer ask(const protocol::Request& question) {
    return std::get<Answer>(
        await_answer(loop_, [&] { return latest(question, std::chrono::seconds(1)); }));
  }

  /// Drops its answer, which would be old if it were asked again, and stops any question under way.
  void forget(const protocol::Request& question);

 private:
  Loop& loop_;
  net::Address server_;
  std::map<std::string, Reply> replies_;  ///< By the question's JSON.
  std::shared_ptr<Connection> connection_;
  std::shared_ptr<Task> task_;  ///< Last, so that it has ended before the rest is destroyed.
};

/// A server that was typed, or found.
struct Server {
  net::Address address;
  std::string title;              ///< "attic at 192.168.1.5"
  std::optional<net::Link> link;  ///< If one was pasted.
  std::optional<std::string> id;  ///< Known if it was found on the LAN.
};

/// Broadcasts on every interface, and lists each server that answers within a second, once.
class Finder {
 public:
  explicit Finder(Loop& loop) : loop_(loop) {}

  /// Never waits. It searches again if the last list is two seconds old.
  const Latest<std::vector<Server>>& latest();

 private:
  Loop& loop_;
  Latest<std::vector<Server>> found_;
  std::shared_ptr<Task> task_;
};

}  // namespace ttt::client
