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
  events_.push_back(std::move(event));
}

}  // namespace ttt::client
