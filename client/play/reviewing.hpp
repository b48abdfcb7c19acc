#pragma once

#include <atomic>
#include <optional>

#include "client/play/replay.hpp"
#include "client/system/job.hpp"

namespace ttt::client {

/// A thorough review under way, off the loop's thread. Destroying it stops the search.
class Reviewing {
 public:
  Reviewing(Loop& loop, const Replay& replay)
      : job_(loop, [this, &loop, replay](const std::stop_token& stop) {
          return replay.review_thoroughly(stop, [&](std::size_t done, std::size_t total) {
            percent_ = static_cast<int>(100 * done / total);
            loop.wake();
          });
        }) {}

  int percent() const { return percent_; }
  bool is_ready() const { return job_.is_ready(); }
  engine::Review take() { return job_.get().value(); }

 private:
  std::atomic<int> percent_ = 0;
  Job<std::optional<engine::Review>> job_;
};

}  // namespace ttt::client
