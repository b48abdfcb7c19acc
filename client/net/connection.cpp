#include "client/net/connection.hpp"

#include <asio/redirect_error.hpp>
#include <asio/use_awaitable.hpp>
#include <asio/write.hpp>
#include <fmt/format.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <random>

#include "client/net/dial.hpp"
#include "client/net/task.hpp"
#include "common/game/typing.hpp"
#include "common/protocol/codec.hpp"
#include "common/protocol/framing.hpp"

namespace ttt::client {
namespace {

constexpr int promised_heartbeat_seconds = 5;
constexpr std::chrono::seconds ping_interval{4};
constexpr std::chrono::seconds steady_connection{10};
constexpr std::chrono::milliseconds min_backoff{100};
constexpr std::chrono::milliseconds max_backoff{2000};

}  // namespace

/// All of the connection's I/O.
class Connection::Socket {
 public:
  /// The connection's whole life: dial, read until the loss, back off, and again.
  static asio::awaitable<void> stay_connected(Connection& connection) {
    while (true) {
      std::optional<std::chrono::milliseconds> pause;
      try {
        Socket socket(connection, co_await dial(connection.server_));
        while (true) co_await socket.read();
      } catch (const ConnectionLost& loss) {
        pause = connection.on_loss(loss.what());
      } catch (const std::exception& error) {  // Another try would be no use.
        connection.go_offline(Status::closed, error.what());
      }
      if (!pause) co_return;
      co_await sleep_for(*pause);
    }
  }

  Socket(Connection& connection, asio::ip::tcp::socket socket)
      : connection_(connection),
        socket_(std::make_shared<asio::ip::tcp::socket>(std::move(socket))) {
    socket_->non_blocking(true);
    socket_->set_option(asio::ip::tcp::no_delay(true));
    connection_.socket_ = this;
    connection_.waiting_since_ = Clock::now();
    write(protocol::encode_request(protocol::Hello{.name = connection_.name_,
                                                   .protocol = protocol::version,
                                                   .heartbeat = promised_heartbeat_seconds}));
  }

  /// Requests are small, so the socket is full only if the server has long stopped reading. It is
  /// then shut, and `read` reports the loss.
  void write(const std::string& lines) {
    asio::error_code error;
    asio::write(*socket_, asio::buffer(lines), error);
    if (error == asio::error::would_block) ::shutdown(socket_->native_handle(), SHUT_RDWR);
    last_sent_ = Clock::now();
  }

 private:
  /// Waits for some bytes, or until a ping or an answer is due.
  asio::awaitable<void> read() {
    const auto alarm = cancel_at(socket_, keep_alive());
    std::array<char, 4096> bytes{};
    asio::error_code error;
    const std::size_t size = co_await socket_->async_read_some(
        asio::buffer(bytes), asio::redirect_error(asio::use_awaitable, error));
    if (error && error != asio::error::operation_aborted) {
      throw ConnectionLost(fmt::format(
          "The server at {} closed the connection; check that it is a ttt server, and running.",
          connection_.server_.with_port()));
    }
    connection_.bytes_received_ += size;
    lines_.feed({bytes.data(), size});
    while (const auto message = next_message()) connection_.receive(*message);
  }

  /// Pings if that is due, and throws if an answer is overdue. Gives the time to look again.
  Time keep_alive() {
    const bool is_online = connection_.is_online();
    if (is_online && Clock::now() >= last_sent_ + ping_interval) connection_.enqueue({});
    const bool is_waiting = !is_online || !connection_.queue_.empty();
    const Time due = is_waiting ? connection_.waiting_since_ + network_timeout : Time::max();
    if (Clock::now() >= due) throw no_answer(connection_.server_);
    return is_online ? std::min(due, last_sent_ + ping_interval) : due;
  }

  std::optional<protocol::Response> next_message() try {
    while (const auto line = lines_.next()) {
      if (line->too_long) throw protocol::Malformed("a line is far too long");
      if (trim(line->text).empty()) continue;
      if (auto message = protocol::decode_response(line->text)) return message;
    }
    return std::nullopt;
  } catch (const protocol::Malformed& error) {
    throw std::runtime_error(
        fmt::format("What answers at {} is not a ttt server ({}); check the address and port.",
                    connection_.server_.with_port(), error.what()));
  }

