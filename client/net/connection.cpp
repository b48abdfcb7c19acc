#include "client/net/connection.hpp"

#include <asio/redirect_error.hpp>
#include <asio/use_awaitable.hpp>
#include <asio/write.hpp>
#include <fmt/format.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <random>

#include "client/net/dial.hpp"
#include "client/net/server_key.hpp"
#include "client/net/task.hpp"
#include "common/game/typing.hpp"
#include "common/net/lan.hpp"
#include "common/net/proof.hpp"
#include "common/protocol/codec.hpp"
#include "common/protocol/framing.hpp"
#include "common/protocol/trace.hpp"
#include "common/system/os.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

constexpr int promised_heartbeat_seconds = 5;
constexpr std::chrono::seconds ping_interval{4};
constexpr std::chrono::seconds steady_connection{10};
constexpr std::chrono::milliseconds min_backoff{100};
constexpr std::chrono::milliseconds max_backoff{2000};
constexpr std::chrono::seconds time_to_end_first_line{3};

void trace(std::string_view direction, std::string_view line) {
  write_whole(STDERR_FILENO, fmt::format("{:<8} {}\n", direction, protocol::redact(line)));
}

/// Enough of a server's line to find the fault in it.
std::string excerpt_of(std::string_view line) {
  const std::string whole = protocol::redact(line);
  const std::string start(first_characters(whole, 400));
  return start == whole ? whole : start + "...";
}

