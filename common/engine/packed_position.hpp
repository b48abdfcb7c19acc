// Ultimate's rules once more, on bitboards: the search plays tens of millions of moves a second.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "common/engine/bitboard.hpp"
#include "common/game/position.hpp"

namespace ttt::engine {

inline bool is_ultimate(const Variant& variant) { return variant.side == 9; }

struct Move {
  std::uint8_t board = 0;
  std::uint8_t square = 0;

  Cell cell() const { return Cell::of(Square(board), Square(square)); }
};

class PackedPosition {
 public:
  /// The position in a game of Ultimate that is being played.
  explicit PackedPosition(const Position& position);

  Mark mover() const { return mover_; }
  bool is_over() const { return open_ == 0; }

  /// Who has won a game that is over.
  std::optional<Mark> winner() const;

  Bitboard open_boards() const { return open_; }
  Bitboard playable_boards() const { return is_free() ? open_ : only(sent_to_); }

  /// Whether any open board will do. If not, the mover must play in the one `sent_to`.
  bool is_free() const { return !contains(open_, sent_to_); }
  std::uint8_t sent_to() const { return sent_to_; }

  Bitboard empty_squares(std::size_t board) const {
    return without(all_nine, sides_.x.squares[board] | sides_.o.squares[board]);
  }

  /// The empty squares that would win this board for this side.
  Bitboard winning_squares(Mark mark, std::size_t board) const {
    return completing(sides_[mark].squares[board]) & empty_squares(board);
  }

  /// The open boards that this side could win with one move.
  Bitboard threatened_boards(Mark mark) const { return sides_[mark].threatened & open_; }

  /// The open boards where one move would give this side three boards in a line.
  Bitboard decisive_boards(Mark mark) const {
    return threatened_boards(mark) & completing(sides_[mark].won);
  }

  bool mover_can_win_by_line() const { return (decisive_boards(mover_) & playable_boards()) != 0; }

  template <typename Visit>
  void for_each_move(Visit visit) const {
    for (const std::uint8_t board : members_of(playable_boards())) {
      for (const std::uint8_t square : members_of(empty_squares(board))) visit(Move{board, square});
    }
  }

  std::size_t move_count() const {
    std::size_t count = 0;
    for (const std::uint8_t board : members_of(playable_boards())) {
      count += size_of(empty_squares(board));
    }
    return count;
  }

  /// Makes a legal move.
  void play(Move move) {
    place(mover_, move);
    sent_to_ = move.square;
    mover_ = opponent(mover_);
  }

  PackedPosition after(Move move) const {
    PackedPosition next = *this;
    next.play(move);
    return next;
  }

  bool operator==(const PackedPosition&) const = default;

 private:
  struct Side {
    std::array<Bitboard, 9> squares{};
    Bitboard won = 0;
    Bitboard threatened = 0;  ///< Kept up move by move, because playouts ask at every one.

    bool operator==(const Side&) const = default;
  };

  void place(Mark mark, Move move) {
    Side& side = sides_[mark];
    const Bitboard board = only(move.board);
    side.squares[move.board] |= only(move.square);
    if (has_line(side.squares[move.board])) {
      side.won |= board;
      open_ = has_line(side.won) ? 0 : without(open_, board);
    } else if (empty_squares(move.board) == 0) {
      open_ = without(open_, board);
    }
    note_threat(Mark::X, move.board);
    note_threat(Mark::O, move.board);
  }

  void note_threat(Mark mark, std::size_t board) {
    const auto threat = static_cast<unsigned>(winning_squares(mark, board) != 0) << board;
    sides_[mark].threatened = without(sides_[mark].threatened, only(board)) | threat;
  }

  ByMark<Side> sides_;
  Bitboard open_ = all_nine;  ///< None, once the game is over.
  std::uint8_t sent_to_ = 9;  ///< The square played last; at first, one that names no board.
  Mark mover_;
  bool majority_wins_;
};

/// How many sequences of `depth` moves there are. Published counts check the rules with it.
std::uint64_t perft(const PackedPosition& position, int depth);

}  // namespace ttt::engine
