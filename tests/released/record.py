"""Records the fixtures of the latest release from its own programs. Never record a release again.

    TTT_BIN_DIR=RELEASE/bin PYTHONPATH=tests/support python3 tests/released/record.py NEW_FOLDER
"""

import json
import re
import shutil
import socket
import subprocess
import sys
import threading
import unittest
from pathlib import Path

from conversing import Conversing
from harness import DRAW, X_WINS, play, rematch, tell_both

OUT = Path(sys.argv.pop()).resolve()


def save(name, items):
    lines = [json.dumps(item, ensure_ascii=False, separators=(",", ":")) + "\n" for item in items]
    (OUT / name).write_text("".join(lines), encoding="utf-8")


def turns(moves):
    return [(("ada", "lin")[ply % 2], {"type": "move", "square": move})
            for ply, move in enumerate(moves)]


# Every request and response, and the common refusals. None hangs up.
CONVERSATION = [
    ("ada", {"type": "hello", "name": " Ada ", "protocol": 1, "heartbeat": 3600}),
    ("lin", {"type": "hello", "name": "林"}),
    ("sam", {"type": "hello"}),
    ("sam", {"type": "dance"}),
    ("sam", {"type": "join", "clock": "1"}),
    ("sam", {"type": "resume", "token": "unknown"}),
    ("sam", {"type": "watch", "room": "den"}),
    ("ada", {"type": "join", "room": "Den", "first": "alternate", "clock": 3600}),
    ("lin", {"type": "join", "room": "den", "variant": "ultimate"}),
    ("sam", {"type": "rooms"}),
    ("lin", {"type": "join", "room": "den"}),
    ("sam", {"type": "join", "room": "den"}),
    ("sam", {"type": "watch", "room": "DEN"}),
    ("sam", {"type": "resign"}),
    ("lin", {"type": "chat", "text": "Good luck"}),
    ("sam", {"type": "chat", "text": "Go, Ada"}),
    ("sam", {"type": "leave"}),
    ("lin", {"type": "move", "square": "TL"}),
    ("ada", {"type": "move", "square": "ZZ"}),
    ("ada", {"type": "again", "answer": True}),
    *turns(X_WINS),
    ("lin", {"type": "again", "answer": True}),
    ("ada", {"type": "again", "answer": True}),
    ("lin", {"type": "move", "row": 1, "col": 1, "game": 2, "ply": 0}),
    ("lin", {"type": "move", "row": 1, "col": 1, "game": 2, "ply": 0}),
    ("ada", {"type": "move", "square": "cc"}),
    ("lin", None),
    ("lin", {"type": "hello", "name": "林"}),
    ("lin", {"type": "resume", "token": "lin"}),  # It stands for that connection's token.
    ("ada", {"type": "resign"}),
    ("ada", {"type": "again", "answer": False}),
    ("sam", {"type": "history"}),
    ("sam", {"type": "history", "before": 2}),
    ("sam", {"type": "history", "id": 2}),
    ("ada", {"type": "join", "room": "big", "variant": "ultimate", "private": True}),
    ("lin", {"type": "join", "room": "big"}),
    *turns(["TC TL", "BR CC"]),
    ("lin", {"type": "move", "square": "BR"}),
    ("sam", {"type": "rooms", "after": "a"}),
    ("ada", {"type": "leave"}),
    ("sam", {"type": "history", "player": "ADA"}),
    ("sam", {"type": "history", "player": "Nobody"}),
    ("sam", {"type": "standings"}),
    ("sam", {"type": "standings", "variant": "classic", "skip": 1}),
    ("sam", {"type": "standings", "variant": "chess"}),
    ("sam", {"type": "rivalry", "name": "林", "against": "ada"}),
    ("sam", {"type": "rivalry", "name": "Ada"}),
    ("ada", {"type": "join", "room": "held", "clock": 60, "token": "short"}),
    ("ada", {"type": "join", "room": "held", "clock": 60, "token": "a" * 32}),
    ("lin", {"type": "join", "room": "other", "token": "a" * 32}),
    ("ada", None),
    ("lin", {"type": "join"}),
    ("lin", {"type": "leave"}),
    ("sam", {"type": "rooms"}),
    ("ada", {"type": "hello", "name": "Ada"}),
    ("ada", {"type": "resume", "token": "a" * 32}),
    ("ada", {"type": "leave"}),
    ("ada", {"type": "join", "room": "private-" + "0" * 16}),
    ("ada", {"type": "join", "computer": "best", "room": "den"}),
    ("ada", {"type": "join", "computer": "clever"}),
    ("ada", {"type": "join", "computer": "careful", "mark": "X"}),
    ("ada", {"type": "resign"}),
    ("ada", {"type": "again", "answer": True}),
    ("ada", {"type": "leave"}),
]