/// The end of a message about an answer that has not come.
std::string tell_of_ignored(const std::string& excerpt) {
  return excerpt.empty() ? "" : " This line was ignored, because of its type: " + excerpt;
}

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
    connection_.proved_public_key_.reset();
    connection_.waiting_since_ = Clock::now();
    write(protocol::encode_request(protocol::Hello{.name = connection_.name_,
                                                   .protocol = protocol::version,
                                                   .heartbeat = promised_heartbeat_seconds,
                                                   .challenge = challenge_}));
  }

  /// Whether the proof is for this socket, and not one that was passed on or played back.
  bool accepts(const protocol::Proof& proof) const {
    asio::error_code error;
    const auto reached = socket_->remote_endpoint(error);
    return !error &&
           net::is_valid(proof, net::address_of(reached.address(), reached.port()), challenge_);
  }

  /// Requests are small, so the socket is full only if the server has long stopped reading. It is
  /// then shut, and `read` reports the loss.
  void write(const std::string& lines) {
    if (is_tracing) {
      for (const std::string& line : split_at(lines, '\n')) trace("sent", line);
    }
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
      if (lacks_first_newline()) reject_unfinished_line();
      throw ConnectionLost(fmt::format(
          "The server at {} closed the connection; check that it is a ttt server, and running.",
          connection_.server_.with_port()));
    }
    if (size > 0) last_heard_ = Clock::now();
    connection_.bytes_received_ += size;
    lines_.feed({bytes.data(), size});
    while (const auto message = next_message()) connection_.receive(*message);
  }

  /// Pings if that is due, and throws if an answer is overdue. Gives the time to look again.
  Time keep_alive() {
    const bool is_online = connection_.is_online();
    if (is_online && Clock::now() >= last_sent_ + ping_interval) connection_.enqueue({});
    const bool is_waiting = !is_online || !connection_.queue_.empty();
    Time due = is_waiting ? connection_.waiting_since_ + network_timeout : Time::max();
    if (lacks_first_newline()) due = std::min(due, last_heard_ + time_to_end_first_line);
    if (Clock::now() >= due) give_up_waiting();
    return is_online ? std::min(due, last_sent_ + ping_interval) : due;
  }

  std::optional<protocol::Response> next_message() {
    while (const auto line = lines_.next()) {
      if (is_tracing) trace("received", line->text);
      if (line->too_long) reject(line->text, "it is far too long");
      if (trim(line->text).empty()) continue;
      try {
        if (auto message = protocol::decode_response(line->text)) return message;
      } catch (const protocol::Malformed& error) {
        reject(line->text, error.what());
      }
      note_ignored(line->text);
    }
    return std::nullopt;
  }

  // Saying what is wrong with a server, for somebody who is writing one.

  /// A later release may add types, so such a line matters only if an answer then fails to come.
  void note_ignored(std::string_view line) {
    const bool is_asking = connection_.is_online() && !connection_.queue_.empty();
    (is_asking ? connection_.queue_.front().ignored : ignored_) = excerpt_of(line);
  }

  /// A line that stops short any later may be the network's doing.
  bool lacks_first_newline() const {
    return !connection_.has_been_welcomed_ && !trim(lines_.unfinished()).empty();
  }

  [[noreturn]] void reject_unfinished_line() const {
    if (is_tracing) trace("received", std::string(lines_.unfinished()) + " (with no newline)");
    reject(lines_.unfinished(), "it does not end with a newline");
  }

  [[noreturn]] void reject(std::string_view line, std::string_view why) const {
    const bool is_foreign = !connection_.has_been_welcomed_ && !contains(line, "{");
    const std::string verdict =
        is_foreign ? fmt::format(
                         "What answers at {} is not a ttt server ({}); check the address and port.",
                         connection_.server_.with_port(), why)
                   : connection_.broken(fmt::format("sent a bad message: {}", why)).text;
    throw std::runtime_error(fmt::format("{} It sent: {}", verdict, excerpt_of(line)));
  }

  /// Throws ConnectionLost if another try may do better.
  [[noreturn]] void give_up_waiting() const {
    if (lacks_first_newline() || contains(lines_.unfinished(), "}{")) reject_unfinished_line();
    if (connection_.has_had_pong_) throw no_answer(connection_.server_);
    const auto late = [&](std::string_view request, std::string_view answer) {
      return connection_
          .broken(fmt::format(R"(has not answered "{}" with "{}" in {} seconds)", request, answer,
                              network_timeout.count()))
          .text;
    };
    if (!connection_.has_been_welcomed_) {
      const auto* advice = " Check that it is a ttt server, and that it flushes what it writes.";
      throw ConnectionLost(late("hello", "welcome") +
                           (ignored_.empty() ? advice : tell_of_ignored(ignored_)));
    }
    const bool is_online = connection_.is_online();
    throw std::runtime_error(
        late("ping", "pong") +
        tell_of_ignored(is_online ? connection_.queue_.front().ignored : ignored_));
  }

  Connection& connection_;
  std::shared_ptr<asio::ip::tcp::socket> socket_;
  std::string challenge_ = random_token();
  protocol::LineFramer lines_{protocol::unsent_bytes_to_close};
  Time last_sent_;
  Time last_heard_;
  std::string ignored_;  ///< As a request's, while there is no request.
};

Connection::Listener::Listener(Connection& connection) : connection_(connection) {
  connection_.listeners_.push_back(this);
}

Connection::Listener::~Listener() {
  connection_.listeners_.remove(this);
  for (Pending& pending : connection_.queue_) pending.on_reply = {};
}

Connection::Connection(Loop& loop, net::Address server, const std::optional<std::string>& name,
                       bool holds_name)
    : loop_(loop),
      server_(std::move(server)),
      name_(name.value_or(std::string(guest_name))),
      holds_name_(name && holds_name) {
  open();
}

Connection::~Connection() { queue_.clear(); }

void Connection::open() {
  if (status_ != Status::closed) return;
  task_.reset();
  status_ = Status::connecting;
  task_ = std::make_unique<Task>(loop_, Socket::stay_connected(*this));
}

void Connection::hold_name() {
  if (std::exchange(holds_name_, true) || !is_online()) return;
  if (const auto key = key_for(welcome_)) send<protocol::Welcome>(protocol::Rename{name_, key});
}

/// A server that has proved which one it is gets the same key at every address. Any other, such as
/// one behind a proxy, gets a key for this address alone, as it would from a browser.
std::optional<std::string> Connection::key_for(const protocol::Welcome& welcome) const {
  if (!holds_name_ || welcome.server_id.empty()) return std::nullopt;
  if (proved_public_key_) return key_for_server("public key " + *proved_public_key_);
  return key_for_server(
      fmt::format("address {} {}", lowercase(server_.with_port()), welcome.server_id));
}

