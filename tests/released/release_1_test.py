"""Today's programs, against what release 1's stored and said. record.py made the fixtures."""

import json
import re
import shutil
import socket
import subprocess
from pathlib import Path

from conversing import Conversing
from harness import PATIENCE

FIXTURES = Path(__file__).parent / "1"


def text(name):
    return (FIXTURES / name).read_text(encoding="utf-8")


def items(name):
    return [json.loads(line) for line in text(name).splitlines()]


def line_of(message):
    return json.dumps(message).encode() + b"\n"


class Release1Test(Conversing):
    def assert_holds(self, new, old, varying=()):
        """All of `old` is in `new`, which may have more fields. Those `varying` may differ."""
        self.assertIs(type(new), type(old))
        if isinstance(old, dict):
            self.assertLessEqual(old.keys(), new.keys())
            if old.get("type") == "error":
                varying = {"text"}  # The protocol leaves the wording open.
            for key in old.keys() - varying:
                self.assert_holds(new[key], old[key], varying)
        elif isinstance(old, list):
            self.assertEqual(len(new), len(old), (new, old))
            for pair in zip(new, old):
                self.assert_holds(*pair, varying)
        else:
            self.assertEqual(new, old)

    def assert_same_answers(self, steps, varying):
        tokens = {}
        for step in steps:
            name, request = step["from"], step["request"]
            if request and request.get("token") in tokens:
                request = {**request, "token": tokens[request["token"]]}
            heard = self.take_step(name, request)
            tokens.update((name, m["token"]) for m in heard.get(name, []) if m.get("token"))
            with self.subTest(request):
                self.assertEqual(heard.keys(), step["heard"].keys())
                self.assert_holds(heard, step["heard"], {"clock_ms", "forfeit_ms", *varying})

    def serve_its_database(self):
        for name in "server.db", "server.db-wal":
            shutil.copyfile(FIXTURES / name, self.folder / name)
        return self.start_server("--db", "server.db")

    def test_its_requests_get_the_same_answers(self):
        self.start_server()
        self.assert_same_answers(items("conversation.jsonl"), {"server_id", "token", "ended"})

    def test_its_crashed_database_opens_whole(self):
        self.serve_its_database()
        self.assert_same_answers(items("stored.jsonl"), varying=())

    def test_its_saved_seat_is_taken_back_and_the_match_goes_on(self):
        self.serve_its_database()
        (self.folder / "ttt/seats").mkdir(parents=True)
        shutil.copyfile(FIXTURES / "seat", self.folder / "ttt/seats/0123456789abcdef")
        ada = self.greeted()
        ada.ask("state", **items("stored.jsonl")[-1]["request"])
        lin = self.start("ttt", "join", f"127.0.0.1:{self.port}", "--room", "den", "--name", "Lin",
                         stdin=subprocess.PIPE)
        lin.stdin.write("TL\n")
        lin.stdin.flush()
        self.assertTrue(ada.receive()["players"]["O"]["online"])
        self.assertEqual(ada.receive()["board"], "O...X....")

    def test_a_game_on_its_server_reads_the_same(self):
        listener = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        listener.settimeout(PATIENCE)
        lin = self.start("ttt", "join", f"127.0.0.1:{listener.getsockname()[1]}", "--room", "den",
                         "--name", "Lin", stdin=subprocess.PIPE)
        lin.stdin.write("CL\nCC\nN\n")
        lin.stdin.flush()
        client = self.enterContext(listener.accept()[0])
        client.settimeout(PATIENCE)
        requests = map(json.loads, self.enterContext(client.makefile("rb")))
        [unknown] = [step["heard"]["sam"][0] for step in items("conversation.jsonl")
                     if step["request"] == {"type": "dance"}]

        def next_request_of(expected_type):
            """Answers any other as release 1 would, which knew no request that came later."""
            while (request := next(requests))["type"] != expected_type:
                client.sendall(line_of({"type": "pong"} if request["type"] == "ping" else unknown))
            return request

        for said in items("join.jsonl"):
            if "server" in said:
                client.sendall(line_of(said["server"]))
            else:
                self.assert_holds(next_request_of(said["client"]["type"]), said["client"])
        self.assertEqual(self.finish(lin), text("join.txt"))

    def test_its_arena_record_replays(self):
        boards_and_results = re.compile(r"^[TCB] .*\|.*|[XO] wins|draw!", re.MULTILINE)
        then = boards_and_results.findall(text("arena.txt"))
        now = self.output_of("ttt", "replay", "--file", FIXTURES / "arena.jsonl")
        self.assertIn("X wins", then)
        self.assertEqual(boards_and_results.findall(now), then)

    def test_its_commands_and_options_are_all_there(self):
        for item in items("options.jsonl"):
            now = re.findall(r"--[a-z-]+", self.output_of(*item["command"], "--help"))
            self.assertLessEqual(set(item["options"]), set(now), item["command"])
