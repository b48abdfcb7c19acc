// The terminal's connection to a server. It says hello, presents the user's key, matches each
// request with its reply, notices a dead link, and connects again.
#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <string>

#include "client/system/loop.hpp"
#include "common/net/address.hpp"
#include "common/protocol/responses.hpp"
#include "common/text/unicode.hpp"

/// The codes of refusals that the client makes in the server's place.
namespace ttt::code {
inline constexpr std::string_view offline =
    "offline";  ///< The request may or may not have arrived.
inline constexpr std::string_view broken_server = "broken_server";
}  // namespace ttt::code

namespace ttt::client {

class Task;  // Only declared, to keep Asio out of the files that use a connection.

/// How long a player's connection is tried again. After that their seat has long been given up.
inline constexpr std::chrono::minutes time_to_reconnect{5};

/// It makes progress, and calls back, only while the loop runs. A callback must not run the loop,
/// nor open or destroy the connection.
class Connection {
 public:
  enum class Status : std::uint8_t { connecting, online, reconnecting, closed };

  /// Hears a connection's news for as long as it lives.
  class Listener {
   public:
    explicit Listener(Connection& connection);
    /// Replies that are still on their way are dropped, since they may be for this listener.
    virtual ~Listener();
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;

    /// After each welcome, each loss and each failed attempt. A new socket is in no room or party.
    virtual void on_status(Status status) = 0;

    /// Any message but a pong, or the refusal of a request.
    virtual void on_message(const protocol::Response& message) = 0;

   protected:
    Connection& connection_;
  };

  /// Gets a request's answer, or else a Refusal.
  using OnReply = std::function<void(const protocol::Response&)>;

  /// One that only asks questions needs no name. One with a name holds it by the user's key, so
  /// that no other device can take it meanwhile, unless it is told to wait for `hold_name`.
  Connection(Loop& loop, net::Address server, const std::optional<std::string>& name = {},
             bool holds_name = true);
  ~Connection();
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  /// Whether every connection writes each line that it sends or receives to standard error.
  static inline bool is_tracing = false;

  /// Starts again, if it has closed.
  void open();

  /// Queues a request whose answer is of that type. It is sent once, as soon as there is a welcome.
  template <typename Answer>
  void send(const protocol::Request& request, OnReply on_reply = {}) {
    Pending pending{.request = request, .answer_type = protocol::type_of<Answer>};
    pending.on_reply = std::move(on_reply);
    enqueue(std::move(pending));
  }

  void hold_name();
  bool holds_name() const { return holds_name_; }

  /// From now on, a loss closes it only if the outage lasts this long.
  void reconnect_for(std::chrono::seconds time) { reconnects_for_ = time; }

  /// Ends the outage at once. Otherwise that takes a steady connection, so that a server which
  /// accepts each one and then drops it is given up like one that is down.
  void note_progress() { outage_.reset(); }

  Loop& loop() const { return loop_; }
  const net::Address& server() const { return server_; }

  /// The name that it asks for, which a `rename`, a `redeem` or the host may change. The latest
  /// welcome has the name that it was given.
  const std::string& name() const { return name_; }
  const protocol::Welcome& welcome() const { return welcome_; }
  const std::string& identity() const { return identity_; }  ///< Of that welcome's server.
  bool has_key() const { return key_ == Key::accepted; }

  bool is_closed() const { return status_ == Status::closed; }
  bool is_online() const { return status_ == Status::online; }
  std::size_t bytes_received() const { return bytes_received_; }

  /// Why it is reconnecting or closed, in a player's words.
  const std::string& trouble() const { return trouble_; }

  /// For a server that breaks the protocol. `how` says what it did: "sends errors without end".
  Refusal broken(std::string_view how) const;

 private:
  class Socket;

  struct Pending {
    std::optional<protocol::Request> request;  ///< None for a heartbeat.
    std::string_view answer_type;
    OnReply on_reply;
    std::optional<protocol::Response> answer;
    Refused refusal;
    std::string ignored;  ///< The last line that came meanwhile with an unknown type, redacted.
  };

  /// How far the present socket has come with the key.
  enum class Key : std::uint8_t { none, sent, accepted };

  struct Outage {
    Time began;
    std::chrono::milliseconds backoff;
  };

  void enqueue(Pending pending);
  void write(const Pending& pending);
  void receive(const protocol::Response& message);
  void on_greeting(const protocol::Response& message);
  std::optional<std::string> key_for(const protocol::Welcome& welcome) const;
  void go_online();
  void on_pong();
  Refusal unanswered(const Pending& pending) const;
  void on_error(Refusal error);
  std::optional<std::chrono::milliseconds> on_loss(const std::string& why);
  void go_offline(Status status, std::string trouble);

  Loop& loop_;
  net::Address server_;
  std::string name_;
  bool holds_name_;
  std::optional<std::string> proved_public_key_;  ///< Of the server on the present socket.
  Key key_ = Key::none;
  protocol::Welcome greeting_;  ///< Nobody is shown it until the key has been answered.
  protocol::Welcome welcome_;
  std::string identity_;
  Status status_ = Status::closed;
  std::string trouble_;
  std::list<Listener*> listeners_;  ///< One that is added during a message hears that message too.

  std::deque<Pending> queue_;  ///< Oldest first.
  Socket* socket_ = nullptr;
  Time welcomed_at_;
  Time waiting_since_;  ///< For the welcome, or for the next pong.
  std::size_t bytes_received_ = 0;
  int unasked_errors_ = 0;
  bool has_had_pong_ = false;  ///< On any socket. After one, silence is the network's fault.
  bool has_been_welcomed_ = false;

  std::chrono::seconds reconnects_for_{0};
  std::optional<Outage> outage_;
  std::unique_ptr<Task> task_;  ///< Last, so that it has ended before the rest is destroyed.
};

}  // namespace ttt::client
