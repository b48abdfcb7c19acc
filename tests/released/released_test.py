"""Today's programs, against what each release's stored and said. record.py made the fixtures."""

import json
import re
import shutil
import socket
import subprocess
from pathlib import Path

from conversing import Conversing
from harness import PATIENCE, X_WINS, play

# The server chooses the name of a room that nobody named.
CHOSEN_NAME = re.compile(r"quick-[0-9a-f]{6}|private-[0-9a-f]{16}")


def line_of(message):
    return json.dumps(message).encode() + b"\n"


class EveryRelease:
    """The tests that hold for any release. `fixtures` is its folder."""

    def text(self, name):
        return (self.fixtures / name).read_text(encoding="utf-8")

    def items(self, name):
        return [json.loads(line) for line in self.text(name).splitlines()]

    def restore(self, name, place):
        (self.folder / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(self.fixtures / name, self.folder / place)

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
        elif "chosen names" in varying and CHOSEN_NAME.fullmatch(str(old)):
            self.assertRegex(new, CHOSEN_NAME)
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
            self.restore(name, name)
        return self.start_server("--db", "server.db")

    def test_its_requests_get_the_same_answers(self):
        self.start_server()
        self.assert_same_answers(self.items("conversation.jsonl"),
                                 {"server_id", "token", "ended", "chosen names"})

    def test_its_crashed_database_opens_whole(self):
        self.serve_its_database()
        self.assert_same_answers(self.items("stored.jsonl"), varying=())

    def test_its_saved_seat_is_taken_back_and_the_match_goes_on(self):
        self.serve_its_database()
        self.restore("seat", "ttt/seats/0123456789abcdef")
        ada = self.greeted()
        ada.ask("state", **self.items("stored.jsonl")[-1]["request"])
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
        [unknown] = [step["heard"]["sam"][0] for step in self.items("conversation.jsonl")
                     if step["request"] == {"type": "dance"}]

        def next_request_of(expected_type):
            """Answers any other as that release would, which knew no request that came later."""
            while (request := next(requests))["type"] != expected_type:
                client.sendall(line_of({"type": "pong"} if request["type"] == "ping" else unknown))
            return request

        for said in self.items("join.jsonl"):
            [(speaker, message)] = said.items()
            if message["type"] in ("ping", "pong"):
                continue  # A client may ping when it likes.
            if speaker == "server":
                client.sendall(line_of(message))
            else:
                self.assert_holds(next_request_of(message["type"]), message, {"token"})
        self.assertEqual(self.finish(lin), self.text("join.txt"))

    def test_its_arena_record_replays(self):
        boards_and_results = re.compile(r"^[TCB] .*\|.*|[XO] wins|draw!", re.MULTILINE)
        then = boards_and_results.findall(self.text("arena.txt"))
        now = self.output_of("ttt", "replay", "--file", self.fixtures / "arena.jsonl")
        self.assertIn("X wins", then)
        self.assertEqual(boards_and_results.findall(now), then)

    def test_its_commands_and_options_are_all_there(self):
        for item in self.items("options.jsonl"):
            now = re.findall(r"--[a-z-]+", self.output_of(*item["command"], "--help"))
            self.assertLessEqual(set(item["options"]), set(now), item["command"])


class Release1Test(EveryRelease, Conversing):
    fixtures = Path(__file__).parent / "1"


class Release2Test(EveryRelease, Conversing):
    fixtures = Path(__file__).parent / "2"

    def test_its_match_against_the_computer_goes_on(self):
        self.serve_its_database()
        sam = self.greeted()
        state = sam.ask("state", **self.items("stored.jsonl")[-3]["request"])
        self.assertEqual(state["players"]["X"]["name"], "Computer/careful")
        sam.ask("state", type="move", square=state["legal"][0])
        self.assertEqual(sam.receive()["ply"], 3)

    def test_its_scores_go_on_from_where_they_were(self):
        self.serve_its_database()
        play(*self.pair("林", "Zoë", room="again"), X_WINS)
        rivalry = self.greeted().ask("rivalry", type="rivalry", name="Zoë", against="林")
        self.assertEqual([rivalry[count] for count in ("wins", "draws", "losses")], [1, 0, 1])

    def test_its_saved_seat_is_offered_on_the_home_screen(self):
        self.restore("seat", "ttt/seats/0123456789abcdef")
        self.assertRegex(self.output_of("ttt", "home"), r"Lin's match of classic at 127\.0\.0\.1:")

    def test_its_interrupted_local_game_continues(self):
        self.restore("local", "ttt/local/0123456789abcdef")
        game = self.start("ttt", "local", "--continue", stdin=subprocess.PIPE)
        self.assertEqual(self.finish(game, "resign\nN\n"), self.text("local.txt"))

    def test_its_remembered_name_is_kept(self):
        self.restore("name", "ttt/name")
        self.assertRegex(self.output_of("ttt", "home"), "Your name +Zoë 林\n")
