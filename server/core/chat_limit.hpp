#pragma once

#include <vector>

#include "server/core/effects.hpp"

namespace ttt::server {

/// The times of the last few lines from one connection, or one seat.
class ChatLimit {
 public:
  bool is_reached(Time now) const {
    return times_.size() == protocol::chat_lines_per_window &&
           now < times_.front() + protocol::chat_window;
  }

  /// Whether none of its lines counts any longer.
  bool is_clear(Time now) const {
    return times_.empty() || now >= times_.back() + protocol::chat_window;
  }

  void count_line(Time now) {
    if (times_.size() == protocol::chat_lines_per_window) times_.erase(times_.begin());
    times_.push_back(now);
  }

 private:
  std::vector<Time> times_;
};

}  // namespace ttt::server
