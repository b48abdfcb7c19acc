#include "common/game/ultimate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "common/game/typing.hpp"

namespace ttt::ultimate {
namespace {

enum class Tiebreak : bool { draw, majority };

class Ultimate final : public Game {
 public:
  explicit Ultimate(Tiebreak tiebreak) : tiebreak_(tiebreak) {}

  std::variant<Cell, Refusal> read(std::string_view typed) const override {
    std::string letters;
    for (const std::string_view word : split_words(typed)) letters += word;
    if (letters.size() == 4) {
      const auto board = Square::named(letters.substr(0, 2));
      const auto square = Square::named(letters.substr(2));
      if (board && square) return Cell::of(*board, *square);
    } else if (const auto square = Square::named(letters)) {
      if (const auto board = forced_board()) return Cell::of(*board, *square);
      return Refusal(code::bad_square,
                     fmt::format("You may play in any open board, so name the board first and "
                                 "then the square, such as \"{} {}\".",
                                 legal().front().board().name(), square->name()));
    }
    return Refusal(code::bad_square,
                   fmt::format("That is not a move. Name a board and a square, such as \"{}\". {}",
                               name_of(legal().front()), square_advice(typed)));
  }

  Refused play(Mark mark, Cell cell) override {
    const Square square = cell.square();
    Board& board = boards_[cell.board().index()];
    if (!board.is_legal_move(square.row(), square.col())) {
      return Refusal(code::square_taken, fmt::format("{} is taken.", name_of(cell)));
    }
    if (!is_playable(cell.board())) return wrong_board(cell.board());
    board.place_marker(square, mark);
    if (board.line_of(mark)) won_.place_marker(cell.board(), mark);
    send_to(square);
    return std::nullopt;
  }

  std::vector<Cell> legal() const override {
    std::vector<Cell> moves;
    for (const Square board : all_squares) {
      if (!is_playable(board)) continue;
      for (const Square square : all_squares) {
        if (boards_[board.index()].is_legal_move(square.row(), square.col())) {
          moves.push_back(Cell::of(board, square));
        }
      }
    }
    return moves;
  }

  std::optional<Result> result() const override {
    for (const Mark mark : both_marks) {
      if (const auto line = won_.line_of(mark)) return Result::by_line(mark, *line);
    }
    if (count_open() > 0) return std::nullopt;
    const auto lead = std::ranges::count(won_.cells(), 'X') - std::ranges::count(won_.cells(), 'O');
    if (tiebreak_ == Tiebreak::draw || lead == 0) return Result::of(std::nullopt, reason::full);
    return Result::of(lead > 0 ? Mark::X : Mark::O, reason::majority);
  }

  std::string cells() const override {
    std::string all;
    for (const Board& board : boards_) all += board.cells();
    return all;
  }

  void set_up(std::string_view marks, std::optional<Cell> last) override {
    for (const Square name : all_squares) {
      boards_[name.index()] = small_board(marks, name);
      if (const auto winner = boards_[name.index()].winner()) won_.place_marker(name, *winner);
    }
    if (last) send_to(last->square());
  }

  std::optional<Mark> holder(Square board) const override {
    return boards_[board.index()].winner();
  }

  bool is_open(Square board) const override {
    return won_.is_legal_move(board.row(), board.col()) && !boards_[board.index()].is_full();
  }

  /// The board that the last move sent the player to, or else the last one open.
  std::optional<Square> forced_board() const override {
    if (sent_to_ || count_open() != 1) return sent_to_;
    return *std::ranges::find_if(all_squares, [this](Square board) { return is_open(board); });
  }

 private:
  void send_to(Square board) { sent_to_ = is_open(board) ? std::optional(board) : std::nullopt; }

  std::ptrdiff_t count_open() const {
    return std::ranges::count_if(all_squares, [this](Square board) { return is_open(board); });
  }

  Refusal wrong_board(Square board) const {
    if (sent_to_) {
      return {code::wrong_board,
              fmt::format("The last move sends you to board {}; play there.", sent_to_->name())};
    }
    return {code::wrong_board,
            fmt::format("Board {} is closed; play in any open board.", board.name())};
  }

  std::array<Board, 9> boards_;
  Board won_;  ///< The large board: who has won each small one.
  std::optional<Square> sent_to_;
  Tiebreak tiebreak_;
};

}  // namespace

std::unique_ptr<Game> start() { return std::make_unique<Ultimate>(Tiebreak::draw); }
std::unique_ptr<Game> start_majority() { return std::make_unique<Ultimate>(Tiebreak::majority); }

std::string name_of(Cell cell) {
  return std::string(cell.board().name()).append(" ").append(cell.square().name());
}

Board small_board(std::string_view cells, Square board) {
  return Board(cells.substr(9 * board.index(), 9));
}

}  // namespace ttt::ultimate
