"""Today's programs, against what each release's stored and said. record.py made the fixtures.

The tests hold to what was stored and to what the docs promise. Any other wording may change.
"""

import contextlib
import json
import re
import shutil
import socketserver
import sqlite3
import subprocess
import threading
from pathlib import Path

from conversing import Conversing, hear_until
from harness import PATIENCE, X_WINS, play

# The server chooses the name of a party, and of a room that nobody named.
CHOSEN_NAME = re.compile(r"quick-[0-9a-f]{6}|private-[0-9a-f]{16}|[a-z]+\d+(-[0-9a-f]{6})?")
BOARD_ROW = re.compile(r"^[ TCB] [ TCBXO.|]*\|[ XO.|]*$", re.MULTILINE)


def rows_in(output):
    """The rows of each board that a terminal drew."""
    return [row.rstrip() for row in BOARD_ROW.findall(output)]


def is_open_wording(old, key):
    """Whether the docs leave the wording of that field open."""
    if key == "rendering":
        return old["variant"] != "classic"
    is_shown = old.get("reason", "line") in ("line", "resign") and "code" not in old
    return key == "text" and not is_shown


def with_idlers_last(message):
    """Whoever has had no game in a party was once listed among the others."""
    if message["type"] != "party":
        return message
    return message | {"players": sorted(message["players"], key=lambda one: not one["games"])}


def promised(old):
    """What the docs promise of a recorded message."""
    if old.get("held") and old["status"] == "closed":  # For a friend who left a waiting table.
        return {key: old[key] for key in ("type", "room", "status", "result")}
    return with_idlers_last(old)


class ReplayedServer(socketserver.StreamRequestHandler):
    """Answers the requests of one game as a release did, and knows no others."""

    def handle(self):
        with contextlib.suppress(ConnectionError):  # A client need not wait for its last answer.
            for request in map(json.loads, self.rfile):
                self.server.requests.append(request)
                answers = self.server.answers.get((request["type"], request.get("square")), [
                    {"type": "error", "code": "unknown_type", "text": "There is no such request."}])
                self.wfile.write("".join(json.dumps(answer) + "\n" for answer in answers).encode())


class EveryRelease:
    """The tests that hold for any release. `fixtures` is its folder."""

    def text(self, name):
        return (self.fixtures / name).read_text(encoding="utf-8")

    def items(self, name):
        return [json.loads(line) for line in self.text(name).splitlines()]

    def restore(self, name, place):
        (self.folder / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(self.fixtures / name, self.folder / place)

    def restore_its_database(self):
        for name in "server.db", "server.db-wal":
            self.restore(name, name)

    def serve_its_database(self):
        self.restore_its_database()
        self.start_server("--db", "server.db")

    def start_terminal(self, command, *options, typed):
        terminal = self.start("ttt", command, f"127.0.0.1:{self.port}", *options,
                              stdin=subprocess.PIPE)
        terminal.stdin.write(typed)
        terminal.stdin.flush()
        return terminal

    def assert_holds(self, new, old, varying=()):
        """All of `old` is in `new`, which may have more fields. Those `varying` may differ."""
        self.assertIs(type(new), type(old))
        if isinstance(old, dict):
            self.assertLessEqual(old.keys(), new.keys())
            for key in old:
                if key in varying or is_open_wording(old, key):
                    self.assertIs(type(new[key]), type(old[key]), key)
                elif key.endswith("_ms"):
                    self.assertAlmostEqual(new[key], old[key], delta=PATIENCE * 1000, msg=key)
                else:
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
        for number, step in enumerate(steps, 1):
            heard = self.take_step(step["from"], step["request"], step.get("awaits"))
            with self.subTest(step["request"], line=number):
                self.assertEqual(heard.keys(), step["heard"].keys())
                for name, old in step["heard"].items():
                    self.assert_holds(list(map(with_idlers_last, heard[name])),
                                      list(map(promised, old)), varying)

    def test_its_requests_get_the_same_answers(self):
        self.start_server()
        self.assert_same_answers(self.items("conversation.jsonl"),
                                 {"server_id", "token", "key", "ended", "chosen names"})

    def test_its_crashed_database_opens_whole(self):
        self.serve_its_database()
        self.assert_same_answers(self.items("stored.jsonl"), varying=())

    def test_its_saved_seat_is_taken_back_and_the_match_goes_on(self):
        self.serve_its_database()
        self.restore("seat", "ttt/seats/0123456789abcdef")
        ada = self.greeted()
        ada.ask("state", **self.items("stored.jsonl")[-1]["request"])
        self.start_terminal("join", "--room", "den", "--name", "Lin", typed="TL\n")
        self.assertEqual(hear_until(ada, ply=2)["board"], "O...X....")

    def test_a_game_is_played_on_its_server(self):
        server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), ReplayedServer)
        self.addCleanup(server.server_close)
        server.daemon_threads = True
        server.requests, server.answers = [], {("ping", None): [{"type": "pong"}]}
        for said in self.items("join.jsonl"):
            [(speaker, message)] = said.items()
            if speaker == "client" and message["type"] in ("hello", "join", "move", "again"):
                answers = server.answers[message["type"], message.get("square")] = []
            elif speaker == "server" and message["type"] in ("welcome", "joined", "state"):
                answers.append(message)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.shutdown)

        self.port = server.server_address[1]
        output = self.finish(
            self.start_terminal("join", "--room", "den", "--name", "Lin", typed="CL\nCC\nN\n"))
        self.assertEqual(rows_in(output), rows_in(self.text("join.txt")))
        self.assertIn("X wins!", output)
        for expected in ({"type": "hello", "name": "Lin"}, {"type": "join", "room": "den"},
                         {"type": "again", "answer": False}):
            self.assertTrue(any(expected.items() <= sent.items() for sent in server.requests),
                            (expected, server.requests))

    def test_its_arena_record_replays(self):
        then = self.text("arena.txt")
        now = self.output_of("ttt", "replay", "--file", self.fixtures / "arena.jsonl")
        self.assertIn("T  X | O | X", rows_in(then))
        self.assertEqual(rows_in(now), rows_in(then))
        self.assertEqual(re.findall("[XO] wins", now), re.findall("[XO] wins", then))
        for game in self.items("arena.jsonl"):
            for stored in *game["players"].values(), game.get("fault", ""):
                self.assertIn(stored, now)

    def test_its_commands_and_options_are_all_there(self):
        for item in self.items("options.jsonl"):
            now = re.findall(r"--[a-z-]+", self.output_of(*item["command"], "--help"))
            self.assertLessEqual(set(item["options"]), set(now), item["command"])


