#include "server/net/switchboard.hpp"

#include <fmt/format.h>

#include "common/protocol/codec.hpp"
#include "server/log.hpp"

namespace ttt::server {
namespace {

constexpr std::chrono::milliseconds time_to_speak_first{500};
constexpr std::size_t max_kept_to_turn_away = 64;
constexpr std::chrono::seconds time_to_linger_for_review{1};

template <typename... Types>
bool is_one_of(const protocol::Request& request) {
  return (std::holds_alternative<Types>(request) || ...);
}

bool asks_for_a_list(const protocol::Request& request) {
  using namespace protocol;
  return is_one_of<ListRooms, ListGames, ListStandings, AskRivalry, Follow>(request);
}

/// These come too often to pay for a look at the store, and none stores a name unchecked.
bool is_routine(const protocol::Request& request) {
  using namespace protocol;
  return is_one_of<Play, Ping, Again, Hello>(request);
}

}  // namespace

Switchboard::Switchboard(Hub& hub, Store& store, const web::Site& site, std::size_t max_connections)
    : hub_(hub), store_(store), site_(site), admission_(max_connections) {}

ConnectionId Switchboard::attach(const std::shared_ptr<Stream>& stream, std::string address) {
  const ConnectionId id = ++last_id_;
  Client arrival{id, {stream, site_}, std::move(address), std::pmr::string(&outbox_memory_)};
  Client& client = clients_.emplace(id, std::move(arrival)).first->second;
  stream->wake = [this, &client] { wake(client); };
  wake(client);
  return id;
}

/// Notes that the client has news, for the next turn.
void Switchboard::wake(Client& client) {
  if (!std::exchange(client.is_ready, true)) ready_.push_back(&client);
}

void Switchboard::take_turn(Time now) {
  now_ = now;
  const std::size_t busy_clients = ready_.size();
  const bool is_retry = waits_for_store();
  if (is_retry) {
    store_.check_in_place();
  } else {
    handle_news();
    check_file();
  }
  if (!commit(is_retry)) return;
  send_queued();

  // A list costs as much as dozens of moves, so all who ask for one share a few places in a turn.
  answer_listings(1 + busy_clients / 16);
  send_queued();
}

std::optional<Time> Switchboard::next_turn() const {
  if (!ready_.empty() || !listings_.empty() || !computer_moves_.empty() || !advice_.empty() ||
      waits_for_store()) {
    return now_;
  }
  return earliest({hub_.next_deadline(), pauses_.next(),
                   owes_file_check_ ? std::optional(next_file_check_) : std::nullopt});
}

void Switchboard::handle_news() {
  end_pauses();
  for (Client* client : std::exchange(ready_, {})) serve(*client);
  for (const ComputerMove& move : std::exchange(computer_moves_, {})) {
    carry_out(hub_.play_for_computer(move, now_));
  }
  for (const Advice& advice : std::exchange(advice_, {})) {
    carry_out(hub_.pass_on(advice, now_));
    if (clients_.contains(advice.asker)) wake(clients_.at(advice.asker));
  }
  if (hub_.has_party_due(now_)) heed_forgetting();
  carry_out(hub_.tick(now_));
}

/// `ttt-server --forget` changes the store from outside, and the hub must follow.
void Switchboard::heed_forgetting() {
  if (const auto forgotten = store_.take_forgotten()) carry_out(hub_.forget(*forgotten, now_));
}

/// Lists change nothing. They come after the commit, so they have every game that has ended.
void Switchboard::answer_listings(std::size_t places) {
  for (; places > 0 && !listings_.empty(); --places) {
    const auto [id, request] = std::move(listings_.front());
    listings_.pop_front();
    if (!clients_.contains(id)) continue;
    Client& client = clients_.at(id);
    client.phase = Phase::open;
    Effects& effects = hub_.receive(id, request, now_);
    if (effects.query) tell(client, look_up(*effects.query));
    carry_out(effects);
    wake(client);
  }
}

void Switchboard::end_pauses() {
  while (const auto id = pauses_.take_due(now_)) {
    Client& client = clients_.at(*id);
    if (client.phase == Phase::turned_away) turn_away(client);
    wake(client);
  }
}

void Switchboard::serve(Client& client) {
  client.is_ready = false;
  if (client.phase == Phase::arriving) admit(client);
  read_requests(client);
  if (client.phase != Phase::turned_away) return;
  if (client.transport.receive() || client.transport.has_ended()) turn_away(client);
}

/// A client that is refused gets a moment to speak first, so that a browser can be told over its
/// WebSocket. In a crowd of them, each is told at once.
void Switchboard::admit(Client& client) {
  if (const Refused full = admission_.admit(client.address)) {
    client.phase = Phase::turned_away;
    refusals_.emplace(client.id, *full);
    pauses_.set(client.id, now_ + time_to_speak_first);
    if (refusals_.size() > max_kept_to_turn_away) turn_away(client);
    return;
  }
  client.phase = Phase::open;
  hub_.connect(client.id, client.address, now_);
  pause_if_over_rate(client);
}

void Switchboard::turn_away(Client& client) {
  tell(client, refusals_.extract(client.id).mapped());
  queue_close(client);
}

void Switchboard::read_requests(Client& client) {
  for (int read = 0; read < requests_per_turn; ++read) {
    if (client.phase != Phase::open || pauses_.of(client.id) || hub_.owes_hint(client.id)) return;
    const std::optional<Transport::Message> message = client.transport.receive();
    if (!message) {
      if (client.transport.has_ended()) end_input(client);
      return;
    }
    handle(client, *message);
  }
  wake(client);
}

/// A client that has sent its last request may still be reading, so it stays for its review. It may
/// just as well have gone, so one with company stays only briefly.
void Switchboard::end_input(Client& client) {
  if (!hub_.owes_review(client.id) || client.has_lingered) {
    carry_out(hub_.disconnect(client.id, now_));
  } else if (hub_.has_company(client.id)) {
    client.has_lingered = true;
    pauses_.set(client.id, now_ + time_to_linger_for_review);
  }
}

void Switchboard::handle(Client& client, const Transport::Message& message) {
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
    return;
  }
  if (!is_routine(*request)) heed_forgetting();
  if (asks_for_a_list(*request)) {
    client.phase = Phase::waiting;
    listings_.emplace_back(client.id, *request);
    return;
  }
  carry_out(hub_.receive(client.id, *request, now_));
}

