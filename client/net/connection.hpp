// A connection to a server, from dialling to its loss.
#pragma once

#include <asio/awaitable.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/steady_timer.hpp>

#include <chrono>
#include <deque>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "client/net/task.hpp"
#include "common/net/address.hpp"
#include "common/protocol/codec.hpp"
#include "common/protocol/framing.hpp"
#include "common/protocol/requests.hpp"
#include "common/protocol/responses.hpp"

namespace ttt::client {

/// A connection could not be made, or has ended. `what()` says why, in a player's words.
struct ConnectionLost : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Connects to the first of the server's addresses that answers. One that keeps silent does not
/// hold up the others. Throws ConnectionLost.
asio::awaitable<asio::ip::tcp::socket> connect_to_first(
    std::vector<asio::ip::tcp::endpoint> endpoints, net::Address server,
    std::chrono::seconds patience);

/// The connection was given up because what answers there breaks the protocol.
struct BrokenServer : ConnectionLost {
  using ConnectionLost::ConnectionLost;
};

/// The server refused the request whose answer was awaited.
struct RefusalError : std::runtime_error {
  explicit RefusalError(const Refusal& refusal)
      : std::runtime_error(refusal.text), code(refusal.code) {}
  std::string code;
};

/// For a server that does not know a request.
std::runtime_error too_old(const net::Address& server);

/// Its coroutines throw ConnectionLost. The heartbeat is kept while one of them is awaited.
class Connection {
 public:
  static constexpr std::chrono::seconds time_to_answer{8};

  explicit Connection(net::Address server) : server_(std::move(server)) {}

  /// Connects, and says hello.
  asio::awaitable<protocol::Welcome> open(std::string name);

  /// Sends a request and waits for its answer, outside a room. Throws RefusalError.
  template <typename Answer>
  asio::awaitable<Answer> ask(const protocol::Request& request) {
    write(protocol::encode_request(request));
    last_heard_ = Clock::now();  // While nothing was asked, silence was no fault of the server's.
    return await<Answer>();
  }

  /// Every page of a list, from a server that may never stop saying "more".
  asio::awaitable<protocol::RoomList> ask_all(protocol::ListRooms query);
  asio::awaitable<protocol::Standings> ask_all(protocol::ListStandings query);

  /// Skips messages of other types. Throws RefusalError.
  template <typename Answer>
  asio::awaitable<Answer> await(std::chrono::seconds patience = time_to_answer) {
    expect_answer_within(patience);
    while (true) {
      auto response = co_await receive();
      const auto* refusal = std::get_if<Refusal>(&*response);
      if (!refusal && !std::holds_alternative<Answer>(*response)) continue;
      expect_no_answer();
      if (refusal) throw RefusalError(*refusal);
      co_return std::get<Answer>(std::move(*response));
    }
  }

  /// Sends a request from inside a room, where its answer comes among other people's news. With
  /// none, it sends a heartbeat.
  void send(const std::optional<protocol::Request>& request);

  /// The next message other than a pong, or nothing at the deadline.
  asio::awaitable<std::optional<protocol::Response>> receive(Time deadline = Time::max());

  /// Which of the requests given to `send` the refusal just received is of, if any.
  std::optional<protocol::Request> take_refused();

  /// The chat lines given to `send` that the server has neither passed on nor refused.
  std::vector<std::string> unconfirmed_chat() const;

  /// Gives the connection up unless `expect_no_answer` is called in time.
  void expect_answer_within(std::chrono::seconds patience);
  void expect_no_answer() { awaited_.reset(); }

  std::size_t bytes_received() const { return bytes_received_; }
  BrokenServer broken(std::string_view how) const;

 private:
  class ListLimit;
  struct Awaited {
    Time since;
    std::chrono::seconds patience;
    Time due() const { return since + patience; }
  };

  void write(const std::string& lines);
  Time next_duty() const;
  asio::awaitable<void> read_until(Time time);
  std::optional<protocol::Response> next_message();
  void check_deadlines() const;

  net::Address server_;
  std::shared_ptr<asio::ip::tcp::socket> socket_;
  protocol::LineFramer lines_{protocol::unsent_bytes_to_close};
  std::size_t bytes_received_ = 0;
  Time last_heard_;
  Time last_sent_;
  std::optional<Awaited> awaited_;

  /// An entry for each ping that has no pong yet: the request just before it, while that is open.
  /// Answers come in order, so a refusal can only be of the front one.
  std::deque<std::optional<protocol::Request>> asked_;
};

}  // namespace ttt::client
