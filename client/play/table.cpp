#include "client/play/table.hpp"

#include <set>

namespace ttt::client {

std::optional<Event> Table::next_event() {
  if (events_.empty()) return std::nullopt;
  Event event = std::move(events_.front());
  events_.pop_front();
  if (events_.empty()) backlog_bytes_ = 0;
  return event;
}

void Table::post(Event event) {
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

}  // namespace ttt::client