Refusal Connection::broken(std::string_view how) const {
  return {code::broken_server, fmt::format("The server at {} {}.", server_.with_port(), how)};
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
  if (std::holds_alternative<protocol::Welcome>(message)) has_been_welcomed_ = true;
  if (std::holds_alternative<protocol::Pong>(message)) has_had_pong_ = true;
  if (const auto* error = std::get_if<Refusal>(&message)) {
    on_error(*error);
  } else if (!is_online()) {
    on_greeting(message);
  } else if (std::holds_alternative<protocol::Pong>(message)) {
    on_pong();
  } else {
    if (const auto* welcome = std::get_if<protocol::Welcome>(&message)) {
      welcome_ = *welcome;
      name_ = welcome->wanted.value_or(welcome->name);
    }
    Pending* oldest = queue_.empty() ? nullptr : &queue_.front();
    if (oldest && protocol::type_in(message) == oldest->answer_type) oldest->answer = message;
    for (Listener* listener : listeners_) listener->on_message(message);
  }
}

/// A key is for one server alone, and only the answer to hello says which this is. So the key
/// follows in a `rename`, whose welcome is the one that counts. A server may also refuse or ignore
/// it.
void Connection::on_greeting(const protocol::Response& message) {
  const auto* welcome = std::get_if<protocol::Welcome>(&message);
  if (const auto* proof = std::get_if<protocol::Proof>(&message)) {
    if (socket_->accepts(*proof)) proved_public_key_ = proof->public_key;
  } else if (key_ != Key::none) {
    if (welcome) key_ = Key::accepted;
    if (welcome) greeting_ = *welcome;
    if (std::holds_alternative<protocol::Pong>(message)) go_online();
  } else if (welcome) {
    greeting_ = *welcome;
    if (const auto key = key_for(*welcome)) {
      key_ = Key::sent;
      write({.request = protocol::Rename{name_, key}});
    } else {
      go_online();
    }
  }
}

void Connection::go_online() {
  welcome_ = greeting_;
  identity_ = server_identity(welcome_.server_id, proved_public_key_);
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
  done.on_reply(done.refusal ? *done.refusal : done.answer.value_or(unanswered(done)));
}

Refusal Connection::unanswered(const Pending& pending) const {
  Refusal refusal =
      broken(fmt::format(R"(has not answered "{}" with "{}" or "error" before the next "pong")",
                         protocol::type_in(*pending.request), pending.answer_type));
  refusal.text += tell_of_ignored(pending.ignored);
  return refusal;
}

void Connection::on_error(Refusal error) {
  if (!is_online() && key_ != Key::none) return;  // It plays on with no key.
  if (!is_online()) {                             // It may be full just now.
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
  // A server that crashes on a request looks like any other loss, so the request is named.
  const Pending* oldest = is_online() && !queue_.empty() ? &queue_.front() : nullptr;
  const std::string when =
      oldest && oldest->request && !oldest->answer && !oldest->refusal
          ? fmt::format(R"( before it answered "{}")", protocol::type_in(*oldest->request))
          : "";
  go_offline(Status::reconnecting,
             fmt::format("Lost the connection to {}{}; reconnecting...", address, when));
  std::random_device jitter;
  return std::chrono::milliseconds(
      std::uniform_int_distribution(longest.count() / 2, longest.count())(jitter));
}

void Connection::go_offline(Status status, std::string trouble) {
  socket_ = nullptr;
  key_ = Key::none;
  status_ = status;
  trouble_ = std::move(trouble);
  for (const Pending& lost : std::exchange(queue_, {})) {
    if (lost.on_reply) lost.on_reply(Refusal(code::offline, trouble_));
  }
  for (Listener* listener : listeners_) listener->on_status(status_);
}

}  // namespace ttt::client
