#!/usr/bin/env python3
"""A bot that wins if it can, blocks if it must, and otherwise likes the centre and the corners.

Try it with: ttt check 'python3 bot.py'
"""

import os
import random
import sys

Move = tuple[int, int]


def read_move() -> Move:
    row, col = input().split()
    return int(row), int(col)


def makes_line(move: Move, marks: set[Move]) -> bool:
    """Whether the move gives three in a row, in the 3x3 board that it belongs to."""
    top, left = move[0] // 3 * 3, move[1] // 3 * 3
    lines = [
        {(move[0], left + i) for i in range(3)},
        {(top + i, move[1]) for i in range(3)},
        {(top + i, left + i) for i in range(3)},
        {(top + i, left + 2 - i) for i in range(3)},
    ]
    return any(line - marks == {move} for line in lines)


def choose(legal: list[Move], mine: set[Move], theirs: set[Move]) -> Move:
    def merit(move: Move) -> tuple[bool, ...]:
        row, col = move[0] % 3, move[1] % 3
        is_centre, is_corner = row == col == 1, 1 not in (row, col)
        return makes_line(move, mine), makes_line(move, theirs), is_centre, is_corner

    best = max(map(merit, legal))
    return random.choice([move for move in legal if merit(move) == best])


def main() -> None:
    random.seed(os.environ.get("TTT_SEED"))  # So that the arena can repeat a game.
    mine: set[Move] = set()
    theirs: set[Move] = set()
    while True:
        last = read_move()
        if last != (-1, -1):
            theirs.add(last)
        legal = [read_move() for _ in range(int(input()))]
        move = choose(legal, mine, theirs)
        mine.add(move)
        print(f"After {last} I play {move}", file=sys.stderr)  # Notes go here, not to stdout.
        print(*move, flush=True)


if __name__ == "__main__":
    try:
        main()
    except EOFError:
        pass
