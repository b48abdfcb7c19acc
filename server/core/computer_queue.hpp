#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "server/core/effects.hpp"

namespace ttt::server {

/// A position in which the computer has to move.
struct MoveJob {
  RoomId room = 0;
  Position position;
  engine::Level level;
  std::size_t others_waiting = 0;  ///< How many more such jobs there are, once it is taken.
};

/// A position in which a person wants to be told what to play.
struct HintJob {
  ConnectionId asker = 0;
  Position position;
};

/// A game to review, as `positions_in` gives it.
struct ReviewJob {
  ConnectionId asker = 0;
  std::vector<Position> positions;
};

using Job = std::variant<MoveJob, HintJob, ReviewJob>;

/// What came of a MoveJob.
struct ComputerMove {
  RoomId room = 0;
  Position position;  ///< The one that it answers. The game may have left it meanwhile.
  Cell cell;
};

/// What came of a HintJob or a ReviewJob.
struct Advice {
  ConnectionId asker = 0;
  protocol::Response response;
};

using JobResult = std::variant<ComputerMove, Advice>;

/// The computer's work that waits for a thread: moves, hints and reviews. It limits how much there
/// may be, and decides what comes next. It does no thinking itself.
class ComputerQueue {
 public:
  /// Of matches against the computer that have their person present.
  static constexpr std::size_t max_matches = 64;
  static constexpr std::size_t max_matches_per_address = 8;

  explicit ComputerQueue(bool is_on) : is_on_(is_on) {}

  /// Whether somebody at this address may start a match against the computer, or return to one.
  Refused check_free(const std::string& address) const;
  void add_match(RoomId room, const std::string& address) { matches_[room] = address; }

  /// Also drops its move, if that waits.
  void remove_match(RoomId room);

  void ask_move(MoveJob job) { moves_.push_back(std::move(job)); }
  void ask_hint(HintJob job);
  Refused ask_review(ConnectionId asker, const protocol::AskReview& game, Time now);

  /// Drops the hint and the review of somebody who has gone.
  void cancel(ConnectionId asker);

  /// Hands out each job once. Hints take turns with moves, since a person waits for either. Reviews
  /// come last, but one goes ahead when they have given way for long enough.
  std::optional<Job> take(Time now);

  /// Notes that a hint or a review has been worked out.
  void finish(const Advice& advice, Time now);

  // From when it is asked for until it is finished.
  bool owes_hint(ConnectionId asker) const { return owed_hints_.contains(asker); }
  bool owes_review(ConnectionId asker) const { return owed_reviews_.contains(asker); }

 private:
  Refused check_on() const;

  bool is_on_;
  std::map<RoomId, std::string> matches_;  ///< Each with the address of its person.
  std::deque<MoveJob> moves_;
  std::deque<HintJob> hints_;
  std::deque<ReviewJob> reviews_;
  std::set<ConnectionId> owed_hints_;
  std::set<ConnectionId> owed_reviews_;
  bool has_just_moved_ = false;
  Time review_due_;  ///< When the next review stops giving way.
};

}  // namespace ttt::server
