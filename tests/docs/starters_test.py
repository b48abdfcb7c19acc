"""The starter bots of docs/examples: they keep the rules, and they know them."""

import random
import shutil
import subprocess
import sys

from harness import PATIENCE, ProgramTest, tell_both
from pages import DOCS

STARTERS = ["starter.py", "starter.js", "Starter.java", "starter.cpp"]

# Each driver plays the moves on its input with a starter's Board, where -1 -1 begins a game that
# the bot opens. After each it prints the winner and the legal moves. It plays on a copy first,
# so a copy that shared anything with its board would show.
PYTHON_DRIVER = """
import sys
from starter import ME, Board
for line in sys.stdin:
    move = tuple(map(int, line.split()))
    board = Board(ME) if move[0] < 0 else board.after(move)
    for other in board.legal_moves()[:1]:
        board.after(other)
    print(board.winner, *(row * 10 + col for row, col in board.legal_moves()))
"""
JAVASCRIPT_DRIVER = """
let board;
for (const line of require("node:fs").readFileSync(0, "utf8").trim().split("\\n")) {
  const [row, col] = line.split(" ").map(Number);
  board = row < 0 ? new Board(ME) : board.after({ row, col });
  for (const other of board.legalMoves().slice(0, 1)) board.after(other);
  console.log([board.winner, ...board.legalMoves().map((m) => m.row * 10 + m.col)].join(" "));
}
"""
JAVA_DRIVER = """
class Driver {
    public static void main(String[] args) {
        var in = new java.util.Scanner(System.in);
        Starter.Board board = null;
        while (in.hasNextInt()) {
            var move = new Starter.Move(in.nextInt(), in.nextInt());
            board = move.row() < 0 ? new Starter.Board(Starter.ME) : board.after(move);
            if (!board.legalMoves().isEmpty()) board.after(board.legalMoves().get(0));
            var line = new StringBuilder().append(board.winner);
            for (var m : board.legalMoves()) line.append(' ').append(m.row() * 10 + m.col());
            System.out.println(line);
        }
    }
}
"""
CPP_DRIVER = """
#define main starter_main
#include "starter.cpp"
#undef main
int main() {
  Board board;
  for (Move move; std::cin >> move.row >> move.col;) {
    board = move.row < 0 ? Board{.turn = me} : board.after(move);
    std::cout << board.winner;
    for (const Move m : board.legal_moves()) std::cout << ' ' << m.row * 10 + m.col;
    std::cout << '\\n';
  }
}
"""


def row_and_column(square):
    row = col = 0
    for part in square.split():
        row, col = row * 3 + "TCB".index(part[0]), col * 3 + "LCR".index(part[1])
    return row, col


class StartersTest(ProgramTest):
    def setUp(self):
        super().setUp()
        (self.folder / "class").mkdir()
        for starter in STARTERS:
            shutil.copy(DOCS / "examples" / starter, self.folder / "class")

    def refereed_games(self, variant, count):
        """Random games on a server: each move, with the winner and the legal moves after it."""
        chance = random.Random(1)
        steps = []
        for game in range(count):
            players = self.pair("Guest", "Guest", room=f"{variant}-{game}", variant=variant)
            move, state = (-1, -1), self.traffic[-1][1]
            while True:
                winner = {"X": 1, "O": -1, None: 0}[(state.get("result") or {}).get("winner")]
                legal = sorted(row * 10 + col for row, col in map(row_and_column, state["legal"]))
                steps.append((move, (winner, legal)))
                if not legal:
                    break
                square = chance.choice(state["legal"])
                move = row_and_column(square)
                state = tell_both(*players, type="move", square=square)
                players = players[::-1]
            for player in players:
                player.close()
        return steps

    def drivers(self):
        folder = self.folder / "class"
        script = (folder / "starter.js").read_text(encoding="utf-8").removesuffix("main();\n")
        for name, source in [("driver.js", script + JAVASCRIPT_DRIVER), ("driver.cpp", CPP_DRIVER),
                             ("Driver.java", JAVA_DRIVER), ("driver.py", PYTHON_DRIVER)]:
            (folder / name).write_text(source, encoding="utf-8")
        self.output_of("javac", "class/Starter.java", "class/Driver.java")
        self.output_of("c++", "-std=c++20", "-w", "-o", "driver", "class/driver.cpp")
        return [[sys.executable, "class/driver.py"], ["node", "class/driver.js"],
                ["java", "-cp", "class", "Driver"], ["./driver"]]

    def test_each_agrees_with_the_referee_on_every_legal_move_and_winner(self):
        self.start_server()
        drivers = self.drivers()
        for variant in "classic", "ultimate", "ultimate-majority":
            moves, expected = zip(*self.refereed_games(variant, 20))
            self.assertLessEqual({1, -1}, {winner for winner, legal in expected if not legal})
            if variant != "ultimate-majority":
                self.assertIn((0, []), expected)
            for driver in drivers:
                with self.subTest(variant=variant, driver=driver):
                    output = subprocess.check_output(
                        ["env", f"TTT_VARIANT={variant}", *driver], cwd=self.folder, text=True,
                        input="".join(f"{row} {col}\n" for row, col in moves), timeout=PATIENCE)
                    answers = [[*map(int, line.split())] for line in output.splitlines()]
                    self.assertEqual(len(answers), len(expected))
                    for (winner, *legal), right in zip(answers, expected):
                        self.assertEqual((winner, sorted(legal)), right)

    def test_each_is_entered_as_a_bot_and_forfeits_no_game(self):
        # To the arena, a file of this name may also be a module that the others import.
        for variant in "classic", "ultimate":
            self.output_of("ttt", "arena", "class", "--against", "random", "--variant", variant,
                           "--move-ms", "30000", "--seed", "1", "--csv", "marks.csv")
            header, *rows = [line.split(",") for line in
                             (self.folder / "marks.csv").read_text(encoding="utf-8").splitlines()]
            self.assertEqual([row[header.index("forfeits")] for row in rows], ["0"] * 4)
