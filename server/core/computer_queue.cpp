#include "server/core/computer_queue.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "common/text/unicode.hpp"

namespace ttt::server {
namespace {

/// So long after the last review was answered, a busy computer makes way for the next.
constexpr std::chrono::milliseconds time_reviews_give_way{500};

auto take_front(auto& queue) {
  auto front = std::move(queue.front());
  queue.pop_front();
  return front;
}

}  // namespace

Refused ComputerQueue::check_on() const {
  if (is_on_) return std::nullopt;
  return Refusal(code::no_computer, "The computer is turned off on this server.");
}

Refused ComputerQueue::check_free(const std::string& address) const {
  if (Refused refused = check_on()) return refused;
  if (matches_.size() >= max_matches) {
    return Refusal(code::no_computer,
                   "The computer has all the games it can play; try again later.");
  }
  const auto own = static_cast<std::size_t>(
      std::ranges::count_if(matches_, [&](const auto& match) { return match.second == address; }));
  if (own >= max_matches_per_address && !is_loopback(address)) {
    return Refusal(
        code::no_computer,
        fmt::format("Your address has {} games against the computer; leave one first.", own));
  }
  return std::nullopt;
}

void ComputerQueue::remove_match(RoomId room) {
  matches_.erase(room);
  std::erase_if(moves_, [room](const MoveJob& job) { return job.room == room; });
}

void ComputerQueue::ask_hint(HintJob job) {
  owed_hints_.insert(job.asker);
  hints_.push_back(std::move(job));
}

Refused ComputerQueue::ask_review(ConnectionId asker, const protocol::AskReview& game,
                                  Time now) try {
  std::vector<Position> positions =
      positions_in(*find_variant(game.variant), game.first, {game.moves.begin(), game.moves.end()});
  if (Refused refused = check_on()) return refused;
  if (owes_review(asker)) {
    return Refusal(code::rate_limited, "Your last review is still being worked out; wait for it.");
  }
  if (owed_reviews_.size() >= protocol::max_waiting_reviews) {
    return Refusal(code::no_computer, "The computer is busy with other reviews; try again soon.");
  }
  if (owed_reviews_.empty()) review_due_ = now + time_reviews_give_way;
  owed_reviews_.insert(asker);
  reviews_.push_back({.asker = asker, .positions = std::move(positions)});
  return std::nullopt;
} catch (const IllegalMove& error) {
  return Refusal(
      code::bad_message,
      fmt::format("Move {}, \"{}\", breaks the rules: {}", error.index + 1,
                  printable(first_characters(game.moves.at(error.index), 12)), error.why));
}

void ComputerQueue::cancel(ConnectionId asker) {
  const auto is_theirs = [asker](const auto& job) { return job.asker == asker; };
  if (owed_hints_.erase(asker) > 0) std::erase_if(hints_, is_theirs);
  if (owed_reviews_.erase(asker) > 0) std::erase_if(reviews_, is_theirs);
}

std::optional<Job> ComputerQueue::take(Time now) {
  const bool is_moves_turn = !has_just_moved_ || hints_.empty();
  has_just_moved_ = false;
  if (!reviews_.empty() && (now >= review_due_ || (moves_.empty() && hints_.empty()))) {
    review_due_ = Time::max();
    return take_front(reviews_);
  }
  if (!moves_.empty() && is_moves_turn) {
    has_just_moved_ = true;
    moves_.front().others_waiting = moves_.size() - 1;
    return take_front(moves_);
  }
  if (!hints_.empty()) return take_front(hints_);
  return std::nullopt;
}

void ComputerQueue::finish(const Advice& advice, Time now) {
  if (std::holds_alternative<protocol::Review>(advice.response)) {
    owed_reviews_.erase(advice.asker);
    review_due_ = now + time_reviews_give_way;
  } else {
    owed_hints_.erase(advice.asker);
  }
}

}  // namespace ttt::server
