// What the hub asks of the engine, and does with its answers: moves, hints and reviews.
#include <fmt/format.h>

#include <algorithm>

#include "common/text/unicode.hpp"
#include "server/core/hub.hpp"

namespace ttt::server {

std::optional<ComputerTurn> Hub::take_computer_turn() {
  const std::optional<RoomId> id = computer_turns_.take_due(Time::max());
  if (!id) return std::nullopt;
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
  std::deque<Study>& queue = hints_.empty() ? reviews_ : hints_;
  if (queue.empty()) return std::nullopt;
  Study study = std::move(queue.front());
  queue.pop_front();
  return study;
}

Effects& Hub::pass_on(const Advice& advice, Time now) {
  begin_event(now);
  if (std::holds_alternative<protocol::Review>(advice.response)) reviewers_.erase(advice.asker);
  if (peers_.contains(advice.asker)) send(peers_.at(advice.asker), advice.response);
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
  effects_.answers_later = true;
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
