#include "server/net/switchboard.hpp"

#include <fmt/format.h>

#include "common/protocol/codec.hpp"
#include "common/protocol/trace.hpp"
#include "common/text/sentences.hpp"
#include "server/log.hpp"

namespace ttt::server {
namespace {

bool is_query(const protocol::Request& request) {
  return std::visit([]<typename T>(const T&) { return protocol::AnyQuery<T>; }, request);
}

void trace_received(ConnectionId id, std::string_view line) {
  log_trace("received from {}: {}", id, protocol::redact(line));
}

void trace_sent(ConnectionId id, std::string_view lines) {
  for (const std::string& line : split_at(lines, '\n')) {
    log_trace("sent to {}: {}", id, protocol::redact(line));
  }
}

}  // namespace

Switchboard::Switchboard(Hub& hub, Store& store, const web::Site& site, std::size_t max_connections)
    : hub_(hub),
      store_(store),
      site_(site),
      admission_(max_connections),
      polling_(
          [this](const std::shared_ptr<Stream>& stream, const std::string& address) {
            add_client(Transport(stream), *stream, address);
          },
          random_token),
      is_tracing_(spdlog::should_log(spdlog::level::trace)) {}

ConnectionId Switchboard::attach(const std::shared_ptr<Stream>& stream, std::string address) {
  const auto describe = [this, id = last_id_ + 1] { return describe_visitor(id); };
  return add_client(Transport(stream, site_, describe), *stream, std::move(address)).id;
}

Switchboard::Client& Switchboard::add_client(Transport transport, Stream& stream,
                                             std::string address) {
  const ConnectionId id = ++last_id_;
  Client& client =
      clients_.emplace(id, Client{id, std::move(transport), std::move(address)}).first->second;
  stream.wake = [this, &client] { wake(client); };
  wake(client);
  return client;
}

/// A browser that goes on making requests has no hello to say on that connection.
web::Visitor Switchboard::describe_visitor(ConnectionId id) {
  const Client& client = clients_.at(id);
  const bool is_admitted = client.state == State::open;
  if (is_admitted) hub_.await_hello(id, now_);
  const auto poll = [this, &client](const web::HttpRequest& request, const web::Url& url) {
    return polling_.answer(request, url, client.address);
  };
  return {client.address, is_admitted && admission_.has_room_to_spare(client.address), poll};
}

void Switchboard::take_turn(Time now) {
  now_ = now;
  // A query costs as much as dozens of moves, so all who ask one share a few places in a turn.
  const std::size_t places_for_queries = 1 + ready_.size() / 16;
  if (!is_locked_out_) read_news();
  commit_and_send();
  if (is_locked_out_) return;
  answer_queries(places_for_queries);
  commit_and_send();
}

void Switchboard::apply(Effects& effects) {
  carry_out(effects);
  commit_and_send();
}

std::optional<Time> Switchboard::next_turn() const {
  if (!ready_.empty() || !queries_.empty() || !results_.empty() || is_locked_out_) return now_;
  return earliest({hub_.next_deadline(), admission_.next_deadline(), polling_.next_deadline()});
}

// Reading.

/// Notes that the client has news, for the next turn.
void Switchboard::wake(Client& client) {
  if (!std::exchange(client.is_ready, true)) ready_.push_back(&client);
}

/// Requests go before deadlines, so a move that came while the server was busy is in time.
void Switchboard::read_news() {
  hub_.start_clocks(now_);
  polling_.tick(now_);
  while (const auto id = admission_.take_done_waiting(now_)) wake(clients_.at(*id));
  for (Client* client : std::exchange(ready_, {})) serve(*client);
  for (const JobResult& result : std::exchange(results_, {})) {
    carry_out(hub_.finish_job(result, now_));
    const auto* advice = std::get_if<Advice>(&result);
    if (advice && clients_.contains(advice->asker)) wake(clients_.at(advice->asker));
  }
  carry_out(hub_.tick(now_));
}

void Switchboard::serve(Client& client) {
  client.is_ready = false;
  if (client.state == State::arriving) admit(client);
  if (client.state != State::refused) {
    read_requests(client);
  } else if (client.transport.receive() || client.transport.has_ended() ||
             !admission_.waits_until(client.id)) {
    tell(client, *admission_.refusal(client.id));
    queue_close(client);
  }
}

void Switchboard::admit(Client& client) {
  admission_.admit(client.id, client.address, now_);
  client.state = admission_.refusal(client.id) ? State::refused : State::open;
  if (client.state == State::refused) return;
  hub_.connect(client.id, client.address, now_);
  apply_backpressure(client);
}

void Switchboard::read_requests(Client& client) {
  for (int read = 0; read < requests_per_turn; ++read) {
    if (client.state != State::open) return;
    if (admission_.waits_until(client.id) || hub_.is_answering(client.id)) return;
    const std::optional<Transport::Message> message = client.transport.receive();
    if (!message) {
      if (client.transport.has_ended()) carry_out(hub_.end_input(client.id, now_));
      return;
    }
    handle(client, *message);
  }
  wake(client);
}

void Switchboard::handle(Client& client, const Transport::Message& message) {
  if (is_tracing_) trace_received(client.id, message.text);
  if (message.too_long) {
    tell(client, Refusal(code::too_long, fmt::format("A line may be {} bytes long at most.",
                                                     protocol::max_request_bytes)));
    carry_out(hub_.disconnect(client.id, now_));
    return;
  }
  const auto decoded = protocol::decode_request(message.text);
  const auto* request = std::get_if<protocol::Request>(&decoded);
  if (!request) {
    carry_out(hub_.reject(client.id, std::get<Refusal>(decoded), now_));
  } else if (is_query(*request)) {
    client.state = State::querying;
    queries_.emplace_back(client.id, *request);
  } else {
    if (const auto* hello = std::get_if<protocol::Hello>(request)) answer_challenge(client, *hello);
    carry_out(hub_.receive(client.id, *request, now_));
  }
}

/// A signature costs as much as dozens of moves, so a connection gets only one.
void Switchboard::answer_challenge(Client& client, const protocol::Hello& hello) {
  if (!hello.challenge || std::exchange(client.has_challenged, true)) return;
  if (const auto address = client.transport.local_address()) {
    tell(client, store_.signer().prove(*address, *hello.challenge));
  }
}

/// Queries come after the commit, so that their answers have every game that has ended.
void Switchboard::answer_queries(std::size_t count) {
  for (; count > 0 && !queries_.empty(); --count) {
    const auto [id, query] = std::move(queries_.front());
    queries_.pop_front();
    if (!clients_.contains(id)) continue;
    Client& client = clients_.at(id);
    client.state = State::open;
    Effects& effects = hub_.receive(id, query, now_);
    if (effects.asks_store) tell(client, ask_store(query));
    carry_out(effects);
    wake(client);
  }
}

protocol::Response Switchboard::ask_store(const protocol::Request& query) try {
  return store_.answer(query);
} catch (const StoreError& error) {
  log_warning("{}", error.what());
  return Refusal(code::history_unavailable,
                 "The server cannot read those games; its log tells the operator why.");
}

// Committing and sending.

void Switchboard::carry_out(Effects& effects) {
  for (Change& change : effects.changes) changes_.push_back(std::move(change));
  for (const Send& send : effects.sends) {
    const std::string_view line = protocol::encode_response(send.response, writer_);
    for (const ConnectionId id : send.to) queue(clients_.at(id), line);
  }
  for (const ConnectionId id : effects.charges) {
    const Client& client = clients_.at(id);
    admission_.charge(id, client.address, now_);
    apply_backpressure(client);
  }
  for (const ConnectionId id : effects.closes) queue_close(clients_.at(id));
}

/// A client that is over its rate limit is not read, so its silence is not its fault.
void Switchboard::apply_backpressure(const Client& client) {
  if (const auto until = admission_.waits_until(client.id)) {
    hub_.extend_heartbeat(client.id, *until);
  }
}

void Switchboard::tell(Client& client, const protocol::Response& response) {
  queue(client, protocol::encode_response(response, writer_));
}

void Switchboard::queue(Client& client, std::string_view line) {
  if (client.outbox.empty()) recipients_.push_back(&client);
  client.outbox += line;
}

void Switchboard::queue_close(Client& client) {
  if (client.outbox.empty()) recipients_.push_back(&client);
  client.state = State::closing;
  admission_.release(client.id, client.address);
}

void Switchboard::commit_and_send() {
  const bool was_locked_out = std::exchange(is_locked_out_, !store_.commit(changes_));
  if (is_locked_out_ != was_locked_out) {
    log_warning("{}", is_locked_out_ ? "another program has locked the database; play waits for it"
                                     : "the database is no longer locked; play goes on");
  }
  if (is_locked_out_) return;
  changes_.clear();
  hub_.note_commit();

  for (Client* client : recipients_) {
    if (is_tracing_) trace_sent(client->id, client->outbox);
    if (!client->outbox.empty()) client->transport.send(std::exchange(client->outbox, {}));
    if (client->state != State::closing) continue;
    client->transport.close();
    if (client->is_ready) std::erase(ready_, client);
    clients_.erase(clients_.find(client->id));
  }
  recipients_.clear();
}

}  // namespace ttt::server
