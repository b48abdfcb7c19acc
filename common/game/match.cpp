#include "common/game/match.hpp"

#include <fmt/format.h>

#include <stdexcept>

namespace ttt {

std::string_view name_of(First first) { return first == First::x ? "x" : "alternate"; }

std::optional<First> first_named(std::string_view name) {
  for (const First first : {First::x, First::alternate}) {
    if (name_of(first) == name) return first;
  }
  return std::nullopt;
}

std::string_view name_of(Status status) {
  constexpr std::array names{"waiting", "playing", "over", "closed"};
  return names.at(static_cast<std::size_t>(status));
}

std::optional<Status> status_named(std::string_view name) {
  for (const Status status : {Status::waiting, Status::playing, Status::over, Status::closed}) {
    if (name_of(status) == name) return status;
  }
  return std::nullopt;
}

Match::Match(const Variant& variant, First first)
    : variant_(&variant), first_(first), game_(variant.start()) {}

Match::Match(const Variant& variant, First first, const Progress& saved) : Match(variant, first) {
  game_number_ = saved.game;
  for (const std::string& move : saved.moves) {
    if (const Refused refused = play(turn(), move)) {
      throw std::invalid_argument(
          fmt::format("move {} is not legal: {}", moves_.size() + 1, refused->text));
    }
  }
  if (!result_) result_ = saved.result;  // Only a conceded game's result is not in its moves.
  for (const Mark mark : both_marks) players_[mark] = Player(mark, saved.score.wins[mark]);
  draws_ = saved.score.draws;
  again_ = saved.again;
  closed_ = saved.closed;
}

Refused Match::play(Mark mark, const Move& move) {
  if (Refused refused = check_playing()) return refused;
  if (mark != turn()) {
    return Refusal(code::not_your_turn,
                   fmt::format("It is not your turn; wait for {} to move.", name_of(turn())));
  }
  const auto* typed = std::get_if<std::string>(&move);
  const auto meant = typed != nullptr ? game_->read(*typed) : std::get<Cell>(move);
  if (const auto* refusal = std::get_if<Refusal>(&meant)) return *refusal;
  const Cell cell = std::get<Cell>(meant);
  if (!variant_->contains(cell)) {
    return Refusal(code::bad_square,
                   fmt::format("That is off the board; rows and columns run from 0 to {}.",
                               variant_->side - 1));
  }
  if (Refused refused = game_->play(mark, cell)) return refused;
  moves_.push_back(cell);
  if (auto result = game_->result()) finish(std::move(*result));
  return std::nullopt;
}

Refused Match::undo(Mark mark) {
  if (Refused refused = check_playing()) return refused;
  const std::size_t count = turn() == mark ? 2 : 1;
  if (moves_.size() < count) {
    return Refusal(code::nothing_to_undo, "You have no move to take back.");
  }
  Progress earlier = progress();
  earlier.moves.resize(moves_.size() - count);
  *this = Match(*variant_, first_, earlier);
  return std::nullopt;
}

Refused Match::concede(Mark loser, std::string_view why) {
  if (Refused refused = check_playing()) return refused;
  finish(Result::of(opponent(loser), why));
  return std::nullopt;
}

Refused Match::answer(Mark mark, bool again) {
  if (Refused refused = check_over()) return refused;
  again_[mark] = again;
  if (!again) close();
  if (again_.x && again_.o) {
    ++game_number_;
    game_ = variant_->start();
    moves_.clear();
    result_.reset();
    again_ = {};
  }
  return std::nullopt;
}

Refused Match::withdraw(Mark mark) {
  if (Refused refused = check_over()) return refused;
  again_[mark] = false;
  return std::nullopt;
}

void Match::leave(Mark mark) {
  if (status() == Status::playing) finish(Result::of(opponent(mark), reason::left));
  again_[mark] = false;
  close();
}

Status Match::status() const {
  if (closed_) return Status::closed;
  return result_ ? Status::over : Status::playing;
}

Mark Match::opener() const {
  return first_ == First::alternate && game_number_ % 2 == 0 ? Mark::O : Mark::X;
}

Score Match::score() const {
  return {.wins = {.x = players_.x.wins(), .o = players_.o.wins()}, .draws = draws_};
}

Progress Match::progress() const {
  std::vector<std::string> names;
  names.reserve(moves_.size());
  for (const Cell cell : moves_) names.push_back(variant_->name_of(cell));
  return {.game = game_number_,
          .score = score(),
          .moves = std::move(names),
          .result = result_,
          .again = again_,
          .closed = closed_};
}

Refused Match::check_playing() const {
  if (status() == Status::playing) return std::nullopt;
  return Refusal(code::not_playing, "The game is over; say whether you want another.");
}

Refused Match::check_over() const {
  if (status() == Status::over) return std::nullopt;
  return Refusal(code::not_over, "The game is not over; finish it, or resign.");
}

void Match::finish(Result result) {
  if (result.winner) {
    players_[*result.winner].add_win();
  } else {
    ++draws_;
  }
  result_ = std::move(result);
}

}  // namespace ttt
