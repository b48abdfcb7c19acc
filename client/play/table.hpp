#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <variant>

#include "client/system/waiting.hpp"
#include "common/protocol/requests.hpp"
#include "common/protocol/responses.hpp"

namespace ttt::client {

/// A new match: the marks that this keyboard plays. Both in a local game; none for a spectator.
struct Seated {
  ByMark<bool> mine;
};

struct Hint {
  Cell cell;
  std::string verdict;  ///< "It wins.", if that is known.
};

/// The link to the server has gone down or come back.
struct LinkChanged {
  bool up = true;
  std::string text;
};

/// Something went wrong that does not end the match.
struct Warning {
  std::string text;
};

/// The last event.
struct Ended {
  std::optional<std::string> failure;
};

using Event = std::variant<Seated, protocol::State, Refusal, protocol::Chat, Hint, LinkChanged,
                           Warning, Ended>;

/// Where a match is played: in this process, or on a server. Requests go in, and events come out.
class Table {
 public:
  virtual ~Table() = default;

  /// Takes a move, an answer, a resignation, a chat line, or `Leave`. It does not wait.
  virtual void send(const protocol::Request& request) = 0;
  virtual void ask_for_hint() = 0;

  std::optional<Event> next_event();

  /// Readable while there is an event to take.
  int descriptor() const { return bell_.descriptor(); }

 protected:
  /// Safe from any thread.
  void post(Event event);

 private:
  std::mutex mutex_;
  std::deque<Event> events_;
  Bell bell_;
};

/// Whether a refusal is of the request that is under way. It may instead be of a chat line, or of a
/// move that a later state has overtaken.
inline bool refuses_latest_answer(const Refusal& refusal) {
  return refusal.code != code::chat_off && refusal.code != code::rate_limited &&
         refusal.code != code::not_playing && refusal.code != code::stale_move;
}

}  // namespace ttt::client
