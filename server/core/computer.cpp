// What the hub asks of the engine, and does with its answers: moves, hints and reviews.
#include <fmt/format.h>

#include <algorithm>

#include "common/text/unicode.hpp"
#include "server/core/hub.hpp"

namespace ttt::server {
namespace {

/// So long after the last review was answered, a busy computer makes way for the next.
constexpr std::chrono::milliseconds time_reviews_give_way{500};

}  // namespace

std::optional<ComputerTurn> Hub::take_computer_turn() {
  if (is_review_overdue() || (has_just_moved_ && !hints_.empty())) return std::nullopt;
  const std::optional<RoomId> id = computer_turns_.take_due(Time::max());
  if (!id) return std::nullopt;
  has_just_moved_ = true;
  const Room& room = rooms_.at(*id);
  return ComputerTurn{.room = *id,
                      .game = room.match().game_number(),
                      .ply = std::ssize(room.match().moves()),
                      .position = Position(room.match()),
                      .level = room.setup().computer->level,
                      .others_waiting = computer_turns_.size(),
                      .undos = room.undos()};
}

Effects& Hub::play_for_computer(const ComputerMove& move, Time now) {
  begin_event(now);
  Room* room = rooms_.find(move.room);
  if (!room || room->is_empty() || room->undos() != move.undos) return effects_;
  if (const Refused too_late = room->play(room->setup().computer->mark, move.play)) return effects_;
  save_and_publish(*room);
  return effects_;
}

std::optional<Study> Hub::take_study() {
  std::deque<Study>& queue = hints_.empty() || is_review_overdue() ? reviews_ : hints_;
  if (queue.empty()) return std::nullopt;
  Study study = std::move(queue.front());
  queue.pop_front();
  has_just_moved_ = false;
  if (!study.is_hint) review_due_ = Time::max();
  return study;
}

Effects& Hub::pass_on(const Advice& advice, Time now) {
  begin_event(now);
  const bool is_review = std::holds_alternative<protocol::Review>(advice.response);
  if (is_review) {
    reviewers_.erase(advice.asker);
    review_due_ = now_ + time_reviews_give_way;
  }
  if (!peers_.contains(advice.asker)) return effects_;
  Peer& asker = peers_.at(advice.asker);
  if (!is_review && std::exchange(asker.awaits_hint, false)) asker.last_heard = now_;
  send(asker, advice.response);
  return effects_;
}

Refused Hub::handle(Peer& peer, const protocol::AskReview& game) try {
  std::vector<Position> positions =
      positions_in(*find_variant(game.variant), game.first, {game.moves.begin(), game.moves.end()});
  if (Refused refused = check_computer_is_on()) return refused;
  if (owes_review(peer.id)) {
    return Refusal(code::rate_limited, "Your last review is still being worked out; wait for it.");
  }
  if (reviewers_.size() >= protocol::max_waiting_reviews) {
    return Refusal(code::no_computer, "The computer is busy with other reviews; try again soon.");
  }
  if (reviewers_.empty()) review_due_ = now_ + time_reviews_give_way;
  reviewers_.insert(peer.id);
  reviews_.push_back({.asker = peer.id, .positions = std::move(positions)});
  return std::nullopt;
} catch (const IllegalMove& error) {
  return Refusal(
      code::bad_message,
      fmt::format("Move {}, \"{}\", breaks the rules: {}", error.index + 1,
                  printable(first_characters(game.moves.at(error.index), 12)), error.why));
}

Refused Hub::handle(Peer& peer, const protocol::AskHint& /*hint*/) {
  if (Refused refused = check_practice(peer)) return refused;
  const Position position(peer.room->match());
  if (position.turn() != peer.mark) {
    return Refusal(code::not_your_turn, "It is not your turn, so there is no move to suggest.");
  }
  hints_.push_back({.asker = peer.id, .positions = {position}, .is_hint = true});
  peer.awaits_hint = true;
  return std::nullopt;
}

Refused Hub::handle(Peer& peer, const protocol::Undo& /*undo*/) {
  if (Refused refused = check_practice(peer)) return refused;
  if (Refused refused = peer.room->undo(*peer.mark)) return refused;
  save_and_publish(*peer.room, peer.id);
  return std::nullopt;
}

Refused Hub::check_practice(const Peer& peer) {
  if (Refused refused = check_inside(peer)) return refused;
  if (peer.mark && peer.room->setup().computer) return std::nullopt;
  return Refusal(code::not_practice, "Hints and undo are only for a game against the computer.");
}

Refused Hub::check_computer_is_on() const {
  if (policy_.computer) return std::nullopt;
  return Refusal(code::no_computer, "The computer is turned off on this server.");
}

/// Whether the peer may start a match against the computer, or return to one.
Refused Hub::check_computer_is_free(const Peer& peer) const {
  if (Refused refused = check_computer_is_on()) return refused;
  if (computer_matches_.size() >= max_computer_matches) {
    return Refusal(code::no_computer,
                   "The computer has all the games it can play; try again later.");
  }
  const auto held = static_cast<std::size_t>(std::ranges::count_if(
      computer_matches_, [&](const auto& match) { return match.second == peer.address; }));
  if (held >= max_computer_matches_per_address && !is_loopback(peer.address)) {
    return Refusal(
        code::no_computer,
        fmt::format("Your address has {} games against the computer; leave one first.", held));
  }
  return std::nullopt;
}

}  // namespace ttt::server