  Connection& connection_;
  std::shared_ptr<asio::ip::tcp::socket> socket_;
  protocol::LineFramer lines_{protocol::unsent_bytes_to_close};
  Time last_sent_;
};

Connection::Listener::Listener(Connection& connection) : connection_(connection) {
  connection_.listeners_.push_back(this);
}

Connection::Listener::~Listener() {
  connection_.listeners_.remove(this);
  for (Pending& pending : connection_.queue_) pending.on_reply = {};
}

Connection::Connection(Loop& loop, net::Address server, std::string name)
    : loop_(loop), server_(std::move(server)), name_(std::move(name)) {
  open();
}

Connection::~Connection() { queue_.clear(); }

void Connection::open() {
  if (status_ != Status::closed) return;
  task_.reset();
  status_ = Status::connecting;
  task_ = std::make_unique<Task>(loop_, Socket::stay_connected(*this));
}

void Connection::rename(std::string name) {
  name_ = std::move(name);
  send<protocol::Welcome>(protocol::Rename{name_});
}

Refusal Connection::broken(std::string_view how) const {
  return {code::broken_server,
          fmt::format("The server at {} {}; ask whoever runs it to look at it.",
                      server_.with_port(), how)};
}

// Requests and replies.

void Connection::enqueue(Pending pending) {
  if (is_online() && queue_.empty()) waiting_since_ = Clock::now();
  if (is_online()) write(pending);
  queue_.push_back(std::move(pending));
}

/// Other people's states and chat look like answers, so a ping follows each request. Answers come
/// in order, so a request's is whatever fits before that ping's pong.
void Connection::write(const Pending& pending) {
  socket_->write((pending.request ? protocol::encode_request(*pending.request) : "") +
                 protocol::encode_request(protocol::Ping{}));
}

void Connection::receive(const protocol::Response& message) {
  if (const auto* error = std::get_if<Refusal>(&message)) {
    on_error(*error);
  } else if (!is_online()) {
    if (const auto* welcome = std::get_if<protocol::Welcome>(&message)) on_welcome(*welcome);
  } else if (std::holds_alternative<protocol::Pong>(message)) {
    on_pong();
  } else {
    Pending* oldest = queue_.empty() ? nullptr : &queue_.front();
    if (oldest && message.index() == oldest->answer_type) oldest->answer = message;
    for (Listener* listener : listeners_) listener->on_message(message);
  }
}

void Connection::on_welcome(const protocol::Welcome& welcome) {
  welcome_ = welcome;
  welcomed_at_ = waiting_since_ = Clock::now();
  unasked_errors_ = 0;
  status_ = Status::online;
  trouble_.clear();
  for (const Pending& pending : queue_) write(pending);
  for (Listener* listener : listeners_) listener->on_status(status_);
}

void Connection::on_pong() {
  if (queue_.empty()) return;
  const Pending done = std::move(queue_.front());
  queue_.pop_front();
  waiting_since_ = Clock::now();
  if (!done.on_reply) return;
  done.on_reply(done.refusal ? *done.refusal
                             : done.answer.value_or(broken("has not answered a request")));
}

void Connection::on_error(Refusal error) {
  if (!is_online()) {  // It may be full just now.
    throw ConnectionLost(fmt::format("{} says: {}", server_.with_port(), error.text));
  }
  if (error.code == code::replaced) {
    throw std::runtime_error("Another client has taken over your seat; carry on there.");
  }
  if (error.code == code::unknown_type) {
    error.text = fmt::format("The server at {} cannot do that.", server_.with_port());
  }
  if (!error.unasked && !queue_.empty() && queue_.front().request && !queue_.front().refusal) {
    queue_.front().refusal = std::move(error);
  } else if (++unasked_errors_ < protocol::max_refusals_in_a_row) {
    for (Listener* listener : listeners_) listener->on_message(error);
  } else {
    throw std::runtime_error(broken("sends errors without end").text);
  }
}

// Losing the connection.

/// Gives the pause before the next attempt, if there is to be one. The backoff is exponential, and
/// its jitter keeps the clients of a restarted server from all returning in the same instant.
std::optional<std::chrono::milliseconds> Connection::on_loss(const std::string& why) {
  const std::string address = server_.with_port();
  const bool was_steady = is_online() && Clock::now() - welcomed_at_ > steady_connection;
  if (!outage_ || was_steady) outage_ = {.began = Clock::now(), .backoff = min_backoff};
  if (Clock::now() - outage_->began >= reconnects_for_) {
    go_offline(Status::closed,
               reconnects_for_.count() == 0
                   ? why
                   : fmt::format("Gave up on {}, which has not come back. When it does, run this "
                                 "command again to carry on.",
                                 address));
    return std::nullopt;
  }
  const auto longest = std::exchange(outage_->backoff, std::min(2 * outage_->backoff, max_backoff));
  go_offline(Status::reconnecting,
             fmt::format("Lost the connection to {}; reconnecting...", address));
  std::random_device jitter;
  return std::chrono::milliseconds(
      std::uniform_int_distribution(longest.count() / 2, longest.count())(jitter));
}

void Connection::go_offline(Status status, std::string trouble) {
  socket_ = nullptr;
  status_ = status;
  trouble_ = std::move(trouble);
  for (const Pending& lost : std::exchange(queue_, {})) {
    if (lost.on_reply) lost.on_reply(Refusal(code::offline, trouble_));
  }
  for (Listener* listener : listeners_) listener->on_status(status_);
}

}  // namespace ttt::client
