#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "server/core/hub.hpp"
#include "server/net/admission.hpp"
#include "server/net/polling.hpp"
#include "server/net/transport.hpp"
#include "server/store/store.hpp"

namespace ttt::server {

/// Joins the transports, the hub and the store. It has no socket or clock of its own.
///
/// It works in turns: read the requests that have come and give them to the hub, commit the changes
/// to the disk, and only then send the responses. So no client sees a move that could still be
/// lost. Requests pile up while a commit waits for the disk, and then share the next one.
class Switchboard {
 public:
  /// Of one connection. The rest wait for the next turn, after everyone else's.
  static constexpr int requests_per_turn = 8;

  Switchboard(Hub& hub, Store& store, const web::Site& site, std::size_t max_connections);

  ConnectionId attach(const std::shared_ptr<Stream>& stream, std::string address);

  /// Notes what the computer has worked out, for the next turn.
  void submit(JobResult result) { results_.push_back(std::move(result)); }

  /// Throws StoreError, with nothing sent, if the changes cannot be written.
  void take_turn(Time now);

  /// Commits and sends, between turns, the effects of an event that no client caused.
  void apply(Effects& effects);

  /// When there is more to do, even if nothing else arrives. It may be in the past.
  std::optional<Time> next_turn() const;

  /// Whether another program has locked the database. Until it lets go, a turn only tries the
  /// commit again.
  bool waits_for_store() const { return is_locked_out_; }

  /// The time of the latest turn.
  Time now() const { return now_; }

 private:
  enum class State : std::uint8_t {
    arriving,
    open,
    querying,  ///< It waits for the answer to its entry in `queries_`.
    refused,   ///< It was not admitted, and has yet to be told.
    closing
  };

  /// A connection's bytes. Who is on it, and where they are, is the hub's Peer.
  struct Client {
    ConnectionId id = 0;
    Transport transport;
    std::string address;
    std::string outbox;  ///< Lines that wait for the commit.
    State state = State::arriving;
    bool is_ready = false;
    bool has_challenged = false;
  };

  Client& add_client(Transport transport, Stream& stream, std::string address);
  web::Visitor describe_visitor(ConnectionId id);

  // Reading.
  void wake(Client& client);
  void read_news();
  void serve(Client& client);
  void admit(Client& client);
  void read_requests(Client& client);
  void handle(Client& client, const Transport::Message& message);
  void answer_challenge(Client& client, const protocol::Hello& hello);
  void answer_queries(std::size_t count);
  protocol::Response ask_store(const protocol::Request& query);

  // Committing and sending.
  void carry_out(Effects& effects);
  void apply_backpressure(const Client& client);
  void tell(Client& client, const protocol::Response& response);
  void queue(Client& client, std::string_view line);
  void queue_close(Client& client);
  void commit_and_send();

  Hub& hub_;
  Store& store_;
  const web::Site& site_;
  Admission admission_;
  Polling polling_;
  bool is_tracing_;  ///< Whether the log takes every line.

  ConnectionId last_id_ = 0;
  std::unordered_map<ConnectionId, Client> clients_;  ///< Its nodes never move.
  std::vector<Client*> ready_;
  std::vector<JobResult> results_;
  std::deque<std::pair<ConnectionId, protocol::Request>> queries_;

  // The turn in hand.
  Time now_;
  std::vector<Change> changes_;
  std::vector<Client*> recipients_;
  bool is_locked_out_ = false;
  protocol::Writer writer_;  ///< Each response is written here, so that its memory is used again.
};

}  // namespace ttt::server
