#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "server/core/party.hpp"
#include "server/core/rooms.hpp"

namespace ttt::server {

struct Policy {
  std::size_t max_empty_rooms = 10'000;
  std::chrono::seconds grace{120};
  bool chat = true;
  bool computer = true;
};

/// The server without its bytes: a request goes in with the time, and responses and changes come
/// out. The effects of an event last until the next one, which uses their memory again.
class Hub {
 public:
  /// Of matches against the computer that have their person present.
  static constexpr std::size_t max_computer_matches = 64;
  static constexpr std::size_t max_computer_matches_per_address = 8;

  /// Gives a new, unguessable string of at least 16 characters each time.
  using TokenSource = std::function<std::string()>;

  Hub(Policy policy, std::string server_id, TokenSource new_token);

  /// Takes back what an earlier run left. Throws std::invalid_argument for a match that it cannot.
  void restore(const std::vector<SavedMatch>& matches, Time now);
  void restore_parties(const std::vector<SavedParty>& parties, Time now);

  void connect(ConnectionId id, std::string address, Time now);
  Effects& receive(ConnectionId id, const protocol::Request& request, Time now);

  /// For a message that is no request. It counts as any other refusal does.
  Effects& reject(ConnectionId id, const Refusal& why, Time now);

  Effects& disconnect(ConnectionId id, Time now);

  /// The connection's requests are being kept waiting, so its silence until then does not count.
  void excuse(ConnectionId id, Time until) { peers_.at(id).last_heard = until; }

  /// Hands out each of the computer's turns once, and none while a study should go first. A move
  /// that comes too late is ignored.
  std::optional<ComputerTurn> take_computer_turn();
  Effects& play_for_computer(const ComputerMove& move, Time now);

  /// Hands out each hint and review once. Hints take turns with moves, since a person waits for
  /// either. Reviews come last, but one goes ahead when they have given way for long enough.
  std::optional<Study> take_study();
  Effects& pass_on(const Advice& advice, Time now);
  bool owes_hint(ConnectionId id) const { return peers_.at(id).awaits_hint; }
  bool owes_review(ConnectionId id) const { return reviewers_.contains(id); }

  /// Whether it is in a room or at a party, where others must soon learn that it has gone.
  bool has_company(ConnectionId id) const { return peers_.at(id).room || peers_.at(id).party; }

  /// Drops the names that the operator has taken out of the store.
  Effects& forget(const Forgotten& forgotten, Time now);

  /// Acts on every deadline that has passed.
  Effects& tick(Time now);
  std::optional<Time> next_deadline() const;
  bool has_party_due(Time now) const {
    return party_deadlines_.next().value_or(Time::max()) <= now;
  }

  const Rooms& rooms() const { return rooms_; }

  /// As that of the rooms, but a party's players who are between games count as waiting.
  Rooms::Census census(std::string_view except_token = {}) const;

 private:
  struct Peer {
    ConnectionId id = 0;
    std::string address;
    std::string name;  ///< Empty until it has said hello.
    Room* room = nullptr;
    std::optional<Mark> mark;  ///< Nothing for a spectator.
    Party* party = nullptr;    ///< The one that it has entered, or follows.
    Time last_heard;
    std::chrono::seconds patience{0};  ///< How long it may be silent, if it has a heartbeat.
    bool awaits_hint = false;          ///< Its requests are not read meanwhile.
    int refusals_in_a_row = 0;
    ChatLimit chat;
  };

  Refused handle(Peer& peer, const protocol::Play& play);
  Refused handle(Peer& peer, const protocol::Again& again);
  Refused handle(Peer& peer, const protocol::Withdraw& withdraw);
  Refused handle(Peer& peer, const protocol::Resign& resign);
  Refused handle(Peer& peer, const protocol::Leave& leave);
  Refused handle(Peer& peer, const protocol::Say& say);
  Refused handle(Peer& peer, const protocol::AskRecap& recap);
  static Refused check_inside(const Peer& peer);
  static Refused check_seated(const Peer& peer);

