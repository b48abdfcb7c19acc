#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/protocol/hosted.hpp"
#include "server/core/codes.hpp"
#include "server/core/parties.hpp"

namespace ttt::server {

/// The server without its bytes: an event goes in with the time, and Effects come out. It routes
/// each event to the part that it concerns: Peers, Rooms, Parties or the ComputerQueue.
///
/// The effects of an event last until the next one, which uses their memory again.
class Hub {
 public:
  /// How many of each thing had a name that was forgotten.
  struct Forgotten {
    int connections = 0;
    int seats = 0;
    int parties = 0;
  };

  Hub(const Policy& policy, std::string server_id, const TokenSource& new_token,
      StoredNames stored_names = {});

  /// Takes back what an earlier run left. Throws std::invalid_argument for a match that it cannot.
  Effects& restore(const Saved& saved, Time now);

  // Connections.

  void connect(ConnectionId id, std::string address, Time now);

  /// Starts its time to say hello afresh.
  void await_hello(ConnectionId id, Time now) { peers_.await_hello(id, now); }
  Effects& receive(ConnectionId id, const protocol::Request& request, Time now);

  /// For a message that is no request. It counts as any other refusal does.
  Effects& reject(ConnectionId id, const Refusal& why, Time now);

  /// The client has sent its last request. It is hung up on once nothing more is owed to it.
  Effects& end_input(ConnectionId id, Time now);
  Effects& disconnect(ConnectionId id, Time now);

  /// The connection will not be read until then, so its heartbeat cannot be heard either.
  void extend_heartbeat(ConnectionId id, Time until) { peers_.at(id).last_heard = until; }

  /// Whether the answer to its last request is still being worked out, so that the next must wait.
  bool is_answering(ConnectionId id) const { return computer_.owes_hint(id); }

  // The computer, whose thinking is done elsewhere.
  std::optional<Job> take_job() { return computer_.take(effects_.now); }
  Effects& finish_job(const JobResult& result, Time now);

  // Names.

  const Names& names() const { return names_; }

  /// Call it whenever the store has all the changes so far.
  void note_commit() { names_.note_commit(); }

  /// Makes a name that is free for the key its own for good.
  Effects& take_name(std::string_view name, const KeyHash& key, Time now);

  /// For the operator: makes a code that gives the name to whoever redeems it.
  Effects& hand_over(const std::string& name, std::string& code, Time now);

  /// For the operator: takes the name from every device, and from every code so far.
  Effects& revoke(std::string_view name, Time now);

  /// For the host: who has asked for another key's name, and giving it to them.
  std::vector<protocol::hosted::Claim> claims() const;
  Effects& grant_claim(ConnectionId id, Time now);

  // Time.

  /// Call it once earlier effects have been sent. A move's clock runs from then, and so loses
  /// nothing to the wait for the disk.
  void start_clocks(Time now);

  /// Acts on every deadline that has passed.
  Effects& tick(Time now);
  std::optional<Time> next_deadline() const;

  // The operator.

  /// Calls everyone of this name Guest, and removes them from every party.
  Effects& forget(std::string_view name, Forgotten& found, Time now);

  /// Counts the open rooms, except the one that has this token. A party's players who are between
  /// games count as waiting.
  Census census(std::string_view except_token = {}) const;
  std::size_t room_count() const { return rooms_.index().size(); }

 private:
  template <typename Request>
  Refused route(Peer& peer, const Request& request);
  Refused route(Peer& peer, const protocol::Leave& leave);
  Refused route(Peer& peer, const protocol::Presence& presence);
  Refused route(Peer& peer, const protocol::ListRooms& query);
  Refused route(Peer& peer, const protocol::AskReview& game);
  Refused route(Peer& peer, const protocol::Rename& rename);
  Refused route(Peer& peer, const protocol::HandOver& hand_over);
  Refused route(Peer& peer, const protocol::Redeem& redeem);
  void give_name(Peer& peer, const std::string& name);

  Peer& hear(ConnectionId id, Time now);
  Effects& drop_closed();

  // Each uses only those above it.
  Effects effects_;
  Names names_;
  Codes codes_;
  Peers peers_;
  ComputerQueue computer_;
  Rooms rooms_;
  Parties parties_;
};

}  // namespace ttt::server
