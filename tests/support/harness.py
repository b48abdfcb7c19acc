"""For the tests in Python: the real programs, a server of the test's own, and connections to it."""

import json
import os
import socket
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ["TTT_BIN_DIR"]).resolve()
PATIENCE = 60  # Seconds. Only a test that fails waits this long.
X_WINS = ["TL", "CL", "TC", "CC", "TR"]
DRAW = ["TL", "TC", "TR", "CC", "CL", "CR", "BC", "BL", "BR"]


class Peer:
    """One connection. It adds each message to `traffic`, as (direction, message)."""

    def __init__(self, port, traffic):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=PATIENCE)
        self.lines = self.socket.makefile(encoding="utf-8")
        self.traffic = traffic

    def send_line(self, line):
        self.traffic.append(("request", json.loads(line)))
        self.socket.sendall(line.encode() + b"\n")

    def receive(self):
        message = json.loads(self.lines.readline())
        self.traffic.append(("response", message))
        return message

    def ask(self, answer_type, **request):
        """Sends a request, and reads up to the next message of that type."""
        self.send_line(json.dumps(request))
        while (message := self.receive())["type"] != answer_type:
            assert message["type"] != "error", message
        return message

    def close(self):
        self.lines.close()
        self.socket.close()


class ProgramTest(unittest.TestCase):
    """Runs programs in a scratch folder that is also their home, and ends them afterwards."""

    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.traffic = []

    def start(self, *command, stdin=subprocess.DEVNULL, stderr=None):
        process = subprocess.Popen(
            command, cwd=self.folder, stdin=stdin, stdout=subprocess.PIPE, stderr=stderr,
            encoding="utf-8",
            env={**os.environ, "HOME": str(self.folder), "XDG_STATE_HOME": str(self.folder),
                 "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"})
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def finish(self, process, typed=None):
        output, _ = process.communicate(typed, timeout=PATIENCE)
        self.assertEqual(process.returncode, 0, f"{process.args}\n{output}")
        return output

    def output_of(self, *command):
        return self.finish(self.start(*command))

    def start_server(self, *options, log_level="error", stderr=None):
        server = self.start("ttt-server", "--bind", "127.0.0.1", "--port", "0", "--no-discovery",
                            "--log-level", log_level, *options, stderr=stderr)
        self.port = int(server.stdout.readline().rpartition(":")[2])
        return server

    def connect(self):
        peer = Peer(self.port, self.traffic)
        self.addCleanup(peer.close)
        return peer

    def greeted(self, name="Guest"):
        peer = self.connect()
        peer.ask("welcome", type="hello", name=name)
        return peer

    def pair(self, x_name, o_name, **join):
        """Two players who have just begun a match. Each has its seat's `token`."""
        x, o = self.greeted(x_name), self.greeted(o_name)
        for player in x, o:
            player.token = player.ask("joined", type="join", **join)["token"]
            player.receive()
        x.receive()
        return x, o


def tell_both(sender, other, **request):
    """Sends a request that changes the match, and returns the state that both players get."""
    sender.ask("state", **request)
    return other.receive()


def play(opener, other, moves):
    """Plays the moves by turns, and returns the last state."""
    for move in moves:
        state = tell_both(opener, other, type="move", square=move)
        opener, other = other, opener
    return state


def rematch(x, o):
    tell_both(x, o, type="again", answer=True)
    tell_both(o, x, type="again", answer=True)