  void save_and_publish(Room& room, std::optional<ConnectionId> cause = std::nullopt);
  void publish(Room& room);
  void broadcast_state(const Room& room);
  void discard(Room& room);

  // In seating.cpp.
  Refused handle(Peer& peer, const protocol::Join& join);
  Refused handle(Peer& peer, const protocol::Resume& resume);
  Refused handle(Peer& peer, const protocol::Watch& watch);
  Refused handle(Peer& peer, const protocol::Presence& presence);
  static Refused check_outside(const Peer& peer);
  void make_room(Peer& peer, const protocol::Join& join, std::string token);
  Refused take_second_seat(Peer& peer, Room& room, const protocol::Join& join, std::string token);
  void give_up_second_seat(Peer& peer, Room& room);
  bool set_presence(Room& room, Mark mark, bool is_here);
  void return_to_seat(Peer& peer, Room& room, Mark mark);
  std::string unused_room_name(std::string_view prefix);
  void seat(Peer& peer, Room& room, Mark mark);
  void admit(Peer& peer, Room& room, std::optional<Mark> mark);

  // In computer.cpp.
  Refused handle(Peer& peer, const protocol::AskReview& game);
  Refused handle(Peer& peer, const protocol::AskHint& hint);
  Refused handle(Peer& peer, const protocol::Undo& undo);
  bool is_review_overdue() const { return !reviews_.empty() && now_ >= review_due_; }
  static Refused check_practice(const Peer& peer);
  Refused check_computer_is_on() const;
  Refused check_computer_is_free(const Peer& peer) const;

  // In parties.cpp.
  Refused handle(Peer& peer, const protocol::OpenParty& open);
  Refused handle(Peer& peer, const protocol::Enter& enter);
  Refused handle(Peer& peer, const protocol::Follow& follow);
  Refused handle(Peer& peer, const protocol::Steer& steer);
  void step_out_of_party(Peer& peer);
  void attend(Peer& peer, Party* party);
  Party* find_party(std::string_view name);
  Refused make_way_for_party(const Peer& peer);
  void remove_player(Party& party, PlayerId id, bool keeps_name);
  void save(Party& party);
  void advance(Party& party);
  void begin_game(Party& party, const ByMark<PlayerId>& pair);
  void report_to_party(const Room& room);
  void tell_of(Party& party, const std::vector<ConnectionId>& audience);
  std::vector<protocol::State> boards_of(const Party& party);
  void discard(Party& party);

  Refused handle(Peer& peer, const protocol::Hello& hello);
  Refused handle(Peer& peer, const protocol::Rename& rename);
  Refused handle(Peer& peer, const protocol::Ping& ping);
  Refused handle(Peer& peer, const protocol::ListRooms& query);
  Refused handle(Peer& peer, const Query& query);
  void welcome(Peer& peer, std::string_view name);
  void begin_event(Time now);
  Peer& hear(ConnectionId id, Time now);
  void refuse(Peer& peer, const Refusal& why);
  void check_silence(Peer& peer);
  void expel(Peer& peer, const Refusal& why);
  void drop(Peer& peer);

  void send(const Peer& peer, protocol::Response response);

  Policy policy_;
  std::string server_id_;
  TokenSource new_token_;
  Rooms rooms_;
  std::unordered_map<ConnectionId, Peer> peers_;
  Deadlines<ConnectionId> peer_deadlines_;
  Deadlines<RoomId> room_deadlines_;
  std::map<RoomId, std::string> computer_matches_;  ///< Each with the address of its person.
  Deadlines<RoomId> computer_turns_;                ///< Since when each has waited for its move.
  std::deque<Study> hints_;
  std::deque<Study> reviews_;
  bool has_just_moved_ = false;
  Time review_due_;                       ///< When the next review stops giving way.
  std::set<ConnectionId> reviewers_;      ///< Whose review waits, or is being worked out.
  std::map<std::string, Party> parties_;  ///< By name. Its nodes never move.
  Deadlines<std::string> party_deadlines_;

  // The event in hand.
  Time now_;
  Effects effects_;
};

}  // namespace ttt::server
