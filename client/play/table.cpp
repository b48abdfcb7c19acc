#include "client/play/table.hpp"

namespace ttt::client {

std::optional<Event> Table::next_event() {
  const std::scoped_lock lock(mutex_);
  if (events_.empty()) return std::nullopt;
  Event event = std::move(events_.front());
  events_.pop_front();
  if (events_.empty()) bell_.silence();
  return event;
}

void Table::post(Event event) {
  const std::scoped_lock lock(mutex_);
  if (events_.empty()) bell_.ring();
  // If the interface is stuck, on a pager perhaps, chat and outdated states give way.
  constexpr std::size_t max_backlog = 10'000;
  if (events_.size() >= max_backlog && (std::holds_alternative<protocol::State>(events_.front()) ||
                                        std::holds_alternative<protocol::Chat>(events_.front()))) {
    events_.pop_front();
  }
  events_.push_back(std::move(event));
}

}  // namespace ttt::client
