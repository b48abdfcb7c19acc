#include "common/game/position.hpp"

#include <fmt/format.h>

namespace ttt {

Position::Position(const Match& match)
    : Position(match.variant(), match.game().cells(),
               match.moves().empty() ? std::nullopt : std::optional(match.moves().back()),
               match.status() == Status::playing ? std::optional(match.turn()) : std::nullopt) {}

Position::Position(const Variant& variant, std::string_view cells, std::optional<Cell> last,
                   std::optional<Mark> turn)
    : variant_(&variant), last_(last), turn_(turn) {
  if (cells.size() != variant.cell_count() ||
      cells.find_first_not_of("XO.") != std::string_view::npos) {
    throw std::invalid_argument("the board does not fit its variant");
  }
  std::unique_ptr<Game> game = variant.start();
  game->set_up(cells, last);
  game_ = std::move(game);
}

Position Position::after(Cell move) const {
  std::string cells = game_->cells();
  cells.at(move.index()) = to_char(turn_.value());
  const Position next(*variant_, cells, move, opponent(*turn_));
  return next.game().result() ? next.halted() : next;
}

Position Position::halted() const {
  Position copy = *this;
  copy.turn_.reset();
  return copy;
}

bool Position::operator==(const Position& other) const {
  return variant_ == other.variant_ && game_->cells() == other.game_->cells() &&
         last_ == other.last_ && turn_ == other.turn_;
}

IllegalMove::IllegalMove(std::size_t moves_before, const std::string& sentence)
    : invalid_argument(fmt::format("cannot be replayed past move {}: {}", moves_before, sentence)),
      index(moves_before),
      why(sentence) {}

std::vector<Position> positions_in(const Variant& variant, Mark first,
                                   const std::vector<Move>& moves) {
  // O opens the second game of an alternating match.
  Match match(variant, First::alternate, Progress{.game = first == Mark::X ? 1 : 2});
  std::vector<Position> positions{Position(match)};
  for (const Move& move : moves) {
    if (const Refused refused = match.play(match.turn(), move)) {
      throw IllegalMove(match.moves().size(),
                        match.result() ? "The game was over by then." : refused->text);
    }
    positions.emplace_back(match);
  }
  return positions;
}

}  // namespace ttt
