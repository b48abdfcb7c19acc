// Ultimate's rules once more, on bitboards, because the search plays millions of moves a second.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "common/engine/bitboard.hpp"
#include "common/game/position.hpp"

namespace ttt::engine {

/// A square of a small board.
struct Spot {
  std::uint8_t board = 0;
  std::uint8_t square = 0;

  Cell cell() const { return Cell::of(Square(board), Square(square)); }
  bool operator==(const Spot&) const = default;
};

/// What decides a game in which nobody makes a line of boards.
enum class Tiebreak : std::uint8_t { draw, majority };

/// Nothing, for a variant that is not one of the two kinds of Ultimate.
std::optional<Tiebreak> tiebreak_of(const Variant& variant);

/// A position of Ultimate.
class Grid {
 public:
  /// Stands for "any open board" where a board is expected.
  static constexpr std::uint8_t anywhere = 9;

  /// The start of a game.
  explicit Grid(Tiebreak tiebreak, Mark mover = Mark::X) : mover_(mover), tiebreak_(tiebreak) {}

  /// The position must be of Ultimate, with somebody to move.
  explicit Grid(const Position& position);

  Mark mover() const { return mover_; }
  Tiebreak tiebreak() const { return tiebreak_; }
  bool is_over() const { return open_ == 0; }

  /// Who has won a game that is over.
  std::optional<Mark> winner() const {
    for (const Mark mark : both_marks) {
      if (has_line(won_boards(mark))) return mark;
    }
    for (const Mark mark : both_marks) {
      if (can_still_win(mark)) return mark;
    }
    return std::nullopt;
  }

  /// Whether it would be enough for this side to win every open board.
  bool can_still_win(Mark mark) const {
    const Bitboard at_most = won_boards(mark) | open_;
    return has_line(at_most) || (tiebreak_ == Tiebreak::majority &&
                                 size_of(at_most) > size_of(won_boards(opponent(mark))));
  }

  Bitboard open_boards() const { return open_; }
  Bitboard won_boards(Mark mark) const { return side(mark).won; }

  /// The board that the mover must play in, or `anywhere`.
  std::uint8_t sent_to() const { return sent_to_; }
  Bitboard playable_boards() const { return sent_to_ == anywhere ? open_ : only(sent_to_); }

  Bitboard squares(Mark mark, std::size_t board) const { return side(mark).squares[board]; }

  Bitboard empty_squares(std::size_t board) const {
    return without(all_nine, squares(Mark::X, board) | squares(Mark::O, board));
  }

  /// The empty squares that would win this board for this side.
  Bitboard winning_squares(Mark mark, std::size_t board) const {
    return completing(squares(mark, board)) & empty_squares(board);
  }

  /// The boards that the mover could win with this move.
  Bitboard boards_within_reach() const { return side(mover_).threatened & playable_boards(); }

  bool mover_can_win_by_line() const {
    return (boards_within_reach() & completing(won_boards(mover_))) != 0;
  }

  /// The most moves that the game could still last.
  int squares_left() const {
    std::size_t count = 0;
    for (const std::uint8_t board : members_of(open_)) count += size_of(empty_squares(board));
    return static_cast<int>(count);
  }

  template <typename Visit>
  void for_each_move(Visit visit) const {
    for (const std::uint8_t board : members_of(playable_boards())) {
      for (const std::uint8_t square : members_of(empty_squares(board))) visit(Spot{board, square});
    }
  }

  std::vector<Spot> moves() const {
    std::vector<Spot> all;
    for_each_move([&](Spot move) { all.push_back(move); });
    return all;
  }

  /// Makes a legal move.
  void play(Spot move) {
    place(mover_, move);
    send_to(move.square);
    mover_ = opponent(mover_);
  }

  Grid after(Spot move) const {
    Grid next = *this;
    next.play(move);
    return next;
  }

  bool operator==(const Grid&) const = default;

 private:
  struct Side {
    std::array<Bitboard, 9> squares{};
    Bitboard won = 0;
    Bitboard threatened = 0;  ///< The boards with a winning square, closed ones included.

    bool operator==(const Side&) const = default;
  };

  const Side& side(Mark mark) const { return sides_[mark]; }

  void place(Mark mark, Spot spot) {
    Side& own = sides_[mark];
    const Bitboard board = only(spot.board);
    own.squares[spot.board] |= only(spot.square);
    if (has_line(own.squares[spot.board])) {
      own.won |= board;
      open_ = has_line(own.won) ? 0 : without(open_, board);
    } else if (empty_squares(spot.board) == 0) {
      open_ = without(open_, board);
    }
    note_threat(Mark::X, spot.board);
    note_threat(Mark::O, spot.board);
  }

  void note_threat(Mark mark, std::size_t board) {
    const auto threat = static_cast<unsigned>(winning_squares(mark, board) != 0) << board;
    sides_[mark].threatened = without(sides_[mark].threatened, only(board)) | threat;
  }

  void send_to(std::uint8_t board) { sent_to_ = contains(open_, board) ? board : anywhere; }

  ByMark<Side> sides_;
  Bitboard open_ = all_nine;  ///< None, once the game is over.
  std::uint8_t sent_to_ = anywhere;
  Mark mover_;
  Tiebreak tiebreak_;
};

/// How many sequences of `depth` moves there are. Published counts check the rules with it.
std::uint64_t perft(const Grid& grid, int depth);

}  // namespace ttt::engine
