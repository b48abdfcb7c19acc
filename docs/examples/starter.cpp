// A tic-tac-toe bot. Make choose_move cleverer: the rest is done.

#include <array>
#include <cstdlib>
#include <iostream>
#include <optional>
#include <random>
#include <string>
#include <vector>

constexpr int me = 1, opponent = -1, nobody = 0;

struct Move {
  int row = 0, col = 0;  // From 0 at the top left.
};

using Grid = std::array<std::array<int, 9>, 9>;

// Ultimate has nine small boards. Classic is one small board alone.
struct Board {
  Grid cells{};         // cells[row][col] is me, opponent or nobody.
  Grid owners{};        // Who has won each small board.
  int turn = opponent;  // Who moves next.
  int winner = nobody;
  std::optional<Move> last;

  std::vector<Move> legal_moves() const;  // None, once the game is over.
  Board after(Move move) const;           // A copy, with that move played.
  void play(Move move);
};

std::mt19937 dice;

// Returns one of the legal moves. What you write to std::cerr is a note, which
// is shown beside this move. What you write to std::cout counts as a move.
Move choose_move(const Board& board, const std::vector<Move>& moves) {
  for (const Move move : moves) {
    if (board.after(move).winner == me) {
      std::cerr << "I can win with " << move.row << ' ' << move.col << '\n';
      return move;
    }
  }

  // Your turn! Which of these moves would let the opponent win?
  std::cerr << "Moves to choose from: " << moves.size() << '\n';
  return moves[dice() % moves.size()];
}

// The rules.

std::string from_environment(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

const std::string rules = from_environment("TTT_VARIANT", "classic");
const int side = rules == "classic" ? 3 : 9;

// Whether the player has three in a row, in the 3x3 part of the grid with this corner.
bool has_line(const Grid& grid, int top, int left, int player) {
  const auto has = [&](int row, int col) { return grid[top + row][left + col] == player; };
  for (int i = 0; i < 3; ++i) {
    if (has(i, 0) && has(i, 1) && has(i, 2)) return true;
    if (has(0, i) && has(1, i) && has(2, i)) return true;
  }
  return has(1, 1) && ((has(0, 0) && has(2, 2)) || (has(0, 2) && has(2, 0)));
}

// Adds the free squares of a small board. One that is won has none.
void add_moves_in(const Board& board, int board_row, int board_col, std::vector<Move>& moves) {
  if (board.owners[board_row][board_col] != nobody) return;
  for (int row = board_row * 3; row < board_row * 3 + 3; ++row) {
    for (int col = board_col * 3; col < board_col * 3 + 3; ++col) {
      if (board.cells[row][col] == nobody) moves.push_back({row, col});
    }
  }
}

std::vector<Move> Board::legal_moves() const {
  std::vector<Move> moves;
  if (winner != nobody) return moves;
  // In Ultimate, the last move's square picks the next small board, unless that is closed.
  if (side == 9 && last) {
    add_moves_in(*this, last->row % 3, last->col % 3, moves);
    if (!moves.empty()) return moves;
  }
  for (int row = 0; row < side / 3; ++row) {
    for (int col = 0; col < side / 3; ++col) add_moves_in(*this, row, col, moves);
  }
  return moves;
}

Board Board::after(Move move) const {
  Board board = *this;
  board.play(move);
  return board;
}

void Board::play(Move move) {
  const int player = turn;
  cells[move.row][move.col] = player;
  last = move;
  turn = -player;
  if (has_line(cells, move.row / 3 * 3, move.col / 3 * 3, player)) {
    owners[move.row / 3][move.col / 3] = player;
    if (side == 3 || has_line(owners, 0, 0, player)) winner = player;
  }
  if (rules == "ultimate-majority" && winner == nobody && legal_moves().empty()) {
    int lead = 0;
    for (const auto& row : owners) lead += row[0] + row[1] + row[2];
    if (lead != 0) winner = lead > 0 ? me : opponent;
  }
}

// Talking to the referee.

int main() {
  dice.seed(std::stoul(from_environment("TTT_SEED", "0")));  // So that a game can be repeated.
  Board board;
  Move last;
  int count = 0;
  while (std::cin >> last.row >> last.col >> count) {
    if (last.row == -1) {
      board.turn = me;
    } else {
      board.play(last);
    }
    std::vector<Move> moves(count);
    for (Move& move : moves) std::cin >> move.row >> move.col;
    const Move move = choose_move(board, moves);
    std::cout << move.row << ' ' << move.col << std::endl;
    board.play(move);
  }
}
