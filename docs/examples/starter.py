"""A tic-tac-toe bot. Make choose_move cleverer: the rest is done."""

from __future__ import annotations

import copy
import os
import random
import sys

Move = tuple[int, int]  # A row and a column, from 0 at the top left.
ME, OPPONENT, NOBODY = 1, -1, 0


def choose_move(board: Board, moves: list[Move]) -> Move:
    """Returns one of the legal moves. A board can tell you:

    board.cells[row][col]  who has that square: ME, OPPONENT or NOBODY
    board.turn             who moves next
    board.legal_moves()    what they can play: nothing, once the game is over
    board.after(move)      a copy of the board, with that move played
    board.winner           who has won, or NOBODY
    """
    for move in moves:
        if board.after(move).winner == ME:
            note("I can win with", move)
            return move

    # Your turn! Which of these moves would let the opponent win?
    note("Moves to choose from:", len(moves))
    return random.choice(moves)


def note(*words: object) -> None:
    """Shows the words beside this move. A plain print() counts as a move."""
    print(*words, file=sys.stderr)


# The rules.

VARIANT = os.environ.get("TTT_VARIANT", "classic")
SIZE = 3 if VARIANT == "classic" else 9


def has_line(grid: list[list[int]], top: int, left: int, player: int) -> bool:
    """Whether the player has three in a row, in the 3x3 part of the grid with this corner."""
    rows = [row[left:left + 3] for row in grid[top:top + 3]]
    columns = [list(column) for column in zip(*rows)]
    diagonals = [[rows[i][i] for i in range(3)], [rows[i][2 - i] for i in range(3)]]
    return [player] * 3 in rows + columns + diagonals


class Board:
    """Ultimate has nine small boards. Classic is one small board alone."""

    def __init__(self, turn: int) -> None:
        self.cells = [[NOBODY] * SIZE for _ in range(SIZE)]
        self.owners = [[NOBODY] * 3 for _ in range(3)]  # Who has won each small board.
        self.turn = turn
        self.last: Move | None = None
        self.winner = NOBODY

    def legal_moves(self) -> list[Move]:
        if self.winner != NOBODY:
            return []
        # In Ultimate, the last move's square picks the next small board, unless that is closed.
        if SIZE == 9 and self.last is not None:
            moves = self.moves_in(self.last[0] % 3, self.last[1] % 3)
            if moves:
                return moves
        boards = range(SIZE // 3)
        return [move for row in boards for col in boards for move in self.moves_in(row, col)]

    def moves_in(self, board_row: int, board_col: int) -> list[Move]:
        """The free squares of a small board. One that is won has none."""
        if self.owners[board_row][board_col] != NOBODY:
            return []
        return [(row, col)
                for row in range(board_row * 3, board_row * 3 + 3)
                for col in range(board_col * 3, board_col * 3 + 3)
                if self.cells[row][col] == NOBODY]

    def after(self, move: Move) -> Board:
        board = copy.copy(self)
        board.cells = [row.copy() for row in self.cells]
        board.owners = [row.copy() for row in self.owners]
        board.play(move)
        return board

    def play(self, move: Move) -> None:
        row, col = move
        player = self.turn
        self.cells[row][col] = player
        self.last = move
        self.turn = -player
        if has_line(self.cells, row // 3 * 3, col // 3 * 3, player):
            self.owners[row // 3][col // 3] = player
            if SIZE == 3 or has_line(self.owners, 0, 0, player):
                self.winner = player
        if VARIANT == "ultimate-majority" and self.winner == NOBODY and not self.legal_moves():
            lead = sum(owner for row in self.owners for owner in row)
            self.winner = ME if lead > 0 else OPPONENT if lead < 0 else NOBODY


# Talking to the referee.

def read_move() -> Move:
    row, col = input().split()
    return int(row), int(col)


def main() -> None:
    random.seed(os.environ.get("TTT_SEED"))  # So that a game can be repeated.
    board = Board(OPPONENT)
    while True:
        last = read_move()
        if last == (-1, -1):
            board.turn = ME
        else:
            board.play(last)
        moves = [read_move() for _ in range(int(input()))]
        move = choose_move(board, moves)
        print(*move, flush=True)
        board.play(move)


if __name__ == "__main__":
    try:
        main()
    except EOFError:
        pass