protocol::Response Switchboard::look_up(const Query& query) try {
  return store_.answer(query);
} catch (const StoreError& error) {
  log_warning("{}", error.what());
  return Refusal(code::history_unavailable,
                 "The server cannot read those games; its log tells the operator why.");
}

void Switchboard::carry_out(Effects& effects) {
  for (Change& change : effects.changes) changes_.push_back(std::move(change));
  for (const Send& send : effects.sends) {
    const std::string_view line = protocol::encode_response(send.response, writer_);
    for (const ConnectionId id : send.to) queue(clients_.at(id), line);
  }
  for (const ConnectionId id : effects.charges) {
    Client& client = clients_.at(id);
    admission_.charge(client.address, now_);
    pause_if_over_rate(client);
  }
  for (const ConnectionId id : effects.closes) {
    Client& client = clients_.at(id);
    admission_.release(client.address);
    queue_close(client);
  }
}

/// Only a connection that adds to the debt waits, and each new one. Others at the same address,
/// such as classmates behind one router, play on.
void Switchboard::pause_if_over_rate(Client& client) {
  const Time paid_at = admission_.paid_at(client.address);
  if (paid_at <= now_) return;
  pauses_.set(client.id, paid_at);
  hub_.excuse(client.id, paid_at);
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
  client.phase = Phase::closing;
  pauses_.set(client.id, std::nullopt);
}

/// Checks before each commit that the database has not been moved. That takes three system calls,
/// so past a hundred commits a second, those that come within 10 ms share one check.
void Switchboard::check_file() {
  using namespace std::chrono_literals;
  if (!changes_.empty()) owes_file_check_ = true;
  if (!owes_file_check_ || now_ < next_file_check_) return;
  store_.check_in_place();
  owes_file_check_ = false;
  // Each check uses up 10 ms, and a quiet server saves up a second at most.
  next_file_check_ = std::max(next_file_check_, now_ - 1s) + 10ms;
}

bool Switchboard::commit(bool is_retry) {
  if (!store_.commit(changes_)) {
    if (!is_retry) log_warning("another program has locked the database; play waits for it");
    return false;
  }
  if (is_retry) log_warning("the database is no longer locked; play goes on");
  changes_.clear();
  return true;
}

void Switchboard::send_queued() {
  for (Client* client : recipients_) {
    if (!client->outbox.empty()) client->transport.send(std::exchange(client->outbox, {}));
    if (client->phase != Phase::closing) continue;
    client->transport.close();
    if (client->is_ready) std::erase(ready_, client);
    clients_.erase(clients_.find(client->id));
  }
  recipients_.clear();
  outbox_memory_.release();
}

// The limits.

Refused Admission::admit(const std::string& address) {
  if (connections_ >= max_connections_) {
    return Refusal(code::server_full, "The server is full; try again later.");
  }
  std::size_t& held = connections_by_address_[address];
  if (held >= protocol::max_connections_per_address && !is_loopback(address)) {
    return Refusal(code::server_full,
                   fmt::format("Your address has {} connections already; close one first.", held));
  }
  ++held;
  ++connections_;
  return std::nullopt;
}

void Admission::release(const std::string& address) {
  --connections_;
  if (--connections_by_address_.at(address) == 0) connections_by_address_.erase(address);
}

void Admission::charge(const std::string& address, Time now) {
  if (is_loopback(address)) return;
  while (debts_.take_due(now)) continue;
  debts_.set(address, debts_.of(address).value_or(now) + time_for_each_addition);
}

Time Admission::paid_at(const std::string& address) const {
  const std::optional<Time> cleared = debts_.of(address);
  return cleared ? *cleared - additions_at_once * time_for_each_addition : Time::min();
}

}  // namespace ttt::server