class Record(Conversing):
    def test_conversation(self):
        self.start_server()
        steps, tokens = [], {}
        for name, request in CONVERSATION:
            sent = request
            if request and request.get("token") in tokens:
                sent = {**request, "token": tokens[request["token"]]}
            heard = self.take_step(name, sent)
            tokens.update((name, m["token"]) for m in heard.get(name, []) if m.get("token"))
            steps.append({"from": name, "request": request, "heard": heard})
        save("conversation.jsonl", steps)

    def test_database_and_seat(self):
        server = self.start_server()
        classic = self.pair("Zoë", "林", room="Café", first="alternate")
        play(*classic, X_WINS)
        rematch(*classic)
        ultimate = self.pair("Ada", "Lin", room="big", variant="ultimate", private=True, clock=3600)
        play(*ultimate, ["CC TL", "TL BR"])
        drawn = self.pair("ZOË", "Ada")
        play(*drawn, DRAW)
        tell_both(*drawn, type="again", answer=True)
        left = self.pair("Ada", "Lin", room="left", variant="ultimate-majority")
        play(*left, ["BR CC"])
        tell_both(*left, type="leave")

        waiting = self.greeted("Sam")
        waiting.token = waiting.ask("joined", type="join", private=True, token="a" * 32)["token"]
        alone = self.greeted("Sam")
        alone.token = alone.ask("joined", type="join", computer="careful", mark="O")["token"]
        while alone.receive()["turn"] != "O":
            pass

        ada = self.greeted("Ada")
        ada.token = ada.ask("joined", type="join", room="den")["token"]
        lin = self.start("ttt", "join", f"127.0.0.1:{self.port}", "--room", "den", "--name", "Lin",
                         stdin=subprocess.PIPE)
        while ada.receive()["status"] != "playing":
            pass
        ada.ask("state", type="move", square="CC")
        while "C    | X |" not in lin.stdout.readline():
            pass
        lin.kill()
        [seat] = (self.folder / "ttt/seats").iterdir()
        shutil.copyfile(seat, OUT / "seat")

        # A stop and then a crash, so that some moves are in the file and some in its log.
        server.terminate()
        server.wait()
        server = self.start_server()
        x, o = self.greeted(), self.greeted()
        x.ask("state", type="resume", token=classic[0].token)
        tell_both(o, x, type="resume", token=classic[1].token)
        play(o, x, DRAW[:3])
        server.kill()
        server.wait()
        for name in "server.db", "server.db-wal":
            shutil.copyfile(self.folder / "ttt" / name, OUT / name)

        self.start_server()
        requests = [{"type": "history"}, {"type": "history", "player": "zoë"}, {"type": "rooms"},
                    {"type": "standings"}, {"type": "standings", "variant": "ultimate-majority"},
                    {"type": "rivalry", "name": "zoë", "against": "林"},
                    {"type": "rivalry", "name": "Ada", "against": "Zoë"}]
        requests += [{"type": "resume", "token": player.token}
                     for player in (*classic, *ultimate, *drawn, left[1], waiting, alone, ada)]
        steps = [(str(number), request) for number, asked in enumerate(requests)
                 for request in ({"type": "hello"}, asked)]
        save("stored.jsonl", [{"from": name, "request": request,
                               "heard": self.take_step(name, request)} for name, request in steps])

    def test_client(self):
        """What `ttt join` and the server say to each other in one game, and what it prints."""
        self.start_server()
        ada = self.greeted("Ada")
        ada.ask("state", type="join", room="den")
        relay = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        lin = self.start("ttt", "join", f"127.0.0.1:{relay.getsockname()[1]}", "--room", "den",
                         "--name", "Lin", stdin=subprocess.PIPE)
        lin.stdin.write("CL\nCC\nN\n")
        lin.stdin.flush()
        client, server = self.enterContext(relay.accept()[0]), self.connect().socket
        said = []

        def carry(speaker, source, target):
            for line in source.makefile("rb"):
                said.append({speaker: json.loads(line)})
                target.sendall(line)

        for way in ("client", client, server), ("server", server, client):
            threading.Thread(target=carry, args=way, daemon=True).start()
        for move in X_WINS[::2]:
            while ada.receive()["turn"] != "X":
                pass
            ada.send_line(json.dumps({"type": "move", "square": move}))
        (OUT / "join.txt").write_text(self.finish(lin), encoding="utf-8")
        save("join.jsonl", said)

    def test_local_game(self):
        """The second game of a match against the computer, killed after a move by each side."""
        game = self.start("ttt", "local", "--vs", "best", "--as", "o", "--name", "Zoë", "--first",
                          "alternate", "--variant", "ultimate", "--move-ms", "10",
                          stdin=subprocess.PIPE)
        game.stdin.write("resign\nY\nCC TL\n")
        game.stdin.flush()
        while "CC TL" not in game.stdout.readline():
            pass
        while "Play in" not in game.stdout.readline():
            pass
        game.kill()
        [saved] = (self.folder / "ttt/local").iterdir()
        shutil.copyfile(saved, OUT / "local")
        continued = self.start("ttt", "local", "--continue", stdin=subprocess.PIPE)
        (OUT / "local.txt").write_text(self.finish(continued, "resign\nN\n"), encoding="utf-8")

    def test_name(self):
        self.finish(self.start("ttt", "home", stdin=subprocess.PIPE), "n\nZoë 林\n")
        shutil.copyfile(self.folder / "ttt/name", OUT / "name")

    def test_arena_record(self):
        self.output_of("ttt", "arena", "--seed", "1", "--record", OUT / "arena.jsonl",
                       "best", "casual", "quits=true")
        (OUT / "arena.txt").write_text(
            self.output_of("ttt", "replay", "--file", OUT / "arena.jsonl"), encoding="utf-8")

    def test_options(self):
        listed = self.output_of("ttt", "--help").partition("Examples:")[0]
        commands = re.findall(r"^  ([a-z]+)  ", listed, re.MULTILINE)
        save("options.jsonl", [
            {"command": words,
             "options": re.findall(r"^  (?:-h,)?(--[a-z-]+)", self.output_of(*words, "--help"),
                                   re.MULTILINE)}
            for words in [["ttt-server"]] + [["ttt", command] for command in commands]])


if __name__ == "__main__":
    OUT.mkdir()
    unittest.main()