class SinceRelease2(EveryRelease):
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
        self.assertRegex(self.output_of("ttt", "home"), r"Continue.*\b(Lin|den)\b")

    def continue_its_local_game(self):
        self.restore("local", "ttt/local/0123456789abcdef")
        return self.finish(self.start("ttt", "local", "--continue", stdin=subprocess.PIPE),
                           "resign\nN\n")

    def test_its_interrupted_local_game_continues(self):
        output = self.continue_its_local_game()
        self.assertEqual(len(rows_in(output)), 9)
        self.assertEqual(rows_in(output), rows_in(self.text("local.txt")))
        for stored in "Zoë", "best", "Player X has won 2 games.\nPlayer O has won 0 games.":
            self.assertIn(stored, output)

    def test_its_remembered_name_is_kept(self):
        self.restore("name", "ttt/name")
        self.assertIn("Zoë 林", self.output_of("ttt", "home"))


class SinceRelease3(SinceRelease2):
    def restore_its_database(self):
        """A party is dropped when it is old, so these are made to look as if just saved. The files
        are copied while they are open, which keeps the log as the crash left it."""
        for name in "server.db", "server.db-wal":
            self.restore(name, f"old/{name}")
        with contextlib.closing(sqlite3.connect(self.folder / "old/server.db")) as database:
            with database:
                database.execute("UPDATE parties SET saved = unixepoch()")
            for name in "server.db", "server.db-wal":
                shutil.copyfile(self.folder / "old" / name, self.folder / name)

    def party_in(self, saved_file):
        return self.text(saved_file).splitlines()[2]

    def test_its_terminal_returns_to_its_party_game_and_the_points_add_up(self):
        self.serve_its_database()
        self.restore("party-player", "ttt/parties/0123456789abcdef")
        party = self.party_in("party-player")
        ada = self.greeted()
        ada.ask("state", type="enter", party=party, token="7" * 32)
        self.start_terminal("join", "--party", party, "--name", "Kim", typed="CC\n")
        self.assertEqual(hear_until(ada, ply=4)["board"], "XX.OO....")
        ada.ask("state", type="move", square="TR")
        players = self.greeted().ask("party", type="follow", party=party)["players"]
        self.assertEqual({one["name"]: (one["points"], one["games"]) for one in players},
                         {"Sam": (2, 1), "Ada": (2, 2), "Kim": (0, 1), "Max": (0, 0)})

    def test_its_terminal_is_still_the_host_of_its_party(self):
        self.serve_its_database()
        self.restore("party-host", "ttt/parties/0123456789abcdef")
        follower = self.greeted()
        follower.ask("party", type="follow", party=self.party_in("party-host"))
        self.start_terminal("party", typed="s\n")
        self.assertEqual(hear_until(follower, status="running")["clock"], 45)

    def test_its_seat_against_the_servers_computer_is_taken_back(self):
        self.serve_its_database()
        self.restore("computer-seat", "ttt/seats/0123456789abcdef")
        room = json.loads(self.text("computer-seat").splitlines()[6])["room"]
        spectator = self.greeted()
        spectator.ask("joined", type="watch", room=room)
        square = spectator.receive()["legal"][0]
        self.start_terminal("join", "--vs", "best", "--as", "o", "--name", "Zoë",
                            typed=f"{square}\n")
        self.assertEqual(hear_until(spectator, ply=2)["last"], square)

    def test_its_hosts_match_continues_from_the_home_screen(self):
        self.restore_its_database()
        self.restore("host-seat", "ttt/seats/0123456789abcdef")
        (self.folder / "ttt/seats/0123456789abcdef").write_text(  # Its database has moved.
            re.sub("--db=.*", "--db=server.db\n--no-discovery", self.text("host-seat")), "utf-8")
        output = self.finish(self.start("ttt", "home", stdin=subprocess.PIPE), "c\n")
        self.assertEqual(rows_in(output)[:3], ["T    | O |", "C    |   |", "B    |   | X"])

    def test_ultimate_is_not_explained_again(self):
        to_a_newcomer = self.continue_its_local_game()
        shutil.rmtree(self.folder / "ttt")
        self.restore("ultimate-explained", "ttt/ultimate-explained")
        self.assertLess(len(self.continue_its_local_game()), len(to_a_newcomer))


class Release1Test(EveryRelease, Conversing):
    fixtures = Path(__file__).parent / "1"


class Release2Test(SinceRelease2, Conversing):
    fixtures = Path(__file__).parent / "2"


class Release3Test(SinceRelease3, Conversing):
    fixtures = Path(__file__).parent / "3"
