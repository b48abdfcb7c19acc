// The server's time, and what falls due in it.
#pragma once

#include <chrono>
#include <initializer_list>
#include <optional>
#include <set>
#include <unordered_map>
#include <utility>

namespace ttt::server {

using Time = std::chrono::steady_clock::time_point;

inline std::optional<Time> earliest(std::initializer_list<std::optional<Time>> times) {
  std::optional<Time> first;
  for (const auto& time : times) {
    if (time && (!first || *time < *first)) first = time;
  }
  return first;
}

/// At most one deadline for each id, in order of time.
template <typename Id>
class Deadlines {
 public:
  /// Replaces the id's deadline, or removes it.
  void set(const Id& id, std::optional<Time> time) {
    if (const auto old = by_id_.find(id); old != by_id_.end()) {
      by_time_.erase({old->second, id});
      by_id_.erase(old);
    }
    if (!time) return;
    by_id_.emplace(id, *time);
    by_time_.emplace(*time, id);
  }

  std::optional<Time> of(const Id& id) const {
    const auto found = by_id_.find(id);
    return found == by_id_.end() ? std::nullopt : std::optional(found->second);
  }

  std::optional<Time> next() const {
    return by_time_.empty() ? std::nullopt : std::optional(by_time_.begin()->first);
  }

  /// Removes and returns the earliest id that is due by then.
  std::optional<Id> take_due(Time time) {
    if (by_time_.empty() || by_time_.begin()->first > time) return std::nullopt;
    Id id = by_time_.begin()->second;
    set(id, std::nullopt);
    return id;
  }

 private:
  std::set<std::pair<Time, Id>> by_time_;
  std::unordered_map<Id, Time> by_id_;
};

}  // namespace ttt::server
