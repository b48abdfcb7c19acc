#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <memory_resource>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "server/core/hub.hpp"
#include "server/net/transport.hpp"
#include "server/store/store.hpp"

namespace ttt::server {

/// The limits on connections, in all and from one address, and on how fast an address may add
/// matches and games to the database.
class Admission {
 public:
  static constexpr int additions_at_once = 200;
  static constexpr std::chrono::milliseconds time_for_each_addition{50};

  explicit Admission(std::size_t max_connections) : max_connections_(max_connections) {}

  Refused admit(const std::string& address);
  void release(const std::string& address);

  /// Counts a new match or a stored game.
  void charge(const std::string& address, Time now);

  /// When the address is within its rate again. It may be in the past.
  Time paid_at(const std::string& address) const;

 private:
  std::size_t max_connections_;
  std::size_t connections_ = 0;
  std::map<std::string, std::size_t> connections_by_address_;
  Deadlines<std::string> debts_;  ///< When each address has its whole allowance back.
};

/// Joins the transports, the hub and the store. It has no socket or clock of its own.
///
/// It works in turns: decode the requests that have come and give them to the hub, commit the
/// changes, and only then send the responses. So no client sees a move that could still be lost.
class Switchboard {
 public:
  /// Of one connection. The rest wait for the next turn, after everyone else's.
  static constexpr int requests_per_turn = 8;

  Switchboard(Hub& hub, Store& store, const web::Site& site, std::size_t max_connections);

  ConnectionId attach(const std::shared_ptr<Stream>& stream, std::string address);

  /// Notes what the computer has worked out, for the next turn.
  void submit(ComputerMove move) { computer_moves_.push_back(std::move(move)); }
  void submit(Advice advice) { advice_.push_back(std::move(advice)); }

  /// Throws StoreError, with nothing sent, if the changes cannot be written.
  void take_turn(Time now);

  /// When there is more to do, even if nothing else arrives. It may be in the past.
  std::optional<Time> next_turn() const;

  /// Whether another program has locked the database. Until it lets go, a turn only tries the
  /// commit again.
  bool waits_for_store() const { return !changes_.empty(); }

 private:
  enum class Phase : std::uint8_t {
    arriving,
    open,
    waiting,      ///< For a list in `listings_`.
    turned_away,  ///< It is in `refusals_`.
    closing
  };

  struct Client {
    ConnectionId id = 0;
    Transport transport;
    std::string address;
    std::pmr::string outbox;  ///< Lines that wait for the commit.
    Phase phase = Phase::arriving;
    bool is_ready = false;
    bool has_lingered = false;  ///< After the end of its input.
  };

  void wake(Client& client);
  void handle_news();
  void heed_forgetting();
  void answer_listings(std::size_t places);
  void end_pauses();
  void serve(Client& client);
  void admit(Client& client);
  void turn_away(Client& client);
  void read_requests(Client& client);
  void end_input(Client& client);
  void handle(Client& client, const Transport::Message& message);
  protocol::Response look_up(const Query& query);
  void carry_out(Effects& effects);
  void pause_if_over_rate(Client& client);
  void tell(Client& client, const protocol::Response& response);
  void queue(Client& client, std::string_view line);
  void queue_close(Client& client);
  void check_file();
  bool commit(bool is_retry);
  void send_queued();

  Hub& hub_;
  Store& store_;
  const web::Site& site_;
  Admission admission_;

  // Outboxes borrow from this for one turn, so none is allocated for a move or kept while idle.
  std::array<std::byte, std::size_t{128} * 1024> outbox_bytes_;
  std::pmr::monotonic_buffer_resource outbox_memory_{outbox_bytes_.data(), outbox_bytes_.size()};

  ConnectionId last_id_ = 0;
  std::unordered_map<ConnectionId, Client> clients_;  ///< Its nodes never move.
  std::vector<Client*> ready_;
  std::vector<ComputerMove> computer_moves_;
  std::vector<Advice> advice_;
  std::deque<std::pair<ConnectionId, protocol::Request>> listings_;
  std::unordered_map<ConnectionId, Refusal> refusals_;
  Deadlines<ConnectionId> pauses_;  ///< When a client over its rate goes on, or one is turned away.

  bool owes_file_check_ = false;
  Time next_file_check_ = Time::min();

  // The turn in hand.
  Time now_;
  std::vector<Change> changes_;
  std::vector<Client*> recipients_;
  protocol::Writer writer_;  ///< Each response is written here, so that its memory is used again.
};

}  // namespace ttt::server
