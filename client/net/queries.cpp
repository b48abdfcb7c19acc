#include "client/net/queries.hpp"

#include <asio/ip/udp.hpp>
#include <asio/redirect_error.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "client/net/connection.hpp"
#include "common/net/lan.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

/// Keeps the work's answer, or why there is none.
template <typename Answer>
asio::awaitable<void> update(Latest<Answer>& latest, asio::awaitable<Answer> work,
                             std::chrono::seconds period) {
  try {
    latest.answer = co_await std::move(work);
    latest.failure.clear();
  } catch (const std::runtime_error& error) {
    latest.answer.reset();
    latest.failure = error.what();
  }
  latest.due = Clock::now() + period;
}

/// Whether to ask again now. If so, or if the task is still at work, its end will wake the loop.
template <typename Answer>
bool take_turn(Latest<Answer>& latest, const std::shared_ptr<Task>& task) {
  if (latest.due > Clock::now()) return false;
  latest.due.reset();
  return !task || task->is_done();
}

// One server.

asio::awaitable<protocol::Response> answer_to(protocol::Request question, Connection& connection) {
  using namespace protocol;
  if (auto* rooms = std::get_if<ListRooms>(&question)) {
    co_return co_await connection.ask_all(*rooms);
  }
  if (auto* table = std::get_if<ListStandings>(&question)) {
    co_return co_await connection.ask_all(*table);
  }
  if (std::holds_alternative<ListGames>(question)) {
    co_return co_await connection.ask<GameList>(question);
  }
  if (std::holds_alternative<AskRivalry>(question)) {
    co_return co_await connection.ask<Rivalry>(question);
  }
  if (std::holds_alternative<OpenParty>(question)) {
    co_return co_await connection.ask<PartyOpened>(question);
  }
  co_return co_await connection.ask<PartyState>(question);
}

/// The connection is kept only after an answer, since otherwise one might still be on its way.
asio::awaitable<protocol::Response> inquire(protocol::Request question, net::Address server,
                                            std::shared_ptr<Connection>& kept) {
  const std::string name = "Guest";
  if (std::holds_alternative<protocol::Hello>(question)) {
    Connection connection(server);
    co_return co_await connection.open(name);
  }
  for (auto connection = std::exchange(kept, nullptr);; connection.reset()) {
    // The server may have closed a kept connection. That shows at once, and is no failure.
    const Time retry_until = connection ? Clock::now() + std::chrono::seconds(1) : Time();
    try {
      if (!connection) {
        connection = std::make_shared<Connection>(server);
        co_await connection->open(name);
      }
      protocol::Response answer = co_await answer_to(question, *connection);
      kept = connection;
      co_return answer;
    } catch (const ConnectionLost&) {
      if (Clock::now() > retry_until) throw;
    } catch (const RefusalError& refusal) {
      if (refusal.code != code::unknown_type) throw;
      throw too_old(server);
    }
  }
}

// The LAN.

using asio::ip::udp;

// Wi-Fi drops broadcasts freely, so the question is put several times.
constexpr int rounds = 4;
constexpr std::chrono::milliseconds round_time{250};
constexpr std::size_t max_servers = 100;

/// Each subnet gets its own broadcast, since 255.255.255.255 leaves by the default route alone.
void broadcast_query(udp::socket& socket) {
  const std::string query = net::discovery_query();
  for (const net::Interface& interface : net::local_interfaces()) {
    if (!interface.broadcast) continue;
    asio::error_code unreachable;  // The other interfaces may still do.
    socket.send_to(asio::buffer(query), {*interface.broadcast, net::discovery_port}, 0,
                   unreachable);
  }
}

void note_answer(std::vector<Server>& found, std::string_view datagram,
                 const udp::endpoint& sender) {
  const auto answer = net::decode_discovery_answer(datagram);
  if (!answer || found.size() == max_servers) return;
  const bool known = std::ranges::any_of(found, [&](const Server& server) {
    return server.id == answer->server_id && server.address.port == answer->port;
  });
  if (known) return;
  const net::Address address{.host = sender.address().to_string(), .port = answer->port};
  found.push_back({.address = address,
                   .title = fmt::format("{} at {}", answer->host_name, address.shortest()),
                   .id = answer->server_id});
}

asio::awaitable<std::vector<Server>> search_lan() {
  const auto executor = co_await asio::this_coro::executor;
  const auto socket = std::make_shared<udp::socket>(executor, udp::endpoint(udp::v4(), 0));
  socket->set_option(udp::socket::broadcast(true));

  std::vector<Server> found;
  for (int round = 0; round < rounds; ++round) {
    broadcast_query(*socket);
    for (const auto end = Clock::now() + round_time; Clock::now() < end;) {
      const auto alarm = cancel_at(socket, end);
      std::array<char, net::discovery_datagram_bytes> datagram{};
      udp::endpoint sender;
      asio::error_code error;
      const std::size_t size = co_await socket->async_receive_from(
          asio::buffer(datagram), sender, asio::redirect_error(asio::use_awaitable, error));
      if (!error) note_answer(found, {datagram.data(), size}, sender);
    }
  }
  std::ranges::sort(found, reads_before, &Server::title);
  co_return found;
}

}  // namespace

const Queries::Reply& Queries::latest(const protocol::Request& question,
                                      std::chrono::seconds period) {
  Reply& reply = replies_[protocol::encode_request(question)];
  if (take_turn(reply, task_)) {
    task_ = std::make_shared<Task>(loop_,
                                   update(reply, inquire(question, server_, connection_), period));
  }
  return reply;
}

void Queries::forget(const protocol::Request& question) {
  task_.reset();
  replies_.erase(protocol::encode_request(question));
}

const Latest<std::vector<Server>>& Finder::latest() {
  if (take_turn(found_, task_)) {
    task_ = std::make_shared<Task>(loop_, update(found_, search_lan(), std::chrono::seconds(2)));
  }
  return found_;
}

}  // namespace ttt::client
