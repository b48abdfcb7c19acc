#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <set>
#include <string>
#include <variant>

#include "client/play/view.hpp"
#include "common/engine/review.hpp"
#include "common/protocol/requests.hpp"
#include "common/protocol/responses.hpp"

namespace ttt::client {

/// A new match. Its first state follows.
struct Seated {
  ByMark<bool> mine;  ///< The marks that this keyboard plays: both, one, or none for a spectator.
  std::optional<std::string> token;
  std::optional<int> grace;  ///< The seconds that an absent player has to return, if known.
  bool resumed = false;      ///< An earlier run of the program began it.
  bool was_named = false;    ///< That run had named its room, rather than take a quick match.
  bool in_party = false;
};

/// The answer to a request that was refused.
struct Declined {
  protocol::Request request;
  Refusal refusal;
};

/// The connection to the server has gone down or come back.
struct ConnectionChanged {
  bool up = true;
  std::string text;
};

/// The person has chosen this name, or taken it by a code. It is the one to ask for from now on.
struct NameChosen {
  std::string name;
};

/// The last event.
struct Ended {
  std::optional<std::string> failure;
};

/// An Assessment is a hint, and a Welcome says what the server calls this person.
using Event = std::variant<Seated, protocol::State, Declined, protocol::Chat, protocol::Rivalry,
                           engine::Assessment, ConnectionChanged, Message, protocol::Welcome,
                           NameChosen, Ended>;

/// Where a match is played: in this process, or on a server. Requests go in, and events come out.
/// Neither waits; a table makes progress while the loop runs.
class Table {
 public:
  virtual ~Table() = default;

  virtual bool is_local() const = 0;

  /// Takes a move, an answer, a resignation, a chat line, `AskHint`, `Undo`, `Rename`, `Redeem` or
  /// `Leave`.
  virtual void send(const protocol::Request& request) = 0;

  /// Leaves this match for another on the same server, if the table is on one.
  virtual void start_afresh() {}

  virtual std::optional<Event> next_event() {
    if (events_.empty()) return std::nullopt;
    Event event = std::move(events_.front());
    events_.pop_front();
    if (events_.empty()) backlog_bytes_ = 0;
    return event;
  }

 protected:
  /// If the interface is stuck, on a pager perhaps, and the backlog grows too large, only the
  /// newest event of each kind is kept.
  void post(Event event) {
    constexpr std::size_t max_backlog_bytes = std::size_t{8} << 20U;
    events_.push_back(std::move(event));
    weigh(sizeof(Event));
    if (backlog_bytes_ <= max_backlog_bytes) return;

    std::deque<Event> newest;
    for (std::set<std::size_t> kinds; !events_.empty(); events_.pop_back()) {
      if (kinds.insert(events_.back().index()).second) newest.push_front(std::move(events_.back()));
    }
    events_ = std::move(newest);
    backlog_bytes_ = 0;
  }

  /// Counts text that events hold towards the backlog's size.
  void weigh(std::size_t bytes) { backlog_bytes_ += bytes; }

 private:
  std::deque<Event> events_;
  std::size_t backlog_bytes_ = 0;
};

}  // namespace ttt::client
