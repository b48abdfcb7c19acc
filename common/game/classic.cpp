#include "common/game/classic.hpp"

#include <fmt/format.h>

#include "common/game/board.hpp"
#include "common/game/typing.hpp"

namespace ttt::classic {
namespace {

class Classic final : public Game {
 public:
  std::variant<Cell, Refusal> read(std::string_view typed) const override {
    if (const auto square = Square::named(typed)) return Cell::at(square->index());
    return Refusal(code::bad_square, "That is not a square. " + square_advice(typed));
  }

  Refused play(Mark mark, Cell cell) override {
    if (board_.try_move(Player(mark), cell.square().name())) return std::nullopt;
    return Refusal(code::square_taken, fmt::format("{} is taken.", name_of(cell)));
  }

  std::vector<Cell> legal() const override {
    std::vector<Cell> empty;
    empty.reserve(all_squares.size());
    for (const Square square : all_squares) {
      if (board_.is_legal_move(square.row(), square.col())) {
        empty.push_back(Cell::at(square.index()));
      }
    }
    return empty;
  }

  std::optional<Result> result() const override {
    for (const Mark mark : both_marks) {
      if (board_.win_by_player(Player(mark))) return Result::by_line(mark, *board_.line_of(mark));
    }
    if (board_.is_draw()) return Result::of(std::nullopt, reason::full);
    return std::nullopt;
  }

  std::string cells() const override { return std::string(board_.cells()); }

  void set_up(std::string_view marks, std::optional<Cell> /*last*/) override {
    board_ = Board(marks);
  }

 private:
  Board board_;
};

}  // namespace

std::unique_ptr<Game> start() { return std::make_unique<Classic>(); }

std::string name_of(Cell cell) { return {row_letters[cell.row % 3], column_letters[cell.col % 3]}; }

}  // namespace ttt::classic
