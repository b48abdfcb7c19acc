#pragma once

#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "server/core/hub.hpp"
#include "server/net/admission.hpp"
#include "server/net/transport.hpp"
#include "server/store/store.hpp"

namespace ttt::server {

/// Joins the transports, the hub and the store. It has no socket or clock of its own.
///
/// It works in turns: decode the requests that have come and give them to the hub, commit the
/// changes, and only then send the responses. So no client sees a move that could still be lost.
class Switchboard {
 public:
  Switchboard(Hub& hub, Store& store, std::size_t max_connections);

  ConnectionId attach(std::unique_ptr<Transport> transport, std::string address);

  /// Notes that the connection has news, for the next turn.
  void wake(ConnectionId id);

  /// Throws StoreError, with nothing sent, if the changes cannot be written.
  void take_turn(Time now);

  /// When there is more to do, even if nothing else arrives. It may be in the past.
  std::optional<Time> next_turn() const;

 private:
  struct Client {
    ConnectionId id = 0;
    std::unique_ptr<Transport> transport;
    std::string address;
    std::string outbox;  ///< Lines that wait for the commit.
    bool is_new = true;
    bool is_ready = false;
    bool is_closing = false;
  };

  void serve(Client& client);
  bool admit(Client& client);
  void handle(Client& client, const Transport::Message& message);
  protocol::Response look_up(const Query& query);
  void carry_out(Effects effects);
  void queue(Client& client, std::string_view line);
  void queue_close(Client& client);
  void commit();
  void send_queued();

  Hub& hub_;
  Store& store_;
  Admission admission_;
  ConnectionId last_id_ = 0;
  std::unordered_map<ConnectionId, Client> clients_;
  std::vector<ConnectionId> ready_;

  // The turn in hand.
  Time now_;
  std::vector<Change> changes_;
  std::vector<ConnectionId> recipients_;
};

}  // namespace ttt::server
