#include "client/net/retries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace ttt::client {
namespace {

constexpr std::chrono::milliseconds first_retry{100};
constexpr std::chrono::milliseconds slowest_retry{2000};
constexpr std::chrono::seconds time_to_get_in{5};
constexpr std::chrono::seconds steady_connection{10};
constexpr int max_broken_connections = 3;

}  // namespace

bool Retries::note_up() {
  if (up_since_) return false;
  up_since_ = Clock::now();
  return std::exchange(has_been_up_, true);
}

bool Retries::note_loss(const ConnectionLost& loss, bool may_hold_a_seat) {
  const auto now = Clock::now();
  const auto was_up_since = std::exchange(up_since_, std::nullopt);
  if (!outage_ || (was_up_since && now - *was_up_since > steady_connection)) {
    outage_ = {.began = now, .backoff = first_retry, .broken_connections = 0};
  }
  const bool is_broken = dynamic_cast<const BrokenServer*>(&loss) != nullptr;
  if (is_broken && ++outage_->broken_connections == max_broken_connections) {
    throw std::runtime_error(loss.what());
  }
  if (!has_been_up_ && (is_broken || !may_hold_a_seat || now - outage_->began > time_to_get_in)) {
    throw std::runtime_error(loss.what());
  }
  if (now - outage_->began >= give_up_after_) {
    throw std::runtime_error(fmt::format(
        "Gave up on {}, which has not come back. When it does, run this command again to carry on.",
        server_.with_port()));
  }
  return was_up_since.has_value();
}

std::chrono::milliseconds Retries::next_pause() {
  const auto longest = outage_->backoff.count();
  outage_->backoff = std::min(2 * outage_->backoff, slowest_retry);
  return std::chrono::milliseconds(std::uniform_int_distribution(longest / 2, longest)(jitter_));
}

}  // namespace ttt::client
