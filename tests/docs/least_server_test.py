"""The least that a server must do for ttt to play on it, as protocol.md lists it."""

import json
import socket
import subprocess
import sys
import threading

from harness import PATIENCE, ProgramTest
from pages import DOCS, code_blocks

SQUARES = [row + column for row in "TCB" for column in "LCR"]
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


class LeastServer:
    """One game of classic. The client is X, and O takes the first free square."""

    def __init__(self, server_id="", **extra_fields):
        self.server_id = {"server_id": server_id} if server_id else {}
        self.extra_fields = extra_fields
        self.board = ["."] * 9
        self.last = None
        self.is_closed = False

    def free(self):
        return [square for square, mark in zip(SQUARES, self.board) if mark == "."]

    def result(self):
        for a, b, c in LINES:
            if self.board[a] == self.board[b] == self.board[c] != ".":
                return {"winner": self.board[a], "reason": "line"}
        return None if self.free() else {"winner": None, "reason": "full"}

    def state(self):
        ply, result = 9 - len(self.free()), self.result()
        status = "closed" if self.is_closed else "over" if result else "playing"
        winner = result and result["winner"]
        return {
            "type": "state", "room": "only", "variant": "classic", "first": "x", "game": 1,
            "ply": ply, "status": status, "board": "".join(self.board), "last": self.last,
            "players": {mark: {"name": mark, "online": True} for mark in "XO"},
            "turn": "XO"[ply % 2] if status == "playing" else None,
            "legal": self.free() if status == "playing" else [], "again": [], "result": result,
            "score": {"X": int(winner == "X"), "O": int(winner == "O"),
                      "draws": int(bool(result) and not winner)},
            **self.extra_fields}

    def play(self, mark, square):
        self.board[SQUARES.index(square)] = mark
        self.last = square
        return self.state()

    def move(self, request):
        square = request["square"].upper() if "square" in request else SQUARES[
            3 * request["row"] + request["col"]]
        if square not in self.free():
            yield {"type": "error", "code": "bad_square", "text": "Choose a free square."}
            return
        yield self.play("X", square)
        if not self.result():
            yield self.play("O", self.free()[0])

    def answers(self, request):
        kind = request["type"]
        if kind == "hello":
            yield {"type": "welcome", "protocol": 1, "name": request["name"], **self.server_id}
        elif kind == "ping":
            yield {"type": "pong"}
        elif kind == "join":
            yield {"type": "joined", "room": "only", "mark": "X", "token": "any"}
            yield self.state()
        elif kind == "move":
            yield from self.move(request)
        elif kind == "leave" or (kind == "again" and not request["answer"]):
            self.is_closed = True
            yield self.state()
        else:
            yield {"type": "error", "code": "unknown_type", "text": "This server cannot do that."}

    def serve(self, listener):
        connection, _ = listener.accept()
        with connection, connection.makefile("rw", encoding="utf-8") as lines:
            try:
                while line := lines.readline():
                    connection.sendall("".join(
                        json.dumps(answer) + "\n" for answer in self.answers(json.loads(line))
                    ).encode())
            except ConnectionError:  # The client does not wait for its last pong.
                pass


class LeastServerTest(ProgramTest):
    def serve(self, **extra_fields):
        listener = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        listener.settimeout(PATIENCE)
        threading.Thread(
            target=LeastServer(**extra_fields).serve, args=[listener], daemon=True).start()
        return f"127.0.0.1:{listener.getsockname()[1]}"

    def join(self, typed, *options):
        client = self.start("ttt", "join", self.serve(), *options, stdin=subprocess.PIPE,
                            stderr=subprocess.STDOUT)
        return self.finish(client, typed)

    def test_a_game_is_played_to_its_end_through_a_typo_and_chat(self):
        output = self.join("cc\ntl\nsay hello\ntr\nbl\nn\n")
        self.assertIn("Choose a free square.", output)
        self.assertIn("X wins!", output)
        self.assertNotIn("connection", output)

    def test_the_state_in_the_docs_is_what_this_server_sends(self):
        [shown] = code_blocks("protocol.md", "json", under="Writing a server")
        self.assertEqual(json.loads(shown), LeastServer().play("X", "CC"))

    def test_moves_may_come_as_rows_and_columns(self):
        self.assertIn("X wins!", self.join("1 1\n0 2\n2 0\nn\n", "--style", "grid"))

    def test_quitting_needs_only_a_closed_state(self):
        self.assertNotIn("could not be told", self.join("cc\nquit\n"))

    def test_what_it_does_not_know_is_said_to_be_beyond_it(self):
        self.assertIn("cannot do that", self.join("say hello\nquit\n"))

    def test_a_server_with_an_id_need_not_know_of_keys(self):
        client = self.start("ttt", "join", self.serve(server_id="mine"), stdin=subprocess.PIPE,
                            stderr=subprocess.STDOUT)
        output = self.finish(client, "cc\ntr\nbl\nn\n")
        self.assertIn("X wins!", output)
        self.assertNotIn("cannot do that", output)

    def test_a_bot_has_its_usual_time_under_a_clock_of_months(self):
        bot = self.start("ttt", "bot", self.serve(clock=5_000_000), "--games", "1",
                         "--exec", f"'{sys.executable}' '{DOCS}/examples/bot.py'",
                         stderr=subprocess.STDOUT)
        output = self.finish(bot)
        self.assertIn("Game 1: ", output)
        self.assertNotIn("Resigning", output)
