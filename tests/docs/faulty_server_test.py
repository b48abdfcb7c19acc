"""The slips that somebody makes in writing a server, and what each client says of them."""

import json
import os
import pty
import socket
import subprocess
import threading
from contextlib import suppress

from harness import PATIENCE, ProgramTest
from least_server_test import LeastServer


def replacing(old, new):
    return lambda line: line.replace(old, new)


def in_a(kind, change):
    return lambda line: change(line) if f'"type": "{kind}"' in line else line


def when_won(**fields):
    return lambda line: (
        json.dumps({**json.loads(line), **fields}) + "\n" if '"winner"' in line else line)


# What each does to the server's lines, and what the client must then say. X is about to win by CC.
FAULTS = [
    (str.strip, 'it does not end with a newline. It sent: {"type": "welcome"'),
    (replacing("\n", "\\n"), "it does not end with a newline"),
    (in_a("joined", str.strip), "a newline must follow the message, at byte 64"),
    (lambda line: json.dumps(json.loads(line), indent=1) + "\n", "must be on one line"),
    (lambda line: f"{json.loads(line)}\n", "whose strings are in double quotes"),
    (lambda line: "", 'has not answered "hello" with "welcome" in 10 seconds'),
    (replacing("welcome", "Welcome"), 'ignored, because of its type: {"type": "Welcome"'),
    (lambda line: "" if "pong" in line or "winner" in line else line,
     'has not answered "ping" with "pong" in 10 seconds'),
    (replacing('"protocol"', '"version"'), 'the field "protocol" is missing'),
    (replacing('"again"', '"rematch"'), 'the field "again" is missing. It sent: {"type": "state"'),
    (replacing('"online"', '"here"'), 'the field "players.X.online" is missing'),
    (replacing('"game": 1', '"game": "1"'), 'the field "game" must be an integer'),
    (replacing("XO.O....X", "XO O    X"), 'the field "board" must have 9 characters'),
    (replacing('["TR"', '["TL"'), 'the field "legal" has "TL", which is taken'),
    (in_a("joined", lambda line: ""), 'sent a "state" with no "joined" before it'),
    (replacing('"token"', '"ticket"'), 'sent a "joined" with no "mark" or no "token"'),
    (replacing('"state"', '"board"'), 'has not answered "join" with "state"'),
    (when_won(status="playing", turn="O", result=None),
     "X has three in a row (TL, CC, BR), but the game goes on"),
    (when_won(result={"winner": None, "reason": "full"}), '"result" has another "winner"'),
    (when_won(result=None), '"status" is "over", but there is no "result"'),
    (when_won(board="XOXO....X"), "nobody has three in a row"),
    (when_won(status="playing", turn="O", result=None, board="XOXO....X", ply=4),
     'answered a "move" with a "state" whose "ply" is still 4'),
]


class FaultyServerTest(ProgramTest):
    def serve(self, *faults):
        """Serves a connection with each of the faults in turn."""
        listener = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        listener.settimeout(PATIENCE)

        def run():
            for fault in faults:
                server = LeastServer()
                server.board = list("XO.O....X")
                with suppress(OSError), listener.accept()[0] as peer, peer.makefile() as lines:
                    for line in lines:
                        for answer in server.answers(json.loads(line)):
                            peer.sendall(fault(json.dumps(answer) + "\n").encode())

        threading.Thread(target=run, daemon=True).start()
        return f"127.0.0.1:{listener.getsockname()[1]}"

    def script(self, address, name="Ada"):
        client = self.start("ttt", "join", address, "--room", "only", "--name", name,
                            stdin=subprocess.PIPE, stderr=subprocess.STDOUT)
        client.stdin.write("cc\nn\n")
        client.stdin.flush()
        return client

    def bot(self, address, name):
        return self.start("ttt", "bot", address, "--level", "casual", "--games", "1",
                          "--name", name, stderr=subprocess.STDOUT)

    def screen(self, address, name):
        """Only its errors come out of the pipe."""
        keyboard, terminal = pty.openpty()
        client = self.start(
            "sh", "-c", 'TERM=xterm exec "$@" 2>&1 >&0', "sh", "ttt", "join", address,
            "--room", "only", "--name", name, stdin=terminal)
        os.close(terminal)

        def move_when_asked():
            shown = b""
            with suppress(OSError), open(keyboard, "r+b", buffering=0) as device:
                while b"Your move" not in shown:
                    shown += device.read(4096)
                device.write(b"cc\r")
                while device.read(4096):
                    pass

        threading.Thread(target=move_when_asked, daemon=True).start()
        return client

    def test_every_client_says_what_was_wrong(self):
        # All run at once, since some faults show only after ten seconds of silence.
        runs = [(start.__name__, words, start(self.serve(fault), f"{start.__name__} {number}"))
                for number, (fault, words) in enumerate(FAULTS)
                for start in (self.script, self.bot, self.screen)]
        for kind, words, client in runs:
            with self.subTest(kind=kind, words=words):
                output, _ = client.communicate(timeout=PATIENCE)
                self.assertIn(words, output)
                self.assertNotRegex(output, "firewall|is not a ttt server|Lost the|\"any\"")
                self.assertEqual(client.returncode, 1)

    def test_the_next_run_plays_on_the_mended_server_though_that_has_no_resume(self):
        address = self.serve(when_won(result=None), str)
        self.assertEqual(self.script(address).wait(PATIENCE), 1)
        self.assertIn("X wins!", self.finish(self.script(address)))

    def test_no_link_is_shown_to_a_server_that_has_no_page(self):
        bot = self.start("ttt", "bot", self.serve(str), "--level", "casual", "--games", "1",
                         "--room", "only")
        self.assertNotIn("http://", self.finish(bot))

    def test_nor_to_ttt_server_with_its_page_turned_off(self):
        for options in [], ["--no-web"]:
            self.start_server("--db", f"{len(options)}.db", *options)
            address = f"127.0.0.1:{self.port}"
            for command in (["bot", address, "--level", "random", "--room", "a"],
                            ["join", address, "--room", "b"], ["name", address, "--name", "Ada"],
                            ["party", address]):
                shown = ""
                for line in self.start("ttt", *command).stdout:
                    shown += line
                    if "Waiting for an opponent" in line or "In a terminal" in line:
                        break
                self.assertEqual("http://" in shown, not options, shown)
